package dev.afterack.server.fleet;

import org.jspecify.annotations.Nullable;

/**
 * Stands between the fleet and its view where several replicas divide the proxies. It is called
 * with the view locked, and puts into the view what is to be seen.
 */
public interface Share {
  /**
   * One proxy, as a fleet shows it.
   *
   * @param replacedKey the entry that stood in for it while only a control plane knew of it
   */
  record Showing(Watched watched, @Nullable String nodeId, @Nullable String replacedKey) {}

  /** Unless it is this replica's {@code own}, it only holds the proxy's place. */
  void show(String key, Showing showing, boolean own);

  void hide(String key);

  boolean isOwn(String key);

  /** How many divide the proxies, at least one. It needs no lock. */
  int replicas();

  /** Comes before each read, so that not even a process that was frozen shows what has lapsed. */
  void expire();
}
