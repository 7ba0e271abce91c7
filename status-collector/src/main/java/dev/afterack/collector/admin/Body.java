package dev.afterack.collector.admin;

import dev.afterack.collector.wire.AnswerParser;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Gives an answer's bytes to its parser, unpacked and a share at a time. For one worker at once.
 */
final class Body {
  private static final int SHARE_BYTES = 192 << 10;
  private static final ThreadLocal<byte[]> SCRATCH =
      ThreadLocal.withInitial(() -> new byte[16 << 10]);

  private final AnswerParser<?> parser;
  private final Limits limits;
  private final @Nullable Gunzip gunzip;
  private final Deque<Buffer> chunks = new ArrayDeque<>();
  private int offset;
  private final AtomicLong size = new AtomicLong();

  /** {@code encoding} is the answer's {@code Content-Encoding}. */
  Body(AnswerParser<?> parser, @Nullable String encoding, Limits limits) {
    this.parser = parser;
    this.limits = limits;
    this.gunzip = Gunzip.NAME.equalsIgnoreCase(encoding) ? new Gunzip(this::pass) : null;
  }

  void add(List<Buffer> more) {
    chunks.addAll(more);
  }

  /** Returns whether any is left. */
  boolean feedShare() {
    byte[] scratch = SCRATCH.get();
    int most = gunzip == null ? scratch.length : Gunzip.MAX_INPUT_BYTES;
    long end = size() + SHARE_BYTES;
    while (!chunks.isEmpty() && size() < end) {
      Buffer chunk = chunks.element();
      int length = Math.min(most, chunk.length() - offset);
      chunk.getBytes(offset, offset + length, scratch, 0);
      offset += length;
      if (offset == chunk.length()) {
        chunks.remove();
        offset = 0;
      }
      if (gunzip == null) {
        pass(scratch, 0, length);
      } else {
        gunzip.feed(scratch, length);
      }
    }
    return !chunks.isEmpty();
  }

  void finish() {
    if (gunzip != null) {
      gunzip.finish();
    }
  }

  /** Unpacked, so far. Any thread may ask. */
  long size() {
    return size.get();
  }

  private void pass(byte[] bytes, int from, int length) {
    limits.checkSize(size.addAndGet(length));
    parser.feed(bytes, from, length);
  }
}
