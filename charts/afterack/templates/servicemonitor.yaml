{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "afterack.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (deepCopy .Values.serviceMonitor.labels) (include "afterack.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "afterack.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      {{- if .Values.config.tls }}
      scheme: https
      tlsConfig: {{ toJson .Values.serviceMonitor.tlsConfig }}
      {{- end }}
      {{- if .Values.auth.enabled }}
      authorization:
        credentials:
          name: {{ include "afterack.tokenSecret" . | quote }}
          key: {{ .Values.auth.key | quote }}
      {{- end }}
{{- end }}
