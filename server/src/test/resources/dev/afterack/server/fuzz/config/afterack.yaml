listen: 127.0.0.1:9480
interval: 15s
grace: ${GRACE:-30s}
probe: true
admin:
  - 127.0.0.1:9901
  - {address: "https://127.0.0.1:9902", labels: &shop {app: shop}}
csds: [127.0.0.1:18000]
history: {retention: 30d}
metrics: {proxyLabel: false}
allowedHosts: [afterack.test]
auth:
  token: ${TOKEN}
  openGates: [traffic]
  proxy: {peers: [127.0.0.0/8], userHeader: X-User, silence: {users: ["*"]}}
overrides:
  - {code: config-stale, severity: warning, selector: env=dev, resource: "cluster/old-*", reason: slow}
alerts:
  for: 1m
  unknownShare: 25%
  splitBy: [app]
  dashboardUrl: https://afterack.test
  routes:
    - {severity: error, selector: env=prod, receivers: [chat], continue: true}
  receivers:
    - {name: chat, slack: {url: "https://127.0.0.1:1/hook"}}
