package dev.afterack.controlplane.client;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Whom a gate asks. No matching proxy never passes. Immutable. */
public final class Proxies {
  final Parameters parameters;

  private Proxies(Parameters parameters) {
    this.parameters = parameters;
  }

  /** Every proxy; for a named resource, those that hold it, refer to it or are meant to. */
  public static Proxies all() {
    return new Proxies(Parameters.NONE);
  }

  /** One proxy, by its node id or admin address. */
  public static Proxies id(String id) {
    return all().with("proxy", id);
  }

  /** Those whose labels match a selector such as {@code app=shop,track!=canary}. */
  public static Proxies matching(String selector) {
    return all().with("selector", selector);
  }

  /** At least this many must match, so that one which Afterack does not know is not overlooked. */
  public Proxies expecting(int count) {
    return with("expect", Integer.toString(count));
  }

  /** The share that must pass, if not all. */
  public Proxies atLeastPercent(double percent) {
    return with(
        "min",
        BigDecimal.valueOf(percent)
                .setScale(4, RoundingMode.CEILING)
                .stripTrailingZeros()
                .toPlainString()
            + "%");
  }

  private Proxies with(String name, String value) {
    return new Proxies(parameters.plus(name, value));
  }

  @Override
  public String toString() {
    return "Proxies[" + parameters + "]";
  }
}
