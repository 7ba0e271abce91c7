apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "afterack.metadata" . | nindent 2 }}
data:
  afterack.yaml: |
    {{- include "afterack.config" . | nindent 4 }}
