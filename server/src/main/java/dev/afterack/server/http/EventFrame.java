package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.Transition;
import dev.afterack.model.Word;
import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.json.Json;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * One block of the event stream, as it goes on the wire.
 *
 * @param id the reader's position after it
 * @param entry what filters judge; null for a block that every reader gets
 */
record EventFrame(long id, @Nullable HistoryEntry entry, Buffer bytes) {
  static final String HEARTBEAT = ": alive\n\n";
  private static final int RETRY_MILLIS = 1_000;

  /** Why a reader does not get everything after its position. */
  enum Gap implements Word {
    EXPIRED,
    DROPPED,
    OTHER_STORE
  }

  static EventFrame ready(long id) {
    return new EventFrame(
        id,
        null,
        Buffer.buffer("retry: " + RETRY_MILLIS + "\nevent: ready\nid: " + id + "\ndata: {}\n\n"));
  }

  static EventFrame gap(long id, Gap reason, String message) {
    JsonNode data = Json.object().put("reason", reason.word()).put("message", message);
    return new EventFrame(
        id,
        null,
        Buffer.buffer("event: gap\nid: " + id + "\ndata: " + Json.compact(data) + "\n\n"));
  }

  /** Without data, a block moves a client's last event id and raises no event. */
  static EventFrame position(long id) {
    return new EventFrame(id, null, Buffer.buffer("id: " + id + "\n\n"));
  }

  static EventFrame of(HistoryLog.Row row) {
    HistoryEntry entry = row.entry();
    if (entry == null) {
      return position(row.id());
    }
    if (entry.transition().kind() == Transition.Kind.GAP) {
      return gap(row.id(), Gap.DROPPED, entry.transition().message());
    }
    String data = Json.compact(HistoryApi.entry(entry));
    return new EventFrame(
        row.id(), entry, Buffer.buffer("id: " + row.id() + "\ndata: " + data + "\n\n"));
  }
}
