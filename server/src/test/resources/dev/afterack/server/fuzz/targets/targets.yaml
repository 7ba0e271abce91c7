- targets: [127.0.0.1:9901, "[::1]:9902", "unix:/run/admin.sock"]
  labels: &shop {app: shop, version: 1.10}
- targets: ["https://127.0.0.1:9903/admin", "grpc:127.0.0.1:9904"]
  labels: {<<: *shop, __scheme__: https}
