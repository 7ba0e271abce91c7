# Build the image from the repository's Dockerfile, and push it where your nodes can pull it.
image:
  repository: afterack
  tag: ""  # the chart's appVersion by default
  digest: ""  # wins over the tag
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Which pods to watch. The service account's rights follow from these values.
kubernetes:
  enabled: true  # false grants nothing; name the sources under `config`
  preset: envoy
  namespaces: []  # the release's own by default
  allNamespaces: false
  # With the preset `envoy` and neither of these two, pods with a container named envoy are watched.
  selector: ""
  container: ""
  port: null  # the admin port; the preset's by default
  via: ""  # pod-ip or port-forward; by default pod-ip for the preset `envoy`, else port-forward
  maxForwards: null
  maxBytesPerSecond: ""  # through the API server, for all replicas together; 5MB by default
  readinessGate:
    enabled: false
    giveUpAfter: ""

auth:
  enabled: true  # false answers anyone who can connect
  # A Secret of your own with the token. Without one, a random token is made and kept over upgrades.
  # Name one wherever the chart is rendered without a cluster, as in `helm template` and Argo CD.
  existingSecret: ""
  key: token

# The rest of Afterack's config file: csds, interval, alerts, overrides and so on.
config: {}

# Names of Secrets to mount, each at /run/secrets/NAME, for keys such as a receiver's `urlFile`.
secrets: []

# PostgreSQL, in place of the embedded database.
store:
  url: ""  # jdbc:postgresql://HOST:5432/DATABASE
  user: ""
  existingSecret: ""  # a Secret with the password
  key: password

# Without `store` or a claim, history and silences last as long as the pod.
persistence:
  enabled: false
  existingClaim: ""
  storageClass: ""
  size: 2Gi

serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  tlsConfig: {}  # used with config.tls

service:
  type: ClusterIP
  port: 9480
  annotations: {}

rbac:
  create: true
serviceAccount:
  create: true
  name: ""
  annotations: {}

# More than one need `store`.
replicas: 1
# The heap grows on demand, up to a share of the limit. Below 1Gi, the JVM saves memory and not CPU.
resources:
  requests: {cpu: 100m, memory: 384Mi}
  limits: {memory: 1Gi}
javaOpts: ""
env: []
extraVolumes: []
extraVolumeMounts: []

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

fullnameOverride: ""
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
