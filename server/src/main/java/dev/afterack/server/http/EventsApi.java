package dev.afterack.server.http;

import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.history.HistoryQuery;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * {@code /api/v1/events}. One thread, and so one connection to the store, reads for all streams.
 */
final class EventsApi implements AutoCloseable {
  static final int MAX_STREAMS = 128;
  static final Duration HEARTBEAT = Duration.ofSeconds(10);
  private static final String LAST_EVENT_ID = "Last-Event-ID";

  private final HistoryLog log;
  private final Duration heartbeat;
  private final EventTail tail;
  private final Set<EventStream> streams = ConcurrentHashMap.newKeySet();
  private final ExecutorService thread = Executors.newSingleThreadExecutor(EventsApi::newThread);
  private boolean closed;

  EventsApi(HistoryLog log, Duration heartbeat) {
    this.log = log;
    this.heartbeat = heartbeat;
    this.tail = new EventTail(log);
    log.onRelease(() -> streams.forEach(EventStream::wake));
  }

  void stream(RoutingContext context) {
    HttpServerRequest request = context.request();
    Query query = new Query(request.query());
    query.allow("proxy", "resource", "type", "code", "kind", "after");
    HistoryQuery filter = HistoryApi.parse(query);
    long asked = askedPosition(request, query).orElseGet(log::releasedId);
    if (request.method().equals(HttpMethod.HEAD)) {
      withHeaders(context.response()).end();
      return;
    }

    // Ready repeats even a foreign id, so that a reader cut off before the gap meets it again.
    Buffer opening = Buffer.buffer().appendBuffer(EventFrame.ready(asked).bytes());
    long position =
        Math.max(log.origin(), asked <= log.newestPossibleId() ? asked : log.durableId());
    if (asked != 0 && asked != position) {
      String message = "The id " + asked + " is not from this store.";
      opening.appendBuffer(EventFrame.gap(position, EventFrame.Gap.OTHER_STORE, message).bytes());
    }
    EventStream stream =
        new EventStream(
            request, context.vertx().getOrCreateContext(), position, after -> chunk(after, filter));
    admit(stream);
    context.addEndHandler(
        endedOrClosed -> {
          streams.remove(stream);
          stream.ended();
        });
    withHeaders(context.response()).setChunked(true);
    stream.start(opening, heartbeat);
  }

  /** The thread is not interrupted: that would close the database's file. */
  @Override
  public synchronized void close() {
    closed = true;
    endStreams();
    thread.shutdown();
  }

  synchronized void endStreams() {
    streams.forEach(EventStream::stop);
    streams.clear();
  }

  private synchronized void admit(EventStream stream) {
    if (closed) {
      throw new HttpProblem(503, "Afterack is stopping.");
    }
    if (streams.size() >= MAX_STREAMS) {
      throw new HttpProblem(429, MAX_STREAMS + " event streams are open already.");
    }
    streams.add(stream);
  }

  private synchronized @Nullable CompletableFuture<EventTail.Chunk> chunk(
      long after, HistoryQuery filter) {
    return closed || after >= log.releasedId()
        ? null
        : CompletableFuture.supplyAsync(() -> tail.after(after, filter::admits), thread);
  }

  /** The header wins, since a browser reconnects to the URL that it was first given. */
  private static Optional<Long> askedPosition(HttpServerRequest request, Query query) {
    Optional<Long> after = query.one("after", EventsApi::id);
    String header = request.getHeader(LAST_EVENT_ID);
    return header == null || header.isEmpty()
        ? after
        : Optional.of(Query.parse(LAST_EVENT_ID, header, EventsApi::id));
  }

  private static long id(String text) {
    if (!text.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException(text + " (expected: the id of an event, or 0 for all)");
    }
    return Long.parseLong(text);
  }

  /** Each of the last three keeps a compressor or a reverse proxy from holding events back. */
  private static HttpServerResponse withHeaders(HttpServerResponse response) {
    return response
        .putHeader("Content-Type", "text/event-stream")
        .putHeader("Content-Encoding", "identity")
        .putHeader("Cache-Control", "no-store, no-transform")
        .putHeader("X-Accel-Buffering", "no");
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "afterack-events");
    thread.setDaemon(true);
    return thread;
  }
}
