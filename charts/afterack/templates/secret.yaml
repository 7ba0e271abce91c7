{{- if and .Values.auth.enabled (not .Values.auth.existingSecret) }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "afterack.fullname" .) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "afterack.metadata" . | nindent 2 }}
data:
  {{ .Values.auth.key | quote }}: {{ dig "data" .Values.auth.key (randAlphaNum 40 | b64enc) $installed | quote }}
{{- end }}
