package dev.afterack.samples.dashboard;

import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import dev.afterack.server.Runtimes;
import dev.afterack.server.Version;
import dev.afterack.server.config.Auth;
import dev.afterack.server.config.ListenAddress;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.history.HistoryPage;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Past;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.StoreSettings;
import dev.afterack.server.http.Backend;
import dev.afterack.server.http.HttpFront;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The real HTTP server and store over 2,000 proxies that the real model assessed from synthetic
 * evidence. Nothing is polled. Proxies of a kind share one assessment, so it starts quickly.
 *
 * <p>{@link #GIANT} has 5,000 clusters, and lacks {@code service-4242}. Of {@code proxy-0001} to
 * {@code proxy-1999}, one in 100 each lacks {@code service-1}, has no healthy host in {@code
 * service-2}, rejected the listener {@link #HTML}, or is unreachable. Labels are {@code zone} and
 * {@code track}. Each proxy's history has its first verdict and findings.
 */
final class LargeFleet implements Backend, AutoCloseable {
  static final int PROXIES = 2_000;
  static final int CLUSTERS = 5_000;
  static final String GIANT = "giant";
  static final String HTML = "<img src=x id=injected>";

  /** What a page's worth is: compressed bytes in one answer, and elements drawn. */
  static final int MAX_ANSWER_BYTES = 50_000;

  static final int MAX_NODES = 2_500;

  private static final String REFUSED = "Connection refused";
  private static final Assessment HEALTHY = new MadeUpProxy(3).assess();
  private static final Assessment LACKING = new MadeUpProxy(3).without("service-1").assess();
  private static final Assessment UNHEALTHY = new MadeUpProxy(3).unhealthy("service-2").assess();
  private static final Assessment REJECTING =
      new MadeUpProxy(3).rejecting(HTML, "cannot bind " + HTML).assess();
  private static final Assessment UNREACHABLE = MadeUpProxy.unreachable(REFUSED);
  private static final Assessment HUGE =
      new MadeUpProxy(CLUSTERS + 1).without("service-4242").assess();

  private final FleetView view = new FleetView();
  private final Vertx vertx = Runtimes.vertx();
  private final Store store =
      Store.open(
          new StoreSettings(
              Path.of("unused"),
              "jdbc:h2:mem:" + UUID.randomUUID(),
              null,
              null,
              Duration.ofDays(1)));
  private final HttpFront front =
      HttpFront.listen(vertx, ListenAddress.parse("127.0.0.1:0"), Auth.bearer(Site.TOKEN), this);

  LargeFleet() {
    Instant at = Instant.now().minus(Duration.ofMinutes(19));
    showAll(
        at,
        index ->
            switch (index % 100) {
              case 10 -> LACKING;
              case 20 -> UNHEALTHY;
              case 30 -> REJECTING;
              case 40 -> UNREACHABLE;
              default -> index == 0 ? HUGE : HEALTHY;
            });
  }

  URI uri() {
    return URI.create("http://127.0.0.1:" + front.port() + "/");
  }

  /** A bad push: every proxy but the giant loses {@code service-1}. */
  void breakAll() {
    showAll(Instant.now(), index -> index == 0 ? HUGE : LACKING);
  }

  private void showAll(Instant at, IntFunction<Assessment> assessments) {
    CompletableFuture.allOf(
            IntStream.range(0, PROXIES)
                .mapToObj(index -> show(index, assessments.apply(index), at))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  private CompletableFuture<Void> show(int index, Assessment assessment, Instant at) {
    String id = index == 0 ? GIANT : "proxy-%04d".formatted(index);
    var labels = Map.of("zone", "zone-" + index % 3, "track", index % 7 == 0 ? "canary" : "stable");
    String error = assessment.evidenceAt() == null ? REFUSED : null;
    var source =
        new SourceStatus(
            SourceStatus.Kind.ADMIN, id + ".test:9901", id, error, assessment.evidenceAt());
    Watched before = view.find(id);
    view.put(id, new Watched(new Proxy(id, labels, assessment), source), null);

    var transitions = new ArrayList<Transition>();
    String from = before == null ? null : before.assessment().verdict().word();
    transitions.add(
        new Transition(
            at,
            Transition.Kind.VERDICT,
            ResourceKey.PROXY,
            null,
            from,
            assessment.verdict().word(),
            assessment.reason(),
            null,
            null));
    assessment
        .findings()
        .forEach(
            found ->
                transitions.add(
                    new Transition(
                        at,
                        Transition.Kind.FINDING,
                        found.resource(),
                        found.code(),
                        null,
                        found.severity().word(),
                        found.message(),
                        null,
                        null)));
    return store.record(id, id, null, transitions);
  }

  @Override
  public FleetView view() {
    return view;
  }

  @Override
  public Duration interval() {
    return MadeUpProxy.POLICY.interval();
  }

  @Override
  public String version() {
    return Version.current();
  }

  @Override
  public void pollSoon(Set<String> proxyIds) {}

  @Override
  public HistoryPage history(HistoryQuery query) {
    return store.history(query);
  }

  @Override
  public HistoryLog log() {
    return store.log();
  }

  @Override
  public Past past() {
    return store.past();
  }

  @Override
  public String metrics() {
    return "";
  }

  @Override
  public String storeTrouble() {
    return store.trouble();
  }

  @Override
  public boolean isStalled() {
    return false;
  }

  @Override
  public void close() {
    front.close();
    vertx.close().await();
    store.close();
  }
}
