{{/* Afterack's config file: the value `config`, and the sections that the chart owns. */}}
{{- define "afterack.config" -}}
{{- $config := deepCopy .Values.config -}}
{{- range $key, $instead := dict "listen" "service.port" "data" "persistence" "kubernetes" "kubernetes" -}}
  {{- if hasKey $config $key -}}
    {{- fail (printf "config.%s: set by the chart (expected: the value %s)" $key $instead) -}}
  {{- end -}}
{{- end -}}

{{- $auth := $config.auth | default dict -}}
{{- if or (not (kindIs "map" $auth)) (hasKey $auth "token") (hasKey $auth "tokenFile") -}}
  {{- fail "config.auth: the token is set by the chart (expected: the value auth.existingSecret or auth.enabled)" -}}
{{- end -}}
{{- if .Values.auth.enabled -}}
  {{- $_ := set $auth "tokenFile" "token" -}}
{{- end -}}
{{- $_ := set $config "auth" ($auth | default "none") -}}

{{- with .Values.store.url -}}
  {{- if hasKey $config "store" -}}
    {{- fail "config.store: given beside store.url (expected: one of the two)" -}}
  {{- end -}}
  {{- $store := dict "url" . -}}
  {{- with $.Values.store.user }}{{ $_ := set $store "user" . }}{{ end -}}
  {{- if $.Values.store.existingSecret }}{{ $_ := set $store "passwordFile" "store-password" }}{{ end -}}
  {{- $_ := set $config "store" $store -}}
{{- end -}}

{{- if .Values.kubernetes.enabled -}}
  {{- $_ := set $config "kubernetes" (include "afterack.kubernetes" . | fromYaml) -}}
{{- end -}}
{{- toYaml $config -}}
{{- end -}}

{{- define "afterack.kubernetes" -}}
{{- $kube := .Values.kubernetes -}}
preset: {{ $kube.preset }}
via: {{ include "afterack.via" . }}
{{- if not $kube.allNamespaces }}
namespaces: {{ $kube.namespaces | default (list .Release.Namespace) | toJson }}
{{- else if $kube.namespaces }}
{{- fail "kubernetes.allNamespaces: given beside kubernetes.namespaces (expected: one of the two)" }}
{{- else }}
allNamespaces: true
{{- end }}
{{- range $key := list "selector" "container" "port" "maxForwards" "maxBytesPerSecond" }}
{{- with get $kube $key }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- if and (eq $kube.preset "envoy") (not $kube.selector) (not $kube.container) }}
container: envoy
{{- end }}
{{- if $kube.readinessGate.enabled }}
readinessGate: {{ with $kube.readinessGate.giveUpAfter }}{giveUpAfter: {{ . }}}{{ else }}true{{ end }}
{{- end }}
{{- end -}}
