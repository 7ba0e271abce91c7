package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.MoreExecutors;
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

/**
 * One GET. The event loop only moves bytes; workers parse them as they come, so a slow target holds
 * no thread. The result completes on a worker.
 */
final class Exchange<T> {
  private static final int MAX_UNPARSED_BYTES = 512 << 10;
  private static final int MAX_REFUSAL_BYTES = 512;

  /** Waking a worker costs more than it takes to parse a small chunk. */
  private static final int BATCH_BYTES = 128 << 10;

  private static final int MAX_BATCH_CHUNKS = 64;
  private static final ThreadLocal<byte[]> SCRATCH =
      ThreadLocal.withInitial(() -> new byte[64 << 10]);

  private final AdminConnection connection;
  private final Transport transport;
  private final String path;
  private final AnswerParser<T> parser;
  private final Executor inOrder;
  private final CompletableFuture<Answer<T>> result = new CompletableFuture<>();

  private final AtomicInteger unparsed = new AtomicInteger();
  private volatile boolean paused;

  // The rest belongs to the event loop.
  private final Buffer refusal = Buffer.buffer(0);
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
    this.inOrder = MoreExecutors.newSequentialExecutor(transport.workers());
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
    response.exceptionHandler(error -> fail(bad("it is cut short or garbled", false)));
    response.handler(chunk -> take(response, chunk));
    response.endHandler(
        unused -> {
          if (end()) {
            String text = refusal.toString(UTF_8);
            long size = received;
            List<Buffer> rest = batch;
            parse(
                () -> {
                  feed(rest);
                  result.complete(
                      new Answer<>(status, status == 200 ? parser.finish() : null, text, size));
                });
          }
        });
  }

  private void take(HttpClientResponse response, Buffer chunk) {
    received += chunk.length();
    if (over) {
      return;
    }
    if (received > transport.limits().maxBytes()) {
      fail(bad("it is larger than " + (transport.limits().maxBytes() >> 20) + " MiB", true));
    } else if (response.statusCode() != 200) {
      refusal.appendBuffer(
          chunk, 0, Math.min(chunk.length(), MAX_REFUSAL_BYTES - refusal.length()));
    } else {
      batch.add(chunk);
      batchBytes += chunk.length();
      if (batchBytes >= BATCH_BYTES || batch.size() >= MAX_BATCH_CHUNKS) {
        handOver(response);
      }
    }
  }

  private void handOver(HttpClientResponse response) {
    List<Buffer> chunks = batch;
    int bytes = batchBytes;
    batch = new ArrayList<>();
    batchBytes = 0;
    if (unparsed.addAndGet(bytes) > MAX_UNPARSED_BYTES && !paused) {
      paused = true;
      response.pause();
    }
    parse(
        () -> {
          feed(chunks);
          if (unparsed.addAndGet(-bytes) <= MAX_UNPARSED_BYTES / 2 && paused) {
            transport.onLoop(() -> resume(response));
          }
        });
  }

  private void feed(List<Buffer> chunks) {
    byte[] scratch = SCRATCH.get();
    for (Buffer chunk : chunks) {
      for (int start = 0; start < chunk.length(); start += scratch.length) {
        int length = Math.min(scratch.length, chunk.length() - start);
        chunk.getBytes(start, start + length, scratch, 0);
        parser.feed(scratch, 0, length);
      }
    }
  }

  private void resume(HttpClientResponse response) {
    if (paused && !over && unparsed.get() <= MAX_UNPARSED_BYTES / 2) {
      paused = false;
      response.resume();
    }
  }

  private void parse(Runnable step) {
    inOrder.execute(
        () -> {
          try {
            if (!result.isDone()) {
              step.run();
            }
          } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // Hang up before the poll goes on, which it does as soon as the result completes.
            transport.onLoop(
                () -> {
                  if (end()) {
                    connection.drop();
                  }
                });
            result.completeExceptionally(e instanceof MalformedAnswerException m ? explain(m) : e);
          }
        });
  }

  private PollException explain(MalformedAnswerException malformed) {
    if (!malformed.isForeign()) {
      return bad(String.valueOf(malformed.getMessage()), false);
    }
    return new PollException(
        Cause.NOT_ENVOY,
        "The answer of %s to %s is not Envoy's: %s. Is that Envoy's admin port?"
            .formatted(connection.address(), request(), malformed.getMessage()));
  }

  private void checkDeadline() {
    Duration allowed = transport.limits().allowedFor(received);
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

  private PollException bad(String reason, boolean overloads) {
    return new PollException(
        Cause.BAD_ANSWER,
        "The answer of " + connection.address() + " to " + request() + " is bad: " + reason + ".",
        overloads);
  }

  /** Without the query, which is long and may hold names that the target chose. */
  private String request() {
    return "GET " + AdminPaths.page(path);
  }

  private void fail(PollException error) {
    if (end()) {
      connection.drop();
      PollException explained = connection.explain(error);
      inOrder.execute(() -> result.completeExceptionally(explained));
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
