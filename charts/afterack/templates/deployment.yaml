{{- if and (gt (int .Values.replicas) 1) (not .Values.store.url) }}
{{- fail (printf "replicas: %d (expected: 0 or 1, or the value store.url of a PostgreSQL for them to share)" (int .Values.replicas)) }}
{{- end }}
{{- $claimed := or .Values.persistence.enabled .Values.persistence.existingClaim }}
{{- if and $claimed .Values.store.url }}
{{- fail "persistence: given beside store.url (expected: one of the two)" }}
{{- end }}
{{- $scheme := ternary "HTTPS" "HTTP" (not (empty .Values.config.tls)) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "afterack.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $claimed }}
    # The embedded database takes one writer.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    # Spelled out, so that an upgrade to Recreate removes it.
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "afterack.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "afterack.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (include "afterack.config" . | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "afterack.serviceAccount" . }}
      automountServiceAccountToken: {{ .Values.kubernetes.enabled }}
      enableServiceLinks: false
      securityContext: {{ toJson .Values.podSecurityContext }}
      {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - name: afterack
          image: {{ include "afterack.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/afterack/afterack.yaml
            - --data=/var/lib/afterack
            - --listen=:9480
          env:
            - name: JAVA_OPTS
              value: {{ .Values.javaOpts | quote }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 9480}
          startupProbe:
            httpGet: {path: /-/healthy, port: http, scheme: {{ $scheme }} }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /-/healthy, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /-/ready, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/afterack, readOnly: true}
            - {name: data, mountPath: /var/lib/afterack}
            - {name: tmp, mountPath: /tmp}
            {{- range $index, $secret := .Values.secrets }}
            - {name: secret-{{ $index }}, mountPath: /run/secrets/{{ $secret }}, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: config
          projected:
            sources:
              - configMap:
                  name: {{ include "afterack.fullname" . }}
              {{- if .Values.auth.enabled }}
              - secret:
                  name: {{ include "afterack.tokenSecret" . | quote }}
                  items:
                    - {key: {{ .Values.auth.key | quote }}, path: token}
              {{- end }}
              {{- with .Values.store.existingSecret }}
              - secret:
                  name: {{ quote . }}
                  items:
                    - {key: {{ $.Values.store.key | quote }}, path: store-password}
              {{- end }}
        - name: data
          {{- if $claimed }}
          persistentVolumeClaim:
            claimName: {{ .Values.persistence.existingClaim | default (include "afterack.fullname" .) | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - {name: tmp, emptyDir: {}}
        {{- range $index, $secret := .Values.secrets }}
        - {name: secret-{{ $index }}, secret: {secretName: {{ quote $secret }}}}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
