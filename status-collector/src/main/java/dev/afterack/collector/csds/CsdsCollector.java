package dev.afterack.collector.csds;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.Feed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Polls control planes through CSDS, in plaintext. */
public final class CsdsCollector implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  record Timing(Duration interval, Duration timeout) {}

  private final Contents contents;
  private final Timing timing;
  private final int maxAnswerBytes;
  private final List<CsdsWatch> watches = new ArrayList<>();
  private boolean closed;

  public CsdsCollector(Contents contents, Duration interval) {
    this(contents, new Timing(interval, TIMEOUT), CsdsConnection.MAX_ANSWER_BYTES);
  }

  CsdsCollector(Contents contents, Timing timing, int maxAnswerBytes) {
    this.contents = contents;
    this.timing = timing;
    this.maxAnswerBytes = maxAnswerBytes;
  }

  /**
   * Checks the form of {@code HOST:PORT}, without any network access.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static void checkAddress(String hostPort) {
    AdminAddress unused = AdminAddress.parseHostAndPort(hostPort);
  }

  /**
   * Polls at once, and then every interval.
   *
   * @param listener called after every poll, on the watch's own thread; after a failure it gets the
   *     last good snapshot beside the cause
   * @throws IllegalArgumentException as {@link #checkAddress} does
   */
  public synchronized CsdsWatch watch(String hostPort, Consumer<Feed<CsdsSnapshot>> listener) {
    if (closed) {
      throw new IllegalStateException("the collector is closed");
    }
    AdminAddress address = AdminAddress.parseHostAndPort(hostPort);
    CsdsWatch watch =
        new CsdsWatch(
            address.toString(),
            new CsdsConnection(address, timing.timeout(), maxAnswerBytes),
            new CsdsAnswers(contents),
            timing,
            listener);
    watches.removeIf(CsdsWatch::isClosed);
    watches.add(watch);
    watch.start();
    return watch;
  }

  /** Closes every watch. */
  @Override
  public synchronized void close() {
    closed = true;
    watches.forEach(CsdsWatch::close);
    watches.clear();
  }
}
