# Lets Flagger shift traffic only while the canary's proxies can take it. See docs/rollouts.md.
apiVersion: flagger.app/v1beta1
kind: Canary
metadata:
  name: shop
  namespace: web
spec:
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: shop
  service:
    port: 8080
  analysis:
    interval: 30s
    # Each refusal below is a failed check, "not yet" included. This many roll the canary back.
    threshold: 5
    stepWeight: 10
    maxWeight: 50
    webhooks:
      - name: afterack-before-traffic
        type: pre-rollout
        url: http://afterack.afterack.svc:9480/gates/traffic
        timeout: 15s
        metadata:
          # Flagger relabels the stable pods app=shop-primary, so these are the canary's.
          selector: app=shop
          # What is as broken on the stable pods is no reason to roll back.
          baseline: app=shop-primary
          wait: 5s
          # Flagger drops the body of a 503, and puts that of a 412 in the Canary's events.
          failStatus: "412"
      - name: afterack-at-each-step
        type: rollout
        url: http://afterack.afterack.svc:9480/gates/traffic
        timeout: 15s
        metadata:
          selector: app=shop
          baseline: app=shop-primary
          wait: 5s
          failStatus: "412"
