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
      new Limits(Duration.ofSeconds(10), 256L << 20, Runtime.getRuntime().maxMemory() / 2);
  static final int BYTES_PER_EXTRA_SECOND = 256 << 10;

  void checkSize(long bytesSoFar) {
    if (bytesSoFar > maxBytes) {
      throw new MalformedAnswerException("it is larger than " + (maxBytes >> 20) + " MiB");
    }
  }

  Duration allowedFor(long bytesSoFar) {
    return timeout.plusMillis(bytesSoFar * 1000 / BYTES_PER_EXTRA_SECOND);
  }
}
