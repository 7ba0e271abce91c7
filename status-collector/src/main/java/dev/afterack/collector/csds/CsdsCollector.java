package dev.afterack.collector.csds;

import dev.afterack.collector.content.Contents;
import dev.afterack.model.evidence.Feed;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Polls control planes through CSDS. */
public final class CsdsCollector implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  record Timing(Duration interval, Duration timeout) {}

  private final Contents contents;
  private final Timing timing;
  private final Replicas.Resolver resolver;
  private final List<CsdsWatch> watches = new ArrayList<>();
  private boolean closed;

  public CsdsCollector(Contents contents, Duration interval) {
    this(contents, new Timing(interval, TIMEOUT), InetAddress::getAllByName);
  }

  CsdsCollector(Contents contents, Timing timing, Replicas.Resolver resolver) {
    this.contents = contents;
    this.timing = timing;
    this.resolver = resolver;
  }

  /**
   * Polls at once, and then every interval.
   *
   * @param listener called after every poll, on the watch's own thread; after a failure it gets the
   *     last good snapshot beside the cause
   */
  public synchronized CsdsWatch watch(CsdsSource source, Consumer<Feed<CsdsSnapshot>> listener) {
    if (closed) {
      throw new IllegalStateException("the collector is closed");
    }
    CsdsWatch watch =
        new CsdsWatch(
            source.name(), new Replicas(source, contents, timing, resolver), timing, listener);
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
