package dev.afterack.collector.kube;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Hands a streamed body from the event loop to one reader, line by line and at its pace. */
final class Chunks {
  /** Several times the largest object that etcd stores. */
  private static final int MAX_LINE_BYTES = 16 << 20;

  private final BlockingQueue<Optional<ByteBuffer>> arrived = new LinkedBlockingQueue<>();
  private volatile @Nullable Throwable failure;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean ended;

  void add(List<ByteBuffer> buffers) {
    buffers.forEach(buffer -> arrived.add(Optional.of(buffer)));
  }

  void end(@Nullable Throwable error) {
    failure = error;
    arrived.add(Optional.empty());
  }

  /**
   * Null at the end.
   *
   * @param askForMore is run when nothing is left to read
   */
  byte @Nullable [] nextLine(Runnable askForMore, long deadlineNanos)
      throws IOException, TimeoutException, InterruptedException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (!ended) {
      while (current.hasRemaining()) {
        byte next = current.get();
        if (next == '\n') {
          return line.toByteArray();
        }
        line.write(next);
      }
      if (line.size() > MAX_LINE_BYTES) {
        throw new IOException("an event is larger than " + (MAX_LINE_BYTES >> 20) + " MiB");
      }
      if (arrived.isEmpty()) {
        askForMore.run();
      }
      Optional<ByteBuffer> chunk =
          arrived.poll(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (chunk == null) {
        throw new TimeoutException();
      }
      ended = chunk.isEmpty();
      current = chunk.orElse(current);
    }
    if (failure != null) {
      throw new IOException(failure);
    }
    return line.size() == 0 ? null : line.toByteArray();
  }
}
