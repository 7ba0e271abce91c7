package dev.afterack.collector.admin;

import dev.afterack.collector.wire.MalformedAnswerException;
import java.time.Duration;

/**
 * What requests may take.
 *
 * @param timeout for the whole answer, plus a second for each {@link #BYTES_PER_EXTRA_SECOND} that
 *     has arrived: a large answer gets its time, and a trickle does not
 * @param maxBytes of the body, after gunzip
 * @param heapBytes for all the answers that are being read
 */
record Limits(Duration timeout, long maxBytes, long heapBytes) {
  static final Limits DEFAULT =
      new Limits(Duration.ofSeconds(10), 256L << 20, shareOf(Runtime.getRuntime().maxMemory()));
  static final int BYTES_PER_EXTRA_SECOND = 256 << 10;

  /** Half of what is left once Afterack has what it needs for itself. */
  private static long shareOf(long heap) {
    return Math.max(heap / 4, (heap - (32L << 20)) / 2);
  }

  void checkSize(long bytesSoFar) {
    if (bytesSoFar > maxBytes) {
      throw new MalformedAnswerException("it is larger than " + (maxBytes >> 20) + " MiB");
    }
  }

  Duration allowedFor(long bytesSoFar) {
    return timeout.plusMillis(bytesSoFar * 1000 / BYTES_PER_EXTRA_SECOND);
  }
}
