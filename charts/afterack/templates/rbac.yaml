{{- $kube := .Values.kubernetes }}
{{- if and .Values.rbac.create $kube.enabled }}
{{- /* Releases of one name in two namespaces may watch the same pods. */}}
{{- $name := printf "%s:%s" (include "afterack.fullname" .) .Release.Namespace }}
{{- /* The empty name stands for all. */}}
{{- $watched := ternary (list "") ($kube.namespaces | default (list .Release.Namespace)) $kube.allNamespaces }}
{{- $forwarded := ternary $watched (list) (eq (include "afterack.via" .) "port-forward") }}
{{- /* Unless its addresses are given, the Istio preset reads istiod's pods, always by port-forward. */}}
{{- $istiod := .Values.config.istiod | default dict }}
{{- if and (eq $kube.preset "istio") (kindIs "map" $istiod) (not $istiod.addresses) (not (has "" $forwarded)) }}
{{- $forwarded = append $forwarded ($istiod.namespace | default "istio-system") }}
{{- end }}
{{- range $namespace := concat $watched $forwarded | uniq }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- if $namespace }}
  namespace: {{ $namespace | quote }}
  {{- end }}
  labels:
    {{- include "afterack.labels" $ | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  {{- if has $namespace $forwarded }}
  # Kubernetes 1.35 and later want `create` as well as `get` for a WebSocket.
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
  {{- end }}
  {{- if and $kube.readinessGate.enabled (has $namespace $watched) }}
  - {apiGroups: [""], resources: [pods/status], verbs: [patch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- if $namespace }}
  namespace: {{ $namespace | quote }}
  {{- end }}
  labels:
    {{- include "afterack.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name | quote }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "afterack.serviceAccount" $ }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- end }}
