package dev.afterack.samples.gates;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Preconditions;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.gates.Gates.Decision;
import dev.afterack.samples.gates.Gates.Query;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** One Envoy that serves the usual shop and drains for ten minutes, and the gates that watch it. */
final class Edge implements AutoCloseable {
  static final Duration DRAIN_TIME = Duration.ofMinutes(10);

  final TestBed bed;
  final Envoy envoy;
  final Backend app;
  private final List<Gates> watchers = new ArrayList<>();

  Edge(Protocol protocol) {
    RealParts.needEnvoy();
    bed = new TestBed(protocol);
    app = bed.backend("app");
    envoy =
        bed.envoy("edge")
            .flag("--drain-time-s", Long.toString(DRAIN_TIME.toSeconds()))
            .flag("--parent-shutdown-time-s", "900");
    Story.serveShop(envoy, app);
  }

  /** Starts Envoy with these resources too, and an Afterack on each kind of source. */
  void start(Resource... resources) {
    envoy.xds().push(resources);
    envoy.start();
    Stream.of(Sources.values()).forEach(sources -> watchers.add(new Gates(bed, sources)));
  }

  HttpListener web() {
    return envoy.listener("web", "routes");
  }

  Push push(Resource... resources) {
    return envoy.xds().push(resources);
  }

  /** Pushes a new version of something five times a second, to the end of the test. */
  void keepPushing(IntFunction<Resource> version) {
    AtomicInteger number = new AtomicInteger();
    var churn = Executors.newSingleThreadScheduledExecutor();
    var churning =
        churn.scheduleWithFixedDelay(
            () -> push(version.apply(number.incrementAndGet())), 0, 200, TimeUnit.MILLISECONDS);
    bed.<AutoCloseable>own(
        () -> {
          boolean lasted = !churning.isDone();
          churn.shutdownNow();
          Preconditions.checkState(lasted, "the churn ended early");
        });
  }

  Reply get(String path) {
    return envoy.client("web").get(path);
  }

  /** A keep-alive connection that Envoy has answered on. */
  Connection connect() {
    Connection connection = bed.own(envoy.client("web").connect());
    assertThat(connection.get("/").status()).isEqualTo(200);
    return connection;
  }

  /** An Afterack that has seen nothing of what went before. */
  Gates latecomer(String... flags) {
    return new Gates(bed, Sources.ADMIN_ONLY, flags);
  }

  Gates watcher(Sources sources) {
    return watchers.stream().filter(gates -> gates.sources() == sources).findFirst().orElseThrow();
  }

  List<Decision> passes(Query query) {
    return onEach(gates -> gates.passes(query));
  }

  List<Decision> staysShut(Query query) {
    return onEach(gates -> gates.staysShut(query));
  }

  private List<Decision> onEach(Function<Gates, Decision> ask) {
    List<CompletableFuture<Decision>> asked =
        watchers.stream()
            .map(
                gates ->
                    CompletableFuture.supplyAsync(
                        () -> ask.apply(gates), work -> new Thread(work).start()))
            .toList();
    return asked.stream().map(CompletableFuture::join).toList();
  }

  @Override
  public void close() {
    bed.close();
  }
}
