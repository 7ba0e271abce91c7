apiVersion: v2
name: afterack
description: Tells whether the config that Envoy ACKed is really in effect.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
keywords: [envoy, xds, istio, monitoring]
