package dev.afterack.model;

/** Whether a cluster has anywhere to send traffic. */
public enum Upstream {
  HEALTHY,
  /** It has no endpoint, or none that is healthy. */
  UNHEALTHY,
  /** It makes its hosts when a request needs them. */
  ON_DEMAND,
  /** A {@code STATIC} cluster without endpoints, which is deliberate. */
  BLACK_HOLE,
  UNKNOWN
}
