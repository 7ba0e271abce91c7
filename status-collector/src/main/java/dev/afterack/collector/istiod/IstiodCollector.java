package dev.afterack.collector.istiod;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.Feed;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** Polls istiod replicas. Each lists only the proxies that are connected to it. */
public final class IstiodCollector implements AutoCloseable {
  private final Vertx vertx;
  private final HttpClientAgent client;
  private final DumpReader dumps;
  private final Duration interval;
  private final IntSupplier readers;
  private final List<IstiodWatch> watches = new ArrayList<>();

  /** The {@code readers} are all the processes, this one too, that share each replica's budget. */
  public IstiodCollector(Vertx vertx, Contents contents, Duration interval, IntSupplier readers) {
    this.readers = readers;
    this.vertx = vertx;
    this.client = vertx.createHttpClient(new HttpClientOptions().setDecompressionSupported(true));
    this.dumps = new DumpReader(contents);
    this.interval = interval;
  }

  /**
   * Polls at once, and then every interval. Both callbacks run on the watch's own thread, and know
   * a proxy by its {@link ProxyNames name}.
   *
   * @param listener after a failure it gets the last good snapshot beside the cause
   */
  public synchronized IstiodWatch watch(
      AdminAddress address,
      IstiodAccess access,
      Function<String, Interest> interests,
      Consumer<Feed<CsdsSnapshot>> listener) {
    DebugPages pages = new HttpPages(vertx, client, address, access.token());
    IstiodWatch watch =
        new IstiodWatch(
            address, pages, dumps, interval, access.dumpEvery(), readers, interests, listener);
    watches.removeIf(IstiodWatch::isClosed);
    watches.add(watch);
    watch.start();
    return watch;
  }

  /** Closes every watch. */
  @Override
  public synchronized void close() {
    watches.forEach(IstiodWatch::close);
    watches.clear();
    client.close();
  }
}
