package dev.afterack.controlplane.client;

/**
 * Hears a {@link TransitionFeed}, on the feed's own thread, one call at a time and in order.
 *
 * <p>It may block: the feed then stops reading, and catches up later. If it throws, the same call
 * is made again after a pause until it returns, so catch what you would rather skip.
 */
@FunctionalInterface
public interface TransitionListener {
  void onTransition(Transition transition) throws Exception;

  /**
   * Everything up to here has been handled. Store it, and give it to {@link Transitions#after} at
   * your next start.
   */
  default void onPosition(String position) throws Exception {}

  /**
   * Transitions were lost, say because they expired while you were away. Ask the gates again for
   * whatever you had concluded from them. By default this logs a warning.
   */
  default void onGap(String reason) throws Exception {
    TransitionFeed.LOG.warning("Transitions were lost: " + reason);
  }

  /** Called once for each outage, while the feed reconnects. By default this logs a warning. */
  default void onDisconnected(AfterackException cause) throws Exception {
    TransitionFeed.LOG.warning(cause.getMessage() + "; reconnecting");
  }
}
