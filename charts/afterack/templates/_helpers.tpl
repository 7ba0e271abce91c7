{{- define "afterack.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-afterack" .Release.Name) (contains "afterack" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "afterack.selectorLabels" -}}
app.kubernetes.io/name: afterack
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "afterack.labels" -}}
{{ include "afterack.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "afterack.metadata" -}}
name: {{ include "afterack.fullname" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "afterack.labels" . | nindent 2 }}
{{- end -}}

{{- define "afterack.serviceAccount" -}}
{{- if .Values.serviceAccount.create -}}
{{- .Values.serviceAccount.name | default (include "afterack.fullname" .) -}}
{{- else -}}
{{- required "serviceAccount.name: empty (expected: an account's name, since serviceAccount.create is false)" .Values.serviceAccount.name -}}
{{- end -}}
{{- end -}}

{{- define "afterack.tokenSecret" -}}
{{- .Values.auth.existingSecret | default (include "afterack.fullname" .) -}}
{{- end -}}

{{- define "afterack.image" -}}
{{- if .Values.image.digest -}}
{{ .Values.image.repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end -}}

{{/* Always written to the config, so that the rights and the way in use cannot differ. */}}
{{- define "afterack.via" -}}
{{- .Values.kubernetes.via | default (ternary "pod-ip" "port-forward" (eq .Values.kubernetes.preset "envoy")) -}}
{{- end -}}
