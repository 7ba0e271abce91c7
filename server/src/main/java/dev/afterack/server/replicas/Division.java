package dev.afterack.server.replicas;

import dev.afterack.server.fleet.Ownership;
import dev.afterack.server.history.SharedStore;
import dev.afterack.server.history.StoredProxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Claims this replica's share of the proxies, and gives up the rest. Not thread-safe. */
final class Division {
  private record Leaving(Set<String> keys, CompletableFuture<Void> stored) {}

  private final SharedStore store;
  private final Board board;
  private final Ownership fleet;
  private final Timing timing;
  private final Map<String, String> digests = new HashMap<>();

  /** Each completes when the fleet has adopted it. */
  private final Map<String, CompletableFuture<Void>> held = new HashMap<>();

  private final Set<String> heldWithoutLease = new HashSet<>();
  private final List<Leaving> leaving = new ArrayList<>();
  private Map<String, Long> freeSince = Map.of();
  private List<Long> liveBefore = List.of();

  Division(SharedStore store, Board board, Ownership fleet, Timing timing) {
    this.store = store;
    this.board = board;
    this.fleet = fleet;
    this.timing = timing;
  }

  void divide(LeaseTables tables, Standing standing) {
    giveUp(standing);
    for (Leaving left : List.copyOf(leaving)) {
      if (left.stored().isDone()) {
        tables.release(standing.epoch(), left.keys().stream().map(this::digest).toList());
        leaving.remove(left);
      }
    }
    claim(tables, standing);
  }

  /** With no other replica and no database, new proxies are polled all the same. */
  void takeAll() {
    Set<String> dropped = dropped();
    held.keySet().removeAll(dropped);
    heldWithoutLease.removeAll(dropped);
    Set<String> keys = unheld();
    heldWithoutLease.addAll(keys);
    adopt(keys, Map.of());
  }

  /** The lease has ended. Blocks until the fleet records no more. */
  void loseAll() throws InterruptedException, ExecutionException {
    fleet.disown(Set.copyOf(held.keySet())).get();
    held.clear();
    heldWithoutLease.clear();
    leaving.clear();
  }

  private void giveUp(Standing standing) {
    Set<String> keys = dropped();
    // Only for a newcomer: what the preferred replica did not want is not offered again and again.
    if (!liveBefore.containsAll(standing.live())) {
      held.keySet().stream().filter(key -> !standing.prefers(digest(key))).forEach(keys::add);
    }
    liveBefore = standing.live();
    letGo(keys);
  }

  /** Those that have left the fleet, even if they are back by now. */
  private Set<String> dropped() {
    Set<String> keys = new HashSet<>();
    held.forEach(
        (key, adopted) -> {
          if (adopted.isDone() && !board.isPolledHere(key)) {
            keys.add(key);
          }
        });
    return keys;
  }

  /** The lease goes last, so that the next owner finds all that this one recorded. */
  private void letGo(Set<String> keys) {
    if (!keys.isEmpty()) {
      keys.forEach(held::remove);
      heldWithoutLease.removeAll(keys);
      leaving.add(new Leaving(keys, fleet.disown(keys).thenCompose(done -> store.flushed())));
    }
  }

  private Set<String> unheld() {
    Set<String> keys = board.knownKeys();
    digests.keySet().retainAll(keys);
    keys.removeAll(held.keySet());
    leaving.forEach(left -> keys.removeAll(left.keys()));
    return keys;
  }

  private void claim(LeaseTables tables, Standing standing) {
    Set<String> keys = unheld();
    keys.addAll(heldWithoutLease);
    Map<String, Long> owners = keys.isEmpty() ? Map.of() : tables.owners();
    Map<String, Long> stillFree = new HashMap<>();
    List<String> wanted = new ArrayList<>();
    long now = System.nanoTime();
    for (String key : keys) {
      if (!owners.containsKey(digest(key))) {
        long since = freeSince.getOrDefault(key, now);
        stillFree.put(key, since);
        // The replica that should have it may not know of it.
        boolean spurned = now - since > timing.lease().toNanos();
        if (spurned || heldWithoutLease.contains(key) || standing.prefers(digest(key))) {
          wanted.add(digest(key));
        }
      }
    }
    freeSince = stillFree;
    Set<String> won = tables.claim(standing.epoch(), wanted);
    keys.removeIf(
        key ->
            !won.contains(digest(key)) && owners.getOrDefault(digest(key), 0L) != standing.epoch());
    heldWithoutLease.removeAll(keys);
    letGo(Set.copyOf(heldWithoutLease));
    keys.removeAll(held.keySet());
    if (!keys.isEmpty()) {
      adopt(keys, store.keepsakes(tables.sql(), keys));
    }
  }

  private void adopt(Set<String> keys, Map<String, StoredProxy> stored) {
    CompletableFuture<Void> adopted = fleet.adopt(keys, stored);
    keys.forEach(key -> held.put(key, adopted));
  }

  private String digest(String key) {
    return digests.computeIfAbsent(key, SharedStore::digest);
  }
}
