package dev.afterack.collector.grpc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Polls any number of gRPC applications, on two threads. */
public final class GrpcCollector implements AutoCloseable {

  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(
          2,
          new ThreadFactoryBuilder().setNameFormat("afterack-grpc-%d").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());
  private final Set<GrpcWatch> watches = ConcurrentHashMap.newKeySet();
  private final Contents contents;
  private final Duration interval;

  public GrpcCollector(Contents contents, Duration interval) {
    this.contents = contents;
    this.interval = interval;
    threads.setRemoveOnCancelPolicy(true);
  }

  /**
   * Polls at once, and then every interval. The listener is called after every poll.
   *
   * @param credentials is asked before each poll, since a reload may change them
   */
  public GrpcWatch watch(
      AdminAddress address,
      Supplier<Credentials> credentials,
      Consumer<Feed<AdminEvidence>> listener) {
    GrpcWatch watch =
        new GrpcWatch(
            address,
            new GrpcLink(address, credentials),
            new GrpcAnswers(contents),
            threads,
            interval,
            listener,
            watches::remove);
    watches.add(watch);
    watch.pollSoon();
    return watch;
  }

  @Override
  public void close() {
    watches.forEach(GrpcWatch::close);
    threads.shutdownNow();
  }
}
