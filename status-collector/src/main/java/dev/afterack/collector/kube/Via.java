package dev.afterack.collector.kube;

import dev.afterack.model.Word;

/** The way to a pod's admin port. */
public enum Via implements Word {
  /** Straight to the pod's address, where the port must be bound. */
  POD_IP,
  /** Through the API server and the kubelet, which reaches a port on the pod's loopback too. */
  PORT_FORWARD
}
