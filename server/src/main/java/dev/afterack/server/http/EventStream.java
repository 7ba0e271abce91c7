package dev.afterack.server.http;

import dev.afterack.server.history.StoreException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reader of the events. It fetches the next chunk only when the socket has taken the last, so
 * what a slow reader has yet to read stays in the store. Runs on its connection's event loop.
 */
final class EventStream {
  private static final Logger log = LoggerFactory.getLogger(EventStream.class);
  private static final long STORE_RETRY_MILLIS = 1_000;

  /** A reader whose socket takes nothing for this many heartbeats is dropped. */
  private static final int STALLED_BEATS = 3;

  /** Where a stream's chunks come from. */
  interface Chunks {
    /** Null while nothing follows that position. */
    @Nullable CompletableFuture<EventTail.Chunk> after(long position);
  }

  private final HttpServerRequest request;
  private final Context loop;
  private final Chunks chunks;
  private long position;
  private long heartbeats = -1;
  private boolean busy;
  private int unfinishedWrites;
  private int stalledBeats;
  private boolean ended;

  EventStream(HttpServerRequest request, Context loop, long position, Chunks chunks) {
    this.request = request;
    this.loop = loop;
    this.position = position;
    this.chunks = chunks;
  }

  void start(Buffer opening, Duration heartbeat) {
    heartbeats = loop.owner().setPeriodic(heartbeat.toMillis(), timer -> beat());
    write(opening);
    advance();
  }

  /** There may be more to send. Any thread may call it. */
  void wake() {
    loop.runOnContext(unused -> advance());
  }

  /** Ends the stream. Any thread may call it. */
  void stop() {
    loop.runOnContext(unused -> end());
  }

  /** The response is over, whoever ended it. */
  void ended() {
    ended = true;
    loop.owner().cancelTimer(heartbeats);
  }

  private void advance() {
    CompletableFuture<EventTail.Chunk> next = busy || ended ? null : chunks.after(position);
    if (next != null) {
      busy = true;
      Future.fromCompletionStage(next, loop).onSuccess(this::send).onFailure(this::retry);
    }
  }

  private void send(EventTail.Chunk chunk) {
    position = chunk.position();
    write(chunk.bytes()).onSuccess(written -> resume());
  }

  private void resume() {
    busy = false;
    advance();
  }

  private void retry(Throwable failure) {
    if (failure.getCause() instanceof StoreException) {
      loop.owner().setTimer(STORE_RETRY_MILLIS, timer -> resume());
    } else {
      log.error("Failed to stream events", failure);
      end();
    }
  }

  private void beat() {
    if (unfinishedWrites == 0) {
      write(Buffer.buffer(EventFrame.HEARTBEAT));
    } else if (++stalledBeats >= STALLED_BEATS) {
      log.warn("Dropped the event stream of {}, which stopped reading", request.remoteAddress());
      end();
    }
  }

  private Future<Void> write(Buffer bytes) {
    if (ended) {
      return Future.succeededFuture();
    }
    unfinishedWrites++;
    return request
        .response()
        .write(bytes)
        .onComplete(
            done -> {
              unfinishedWrites--;
              stalledBeats = 0;
            });
  }

  private void end() {
    if (ended) {
      return;
    }
    ended();
    if (unfinishedWrites == 0) {
      request.response().end();
    } else {
      // Vert.x's own close waits for the unfinished writes, which may be for ever.
      var unused = ((ConnectionBase) request.connection()).channelHandlerContext().close();
    }
  }
}
