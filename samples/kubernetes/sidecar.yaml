# Afterack beside Envoy: the pod is ready once Envoy has loaded its config.
#
#   kubectl create secret generic afterack-token --from-literal=token="$(openssl rand -hex 32)"
#
# Put in your own images, and Envoy's bootstrap as the ConfigMap edge-envoy.
apiVersion: v1
kind: ConfigMap
metadata:
  name: afterack-sidecar
data:
  afterack.yaml: |
    admin: 127.0.0.1:9901
    listen: ":9480"
    interval: 2s
    data: /var/lib/afterack
    history: {retention: 1h}
    # The kubelet asks from outside the pod. Without the token, a caller learns only pass or fail.
    auth: {tokenFile: /run/afterack/token}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: edge
spec:
  replicas: 2
  selector:
    matchLabels: {app: edge}
  template:
    metadata:
      labels: {app: edge}
    spec:
      automountServiceAccountToken: false
      securityContext: {fsGroup: 65532}
      containers:
        - name: envoy
          image: envoyproxy/envoy:v1.40.0
          args: [--config-path, /etc/envoy/envoy.yaml]
          volumeMounts:
            - {name: envoy, mountPath: /etc/envoy, readOnly: true}
        - name: afterack
          image: afterack:0.1.0
          args: [serve, --config, /etc/afterack/afterack.yaml]
          ports:
            - {name: afterack, containerPort: 9480}
          readinessProbe:
            httpGet: {port: afterack, path: "/gates/readiness?giveUpAfter=2m"}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/afterack, readOnly: true}
            - {name: token, mountPath: /run/afterack, readOnly: true}
            - {name: data, mountPath: /var/lib/afterack}
      volumes:
        - {name: envoy, configMap: {name: edge-envoy}}
        - {name: config, configMap: {name: afterack-sidecar}}
        - {name: token, secret: {secretName: afterack-token}}
        - {name: data, emptyDir: {}}
