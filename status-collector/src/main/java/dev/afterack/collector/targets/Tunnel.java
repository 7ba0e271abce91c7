package dev.afterack.collector.targets;

import io.vertx.core.Future;
import io.vertx.core.net.NetSocket;

/** A way to an admin API that Afterack cannot dial, such as a port-forward. */
@FunctionalInterface
public interface Tunnel {
  /**
   * Carries one connection, which lasts for many polls. It is called on the event loop.
   *
   * @param poller the poller's end, paused. Copy bytes both ways, and hang up when it closes, which
   *     it may do before the tunnel is up. Do not close it: complete the result instead.
   * @return completes when the far end has hung up, and fails with a {@link Failure} to say why
   */
  Future<Void> carry(NetSocket poller);

  /** A poll takes a turn before it begins, so that no timeout runs while it waits. */
  default Turns turns() {
    return Turns.FREE;
  }

  /** Why a tunnel broke, in a sentence that is shown to users. */
  final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean refused;

    /**
     * Makes a failure without a stack trace.
     *
     * @param refused whether the proxy's host was reached, and nothing listens on its admin port
     */
    public Failure(String message, boolean refused) {
      super(message, null, false, false);
      this.refused = refused;
    }

    public boolean refused() {
      return refused;
    }
  }
}
