package dev.afterack.server.fleet;

import dev.afterack.server.history.StoredProxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Tells a fleet which proxies are this replica's to poll. Any thread may call it. */
public interface Ownership {
  /** Starts to poll them, carrying on from what is stored. */
  CompletableFuture<Void> adopt(Set<String> keys, Map<String, StoredProxy> stored);

  /** Once this completes, nothing more is recorded about them. */
  CompletableFuture<Void> disown(Set<String> keys);

  /** Another replica found this node at a target. */
  void identify(String key, String nodeId);

  void pollSoon(Set<String> proxyIds);
}
