# Holds an Argo Rollouts step until the canary's proxies can take traffic. See docs/rollouts.md.
#
#   steps:
#     - setCanaryScale: {replicas: 1}
#     - analysis:
#         templates: [{templateName: afterack-traffic}]
#         args: [{name: selector, value: "app=shop,track=canary"}]
#     - setWeight: 20
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: afterack-traffic
spec:
  args:
    - name: selector
    - name: server
      value: http://afterack.afterack.svc:9480
    # With `auth: none`, leave out this argument and the header.
    - name: token
      valueFrom:
        secretKeyRef: {name: afterack-token, key: token}
  metrics:
    - name: config-in-effect
      # "pending" and "unknown" meet neither condition, so they are inconclusive: Argo asks again.
      successCondition: result.status == "pass"
      failureCondition: result.status == "fail"
      interval: 10s
      count: 20
      consecutiveSuccessLimit: 1
      failureLimit: 0
      # Below count, so that a run without a pass cannot succeed, even before Argo Rollouts 1.8.
      inconclusiveLimit: 19
      provider:
        web:
          method: POST
          url: "{{args.server}}/gates/traffic"
          timeoutSeconds: 15
          headers:
            - key: Authorization
              value: "Bearer {{args.token}}"
          jsonBody:
            metadata:
              selector: "{{args.selector}}"
              wait: 5s
              # Argo does not read the body of a 503.
              always200: "true"
