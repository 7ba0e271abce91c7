{{- $kube := .Values.kubernetes }}
{{- if and .Values.rbac.create $kube.enabled }}
{{- $kind := ternary "ClusterRole" "Role" $kube.allNamespaces }}
{{- /* Releases of one name in two namespaces may watch the same pods. */}}
{{- $name := printf "%s:%s" (include "afterack.fullname" .) .Release.Namespace }}
{{- $watched := $kube.namespaces | default (list .Release.Namespace) }}
{{- $namespaces := $watched }}
{{- /* Unless its addresses are given, the Istio preset also reads istiod's pods. */}}
{{- $istiod := .Values.config.istiod | default dict }}
{{- if and (eq $kube.preset "istio") (not $kube.allNamespaces) (kindIs "map" $istiod) (not $istiod.addresses) }}
{{- $namespaces = append $watched ($istiod.namespace | default "istio-system") | uniq }}
{{- end }}
{{- range $namespace := $namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- if not $kube.allNamespaces }}
  namespace: {{ $namespace | quote }}
  {{- end }}
  labels:
    {{- include "afterack.labels" $ | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  {{- if eq (include "afterack.via" $) "port-forward" }}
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
  {{- if not $kube.allNamespaces }}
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
