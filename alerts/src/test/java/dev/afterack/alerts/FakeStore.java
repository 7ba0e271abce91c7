package dev.afterack.alerts;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A store in memory, which can be down. */
final class FakeStore implements AlertStore {
  final Map<String, String> states = new ConcurrentHashMap<>();
  final Map<String, OutboxEntry> outbox = new ConcurrentHashMap<>();
  final List<Silence> silences = new CopyOnWriteArrayList<>();
  final List<Change> commits = new CopyOnWriteArrayList<>();
  volatile boolean down;

  @Override
  public synchronized Contents load() {
    check();
    return new Contents(Map.copyOf(states), List.copyOf(outbox.values()));
  }

  @Override
  public synchronized void commit(Change change) {
    check();
    states.putAll(change.putStates());
    states.keySet().removeAll(change.deleteStates());
    change.putOutbox().forEach(entry -> outbox.put(entry.id(), entry));
    outbox.keySet().removeAll(change.deleteOutbox());
    commits.add(change);
  }

  @Override
  public List<Silence> silences() {
    check();
    return silences;
  }

  private void check() {
    if (down) {
      throw new IllegalStateException("connection refused");
    }
  }
}
