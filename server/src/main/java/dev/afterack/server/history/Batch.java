package dev.afterack.server.history;

import dev.afterack.model.Keepsake;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The writes of one transaction. Only the latest keepsake of a source is kept. Not thread-safe. */
final class Batch {
  private static final int BYTES_PER_ITEM = 128;
  private static final int BYTES_PER_LAST_GOOD = 256;

  /** With no keepsake, only the id changed. */
  private record Change(String proxyId, @Nullable Keepsake keepsake) {}

  private final Set<String> forgotten = new HashSet<>();
  private final Map<String, Change> changes = new HashMap<>();
  private final List<TransitionTable.Unsaved> transitions = new ArrayList<>();
  private final List<CompletableFuture<Void>> waiting = new ArrayList<>();
  private final Map<String, LastGoodTable.Unsaved> lastGoods = new HashMap<>();
  private @Nullable Instant lastDropAt;
  private long dropped;
  private long bytes;
  private long lastId;

  void keep(String sourceKey, String proxyId, @Nullable Keepsake keepsake) {
    Change earlier = changes.get(sourceKey);
    changes.put(
        sourceKey,
        new Change(proxyId, keepsake == null && earlier != null ? earlier.keepsake() : keepsake));
  }

  /** Beyond {@code bufferBytes} of them, further slots keep what is stored for them. */
  void keep(Map<String, LastGoodTable.Unsaved> bySlot, long bufferBytes) {
    bySlot.forEach(
        (slot, good) -> {
          if ((long) lastGoods.size() * BYTES_PER_LAST_GOOD < bufferBytes
              || lastGoods.containsKey(slot)) {
            lastGoods.put(slot, good);
          }
        });
  }

  void forget(String sourceKey) {
    changes.remove(sourceKey);
    forgotten.add(sourceKey);
  }

  /** The future is that of the whole batch. */
  CompletableFuture<Void> append(String proxyId, List<Transition> added) {
    for (Transition transition : added) {
      transitions.add(new TransitionTable.Unsaved(proxyId, transition));
      bytes +=
          BYTES_PER_ITEM + transition.message().length() + transition.resource().name().length();
    }
    CompletableFuture<Void> written = new CompletableFuture<>();
    waiting.add(written);
    bytes += BYTES_PER_ITEM;
    return written;
  }

  /** Notes transitions for which it has no room. A full batch takes no more, so the gap ends it. */
  void drop(List<Transition> lost) {
    dropped += lost.size();
    lost.forEach(transition -> lastDropAt = transition.at());
  }

  /** Roughly the memory that its transitions and futures hold. */
  long bytes() {
    return bytes;
  }

  boolean isEmpty() {
    return dropped == 0
        && waiting.isEmpty()
        && changes.isEmpty()
        && forgotten.isEmpty()
        && lastGoods.isEmpty();
  }

  /** Safe to repeat after a failure that leaves open whether the transaction was committed. */
  void writeTo(Handle sql) {
    forgotten.forEach(sourceKey -> KeepsakeTable.delete(sql, sourceKey));
    changes.forEach(
        (sourceKey, change) -> {
          if (change.keepsake() == null) {
            KeepsakeTable.rename(sql, sourceKey, change.proxyId());
          } else {
            KeepsakeTable.save(sql, sourceKey, change.proxyId(), change.keepsake());
          }
        });
    LastGoodTable.save(sql, lastGoods);

    List<TransitionTable.Unsaved> rows = new ArrayList<>(transitions);
    if (lastDropAt != null) {
      rows.add(gap(lastDropAt));
    }
    if (!rows.isEmpty()
        && !(lastId > 0 && TransitionTable.holds(sql, lastId, rows.get(rows.size() - 1)))) {
      lastId = TransitionTable.append(sql, rows);
    }
  }

  private TransitionTable.Unsaved gap(Instant at) {
    String message = "The store's buffer was full. Transitions dropped: " + dropped + ".";
    return new TransitionTable.Unsaved(
        "",
        new Transition(
            at, Transition.Kind.GAP, ResourceKey.PROXY, null, null, null, message, null, null));
  }

  /** The id of its last transition once written; zero if it has none. */
  long lastId() {
    return lastId;
  }

  void succeed() {
    waiting.forEach(written -> written.complete(null));
  }

  void fail(StoreException cause) {
    waiting.forEach(written -> written.completeExceptionally(cause));
  }
}
