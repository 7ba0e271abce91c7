package dev.afterack.server.metrics;

/** Whom one series speaks of. */
public enum Detail {
  /** One proxy, which the {@code proxy} label names. */
  PROXY(20),
  /** All proxies together, so that the number of series does not grow with theirs. */
  FLEET(500);

  private final int maxResourceStates;

  Detail(int maxResourceStates) {
    this.maxResourceStates = maxResourceStates;
  }

  int maxResourceStates() {
    return maxResourceStates;
  }
}
