package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.MalformedAnswerException;
import dev.afterack.model.Durations;
import dev.afterack.model.evidence.PollFailure.Cause;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One GET. The event loop only moves bytes; workers parse them as they come, so a slow target holds
 * no thread. The result completes on a worker.
 */
final class Exchange<T> {
  private static final int MAX_UNPARSED_BYTES = 512 << 10;

  /** What the HTTP client goes on to read for an answer that is paused. */
  private static final int QUEUED_BYTES = 20 * Transport.MAX_CHUNK_BYTES;

  /** After a bad answer of this size, asking again soon would be a load on both sides. */
  private static final int COSTLY_BYTES = 128 << 10;

  /** Waking a worker costs more than it takes to parse a small chunk. */
  private static final int BATCH_BYTES = 128 << 10;

  private static final int MAX_BATCH_CHUNKS = 64;
  private static final int LARGE_BYTES = 1 << 20;

  private final AdminConnection connection;
  private final Transport transport;
  private final String path;
  private final AnswerParser<T> parser;
  private final RefusalText refusal = new RefusalText();
  private final AnswerRoom.Place place;
  private final CompletableFuture<Answer<T>> result = new CompletableFuture<>();

  private final AtomicInteger unparsed = new AtomicInteger();
  private volatile boolean paused;
  private volatile boolean failed;
  private volatile LongSupplier unpacked = () -> 0;

  // The rest belongs to the event loop.
  private CompletableFuture<?> parsed = completedFuture(null);
  private List<Buffer> batch = new ArrayList<>();
  private int batchBytes;
  private long startedNanos;
  private long timer = -1;
  private long received;

  private boolean over;

  Exchange(AdminConnection connection, Transport transport, String path, AnswerParser<T> parser) {
    this.connection = connection;
    this.transport = transport;
    this.path = path;
    this.parser = parser;
    this.place = transport.room().enter(full -> transport.onLoop(() -> fail(explain(full))));
    parser.chargeTo(place);
  }

  CompletableFuture<Answer<T>> start() {
    transport.onLoop(
        () -> {
          startedNanos = System.nanoTime();
          checkDeadline();
          send();
        });
    return result;
  }

  private void send() {
    boolean reused = connection.isOpen();
    connection
        .open()
        .onFailure(error -> fail(NetworkErrors.whileConnecting(connection.address(), error)))
        .onSuccess(
            socket -> {
              if (over) {
                socket.close();
              } else {
                connection
                    .request(socket, path)
                    .onSuccess(this::receive)
                    .onFailure(error -> unanswered(error, reused));
              }
            });
  }

  private void unanswered(Throwable error, boolean reused) {
    if (over) {
      return;
    }
    if (!NetworkErrors.isHangUp(error)) {
      fail(
          new PollException(
              Cause.NOT_ENVOY,
              connection.address() + " does not answer in HTTP. Is that Envoy's admin port?"));
    } else if (reused) {
      connection.drop();
      send();
    } else {
      fail(
          new PollException(
              Cause.UNREACHABLE,
              connection.address()
                  + " closed the connection without answering "
                  + request()
                  + ". Is that Envoy's admin port, and does it need "
                  + (connection.usesTls() ? "a client certificate?" : "https?")));
    }
  }

  private void receive(HttpClientResponse response) {
    int status = response.statusCode();

    Body body =
        new Body(
            status == 200 ? parser : refusal,
            response.getHeader("Content-Encoding"),
            transport.limits());
    unpacked = body::size;
    response.exceptionHandler(error -> fail(bad("it is cut short or garbled")));
    response.handler(chunk -> take(response, body, chunk));
    response.endHandler(
        unused -> {
          if (end()) {
            parse(body, () -> complete(status, body, response.getHeader("Date")));
          }
        });
  }

  private void complete(int status, Body body, @Nullable String date) {
    body.finish();
    T whole = status == 200 ? parser.finish() : null;
    place.leave();
    result.complete(new Answer<>(status, whole, refusal.finish(), body.size(), date));
  }

  private void take(HttpClientResponse response, Body body, Buffer chunk) {
    received += chunk.length();
    if (over) {
      return;
    }
    batch.add(chunk);
    batchBytes += chunk.length();
    try {
      transport.limits().checkSize(received);
      if (batchBytes >= BATCH_BYTES || batch.size() >= MAX_BATCH_CHUNKS) {
        handOver(response, body);
      }
    } catch (MalformedAnswerException tooMuch) {
      fail(explain(tooMuch));
    }
  }

  private void handOver(HttpClientResponse response, Body body) {
    int bytes = batchBytes;
    place.add(bytes);
    if (unparsed.addAndGet(bytes) > mostUnparsed() && !paused) {
      paused = true;
      response.pause();
      place.add(QUEUED_BYTES);
    }
    parse(
        body,
        () -> {
          place.add(-bytes);
          if (unparsed.addAndGet(-bytes) <= mostUnparsed() / 2 && paused) {
            transport.onLoop(() -> resume(response));
          }
        });
  }

  private int mostUnparsed() {
    return transport.room().isCrowded() ? 0 : MAX_UNPARSED_BYTES;
  }

  private void resume(HttpClientResponse response) {
    if (paused && !over && unparsed.get() <= mostUnparsed() / 2) {
      paused = false;
      place.add(-QUEUED_BYTES);
      response.resume();
    }
  }

  /** Has the workers parse the batch, after those before it. */
  private void parse(Body body, Runnable afterwards) {
    List<Buffer> chunks = batch;
    batch = new ArrayList<>();
    batchBytes = 0;
    parsed =
        parsed.thenComposeAsync(
            unused -> {
              body.add(chunks);
              return feed(body, afterwards);
            },
            workersFor(body));
  }

  private Executor workersFor(Body body) {
    return step ->
        (body.size() < LARGE_BYTES ? transport.workers() : transport.bulkWorkers()).execute(step);
  }

  /** After each share it goes to the back of the queue, so that no answer can keep a worker. */
  private CompletableFuture<Boolean> feed(Body body, Runnable afterwards) {
    try {
      if (!failed && body.feedShare()) {
        return completedFuture(body)
            .thenComposeAsync(rest -> feed(rest, afterwards), workersFor(body));
      }
      if (!failed) {
        afterwards.run();
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      // Hang up before the poll goes on, which it does as soon as the result completes.
      transport.onLoop(
          () -> {
            if (end()) {
              connection.drop();
            }
          });
      giveUp();
      result.completeExceptionally(e instanceof MalformedAnswerException m ? explain(m) : e);
    }
    return completedFuture(true);
  }

  private void giveUp() {
    failed = true;
    place.leave();
  }

  private PollException explain(MalformedAnswerException malformed) {
    if (!malformed.isForeign()) {
      return bad(String.valueOf(malformed.getMessage()));
    }
    return new PollException(
        Cause.NOT_ENVOY,
        "The answer of %s to %s is not Envoy's: %s. Is that Envoy's admin port?"
            .formatted(connection.address(), request(), malformed.getMessage()));
  }

  private void checkDeadline() {
    Duration allowed = transport.limits().allowedFor(Math.max(received, unpacked.getAsLong()));
    Duration left = allowed.minusNanos(System.nanoTime() - startedNanos);
    if (left.toMillis() > 0 || paused) {
      // While we are the slow side, the target is not to blame.
      timer = transport.after(paused ? transport.limits().timeout() : left, this::checkDeadline);
      return;
    }
    fail(
        new PollException(
            Cause.TIMEOUT,
            "%s did not %s %s within %s."
                .formatted(
                    connection.address(),
                    received == 0 ? "answer" : "finish answering",
                    request(),
                    Durations.format(allowed))));
  }

  private PollException bad(String reason) {
    return new PollException(
        Cause.BAD_ANSWER,
        "The answer of " + connection.address() + " to " + request() + " is bad: " + reason + ".",
        unpacked.getAsLong() > COSTLY_BYTES);
  }

  /** Without the query, which is long and may hold names that the target chose. */
  private String request() {
    return "GET " + AdminPaths.page(path);
  }

  private void fail(PollException error) {
    if (end()) {
      connection.drop();
      PollException explained = connection.explain(error);
      giveUp();
      parsed =
          parsed.thenRunAsync(() -> result.completeExceptionally(explained), transport.workers());
    }
  }

  /** False if the exchange had already ended. */
  private boolean end() {
    boolean first = !over;
    over = true;
    transport.cancel(timer);
    return first;
  }
}
