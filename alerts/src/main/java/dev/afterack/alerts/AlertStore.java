package dev.afterack.alerts;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where alerts outlive the process. Calls may block, and throw any runtime exception on failure.
 * The engine makes them from one thread, and is the only writer of state and outbox.
 */
public interface AlertStore {
  /** The longest key of a state, and the longest id of an outbox entry. Both are ASCII. */
  int MAX_KEY_LENGTH = 100;

  /** All state and the whole outbox, as of one moment. */
  Contents load();

  /**
   * Applies a change in one transaction. After a failure it is offered again, perhaps as part of a
   * larger one, so a put replaces what is there and deleting what is absent is no error.
   */
  void commit(Change change);

  /** At least the silences that have not ended. Another process may have written them. */
  List<Silence> silences();

  /**
   * A message that waits for its receiver.
   *
   * @param sequence the order of delivery
   * @param body JSON of any length, which only the engine reads
   */
  record OutboxEntry(String id, long sequence, String receiver, String body) {}

  /**
   * What is stored.
   *
   * @param states JSON of any length, which only the engine reads, by key
   * @param outbox in any order
   */
  record Contents(Map<String, String> states, List<OutboxEntry> outbox) {}

  /** What to store. No key or id is both put and deleted. */
  record Change(
      Map<String, String> putStates,
      Set<String> deleteStates,
      List<OutboxEntry> putOutbox,
      Set<String> deleteOutbox) {}
}
