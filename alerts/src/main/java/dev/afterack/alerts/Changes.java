package dev.afterack.alerts;

import dev.afterack.alerts.AlertStore.Change;
import dev.afterack.alerts.AlertStore.OutboxEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What has yet to be stored. Only the latest word on each key is kept. */
final class Changes {
  private final Map<String, String> putStates = new HashMap<>();
  private final Set<String> deleteStates = new HashSet<>();
  private final Map<String, OutboxEntry> putOutbox = new LinkedHashMap<>();
  private final Set<String> deleteOutbox = new HashSet<>();

  void putState(String key, String json) {
    deleteStates.remove(key);
    putStates.put(key, json);
  }

  void deleteState(String key) {
    putStates.remove(key);
    deleteStates.add(key);
  }

  void putEntry(OutboxEntry entry) {
    putOutbox.put(entry.id(), entry);
  }

  void deleteEntry(String id) {
    putOutbox.remove(id);
    deleteOutbox.add(id);
  }

  boolean isEmpty() {
    return putStates.isEmpty()
        && deleteStates.isEmpty()
        && putOutbox.isEmpty()
        && deleteOutbox.isEmpty();
  }

  boolean holdsEntry(String id) {
    return putOutbox.containsKey(id);
  }

  /** All of it, which stays here until it is {@link #stored}. */
  Change snapshot() {
    return new Change(
        Map.copyOf(putStates),
        Set.copyOf(deleteStates),
        List.copyOf(putOutbox.values()),
        Set.copyOf(deleteOutbox));
  }

  /** Forgets what a commit has covered, and keeps what changed meanwhile. */
  void stored(Change change) {
    change.putStates().forEach(putStates::remove);
    deleteStates.removeAll(change.deleteStates());
    change.putOutbox().forEach(entry -> putOutbox.remove(entry.id()));
    deleteOutbox.removeAll(change.deleteOutbox());
  }
}
