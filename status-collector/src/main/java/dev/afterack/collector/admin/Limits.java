package dev.afterack.collector.admin;

import java.time.Duration;

/**
 * What one request may take.
 *
 * @param timeout for the whole answer, plus a second for each {@link #BYTES_PER_EXTRA_SECOND} that
 *     has arrived: a large answer gets its time, and a trickle does not
 * @param maxBytes of the body, after gunzip
 */
record Limits(Duration timeout, long maxBytes) {
  static final Limits DEFAULT = new Limits(Duration.ofSeconds(10), 256L << 20);
  static final int BYTES_PER_EXTRA_SECOND = 256 << 10;

  Duration allowedFor(long bytesSoFar) {
    return timeout.plusMillis(bytesSoFar * 1000 / BYTES_PER_EXTRA_SECOND);
  }
}
