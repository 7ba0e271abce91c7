package dev.afterack.model;

import dev.afterack.model.evidence.Host;
import java.util.Set;

/** Entries of {@code /clusters}, on the ports of 127.0.0.1. */
public final class Hosts {
  private Hosts() {}

  public static Host marked(int port, String edsHealth, String... flags) {
    return new Host("127.0.0.1:" + port, 0, edsHealth, Set.of(flags), 0, 0, 0);
  }

  public static Host healthy(int port) {
    return marked(port, "HEALTHY");
  }

  public static Host failingChecks(int port) {
    return marked(port, "HEALTHY", "failed_active_health_check");
  }

  public static Host connecting(int port, long failures, long connections, long successes) {
    return new Host(
        "127.0.0.1:" + port, 0, "HEALTHY", Set.of(), failures, connections, successes, failures, 0);
  }

  public static Host answering(long successes, long errors, long active) {
    return new Host("127.0.0.1:80", 0, "HEALTHY", Set.of(), 0, 1, successes, errors, active);
  }
}
