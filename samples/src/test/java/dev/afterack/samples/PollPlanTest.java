package dev.afterack.samples;

import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SCOPED_ROUTE;
import static dev.afterack.model.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.extension;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.admin.AdminCollector;
import dev.afterack.collector.admin.AdminWatch;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure.Cause;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Xds;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the poll plan to a real Envoy: a watch must always know what a first poll would find. */
class PollPlanTest {
  /** Enough to be read by name, and too many to be read on every poll. */
  private static final int CLUSTERS = 200;

  private static final String LUA = "envoy.extensions.filters.http.lua.v3.Lua";
  private static final Certificate AUTHORITY = Certificate.authority("test");

  enum Setup {
    ALL_STATS,
    MESH_MATCHER,
    NO_STATS,
    NO_QUERIES
  }

  private Vertx vertx;
  private AdminCollector collector;
  private TestBed bed;
  private Envoy envoy;
  private Xds xds;
  private Address backend;
  private Watcher watcher;

  @BeforeEach
  void prepare() {
    RealParts.needEnvoy();
    vertx = Vertx.vertx();
    // So long that every poll is one that the test asked for, and no slow timer can help.
    collector = new AdminCollector(vertx, new Contents(), Duration.ofDays(10_000), "");
    bed = new TestBed(Protocol.DELTA);
    backend = bed.backend("app").address();
    envoy = bed.envoy("edge").flag("--file-flush-interval-msec", "20");
    envoy
        .bootstrap()
        .amend(
            """
            admin:
              access_log:
              - name: file
                typed_config:
                  "@type": type.googleapis.com/envoy.extensions.access_loggers.file.v3.FileAccessLog
                  path: %s
                  log_format: {text_format_source: {inline_string: "%%REQ(:PATH)%%\\n"}}
            """
                .formatted(adminLog()));
    xds = envoy.xds();
    xds.push(envoy.listener("web", "routes"), routesTo("routes", "c0"));
    addClusters(1);
  }

  @AfterEach
  void closeAll() {
    if (bed != null) {
      collector.close();
      vertx.close().await();
      bed.close();
    }
  }

  @ParameterizedTest
  @EnumSource(Setup.class)
  void eachKindOfChangeIsSeenAtTheNextPoll(Setup setup) {
    switch (setup) {
      case ALL_STATS -> {}
      case MESH_MATCHER ->
          envoy
              .bootstrap()
              .statsMatcher(
                  "inclusion_list: {patterns: [{prefix: cluster_manager},"
                      + " {prefix: listener_manager}, {prefix: server}, {prefix: cluster.xds}]}");
      case NO_STATS -> envoy.bootstrap().statsMatcher("reject_all: true");
      case NO_QUERIES ->
          envoy
              .bootstrap()
              .allowPaths(
                  "[{exact: /ready}, {exact: /config_dump}, {exact: '/config_dump?include_eds'},"
                      + " {exact: /stats}, {exact: /clusters}, {exact: /certs},"
                      + " {exact: /server_info}, {exact: /init_dump}]");
    }
    addClusters(setup == Setup.NO_QUERIES ? 10 : CLUSTERS);
    start();

    xds.push(endpoints("c1", bed.freeAddress())).acked();
    assertSeen("endpoints");
    xds.push(cluster("c2").with("connect_timeout: 3s")).acked();
    assertSeen("a changed cluster");
    xds.remove(ResourceType.CLUSTER, "c3").push(cluster("c3|new"), endpoints("c3|new")).acked();
    assertSeen("one cluster in place of another");
    xds.push(routesTo("routes", "c4")).acked();
    assertSeen("a route table");

    HttpListener tls =
        envoy.listener("tls", "more").withTls("cert").withDiscoveredFilter("script", LUA);
    xds.push(tls, routesTo("more", "c0"), secret("cert", AUTHORITY.issue("a.test")), script(1));
    awaitDump("script_1");
    assertSeen("a listener and all that it brings");
    xds.push(secret("cert", AUTHORITY.issue("a.test"))).acked();
    assertSeen("a secret");
    xds.push(script(2)).acked();
    assertSeen("an extension config");
    xds.push(secret("cert", AUTHORITY.issue("a.test").withKeyOf(AUTHORITY))).nacked();
    assertSeen("a refused secret");

    xds.withhold(ResourceType.ROUTE, "late");
    xds.push(
        envoy
            .listener("slow", "late")
            .withManager("rds: {config_source: {initial_fetch_timeout: 0s}}"),
        routesTo("late", "c0"));
    awaitDump("warming_state");
    assertThat(assertSeen("a warming listener").initTargets().toString()).contains("late");
    xds.release(ResourceType.ROUTE).acked();
    assertThat(assertSeen("the end of warming").initTargets()).isEmpty();

    xds.remove(ResourceType.LISTENER, "tls").push().acked();
    assertSeen("a removed listener");
    Await.until("the drain", () -> !envoy.admin().get("/config_dump").body().contains("script_2"));
    AdminEvidence drained = assertUpToDate("the end of draining");
    assertThat(drained.dumps().get(SECRET)).isEmpty();
    assertThat(drained.tlsContexts()).isEmpty();

    xds.push(envoy.listener("bad", "routes").withFilter("{name: no.such.filter}")).nacked();
    assertThat(assertSeen("a refused listener").listenerErrors()).hasSize(1);
    assertThat(watcher.latest.gaps()).allMatch(gap -> gap.evidence().equals("update counters"));
  }

  @Test
  void aQuietPollFetchesNoDumpAndAChangeOnlyWhatChanged() {
    addClusters(CLUSTERS);
    start();
    AdminEvidence before = watcher.poll();

    assertThat(requestsOfNextPoll())
        .extracting(path -> path.replaceAll("[?&]filter=.*|,bootstrap.*", ""))
        .containsExactly(
            "/ready",
            "/stats?usedonly",
            "/stats?usedonly",
            "/certs",
            "/config_dump?mask=last_updated");
    assertThat(watcher.latest.dumps()).isSameAs(before.dumps());
    assertThat(watcher.latest.stats()).isSameAs(before.stats());
    assertThat(watcher.latest.hosts()).isSameAs(before.hosts());

    xds.pushAs("<\"v&2'>", cluster("c7").with("connect_timeout: 3s")).acked();
    assertThat(requestsOfNextPoll())
        .filteredOn(path -> path.matches(".*(static_clusters|include_eds|^/clusters).*"))
        .isNotEmpty()
        .allMatch(path -> path.contains("c7"));
    assertThat(watcher.latest.stats().text("cluster_manager.cds.version_text"))
        .isEqualTo("<\"v&2'>");
  }

  @Test
  void anEndpointChangeReadsNothingOfOtherClustersAgain() {
    addClusters(CLUSTERS);
    start();
    AdminEvidence before = watcher.poll();

    xds.pushAs("moved", endpoints("c7", bed.freeAddress())).acked();

    assertThat(requestsOfNextPoll())
        .filteredOn(path -> !path.matches("/ready|/certs|.*&type=(Gauges|Counters)|.*bootstrap.*"))
        .hasSize(4)
        .allMatch(path -> path.contains("c7"));
    assertThat(watcher.latest.unsettled()).isEmpty();
    assertThat(watcher.latest.stats().text("cluster.c7.version_text")).isEqualTo("moved");

    assertThat(watcher.latest.hosts().get("c8")).isSameAs(before.hosts().get("c8"));
    assertThat(config(watcher.latest)).isEqualTo(config(firstPoll()));
  }

  @Test
  void longNamesThatDifferInLittleShareARequest() {
    List<String> names =
        IntStream.range(0, 12)
            .mapToObj(i -> "outbound|8080||shop-" + i + ".prod.svc.cluster.local")
            .toList();
    names.forEach(name -> xds.put(cluster(name), endpoints(name, backend)));
    addClusters(CLUSTERS);
    start();
    watcher.poll();

    names.forEach(name -> xds.put(endpoints(name, bed.freeAddress())));
    xds.push().acked();

    assertThat(requestsOfNextPoll())
        .filteredOn(path -> path.contains("include_eds"))
        .singleElement()
        .matches(path -> path.contains("name_regex"));
    assertThat(config(watcher.latest)).isEqualTo(config(firstPoll()));
  }

  @Test
  void theSlowTimerReadsTheHostsOfClustersInUseAlone() {
    collector.close();
    collector = new AdminCollector(vertx, new Contents(), Duration.ofMillis(100), "");
    addClusters(CLUSTERS);
    start();
    int from = markLog().size();

    assertThat(envoy.client("web").get("/").status()).isEqualTo(200);

    Await.until(
        "the host's counter", () -> watcher.poll().hosts().get("c0").get(0).successes() == 1);
    List<String> log = markLog();
    assertThat(log.subList(from, log.size()))
        .filteredOn(path -> path.startsWith("/clusters"))
        .isNotEmpty()
        .allMatch(path -> path.contains("filter=") && !path.contains("c7"));
  }

  @Test
  void failingConnectionsAndRotatedFilesAreSeenWithoutXdsTraffic() throws IOException {
    addClusters(CLUSTERS);
    Path files = Files.createDirectory(bed.directory().resolve("files"));
    Path pem = files.resolve("pair.pem");
    rotate(pem, AUTHORITY.issue("a.test"));
    xds.push(
        endpoints("c0", bed.freeAddress()),
        envoy.listener("tls", "routes").withTls("cert"),
        Resource.of(
            ResourceType.SECRET,
            """
            name: cert
            tls_certificate: {certificate_chain: {filename: %s}, private_key: {filename: %s}}
            """
                .formatted(pem, pem)));
    start();

    assertThat(envoy.client("web").get("/").status()).isEqualTo(503);
    assertThat(assertSeen("a dead host").hosts().get("c0").get(0).connectFailures()).isEqualTo(1);

    Certificate next = AUTHORITY.issue("a.test");
    rotate(pem, next);
    Await.until("the rotation", () -> envoy.admin().get("/certs").body().contains(next.serial()));
    assertSeen("rotated files");
  }

  @Test
  void eachRouteScopeIsAnEntry() {
    xds.push(
        envoy
            .listener("web", "routes")
            .withManager(
                """
                rds: null
                scoped_routes:
                  name: scopes
                  scope_key_builder: {fragments: [{header_value_extractor: {name: x, index: 0}}]}
                  rds_config_source: %s
                  scoped_rds: {scoped_rds_config_source: %s}
                """
                    .formatted(Resources.ADS, Resources.ADS)),
        scope("a", "routes"));
    start();

    xds.push(scope("b", "more"), routesTo("more", "c0"));
    awaitDump("\"name\": \"more\"");
    AdminEvidence evidence = assertSeen("a scope");
    assertThat(evidence.dumps().get(SCOPED_ROUTE))
        .extracting(Dumped::name)
        .containsExactly("a", "b");
    assertThat(evidence.dumps().get(ROUTE)).extracting(Dumped::name).contains("more");
  }

  @Test
  void aControlPlaneThatKeepsResendingARefusedListenerLeavesNothingUnsettled() {
    start();
    xds.resendRejected(true);
    xds.push(envoy.listener("bad", "routes").withFilter("{name: no.such.filter}")).nacked();

    for (int i = 0; i < 3; i++) {
      assertThat(watcher.poll().unsettled()).isEmpty();
      assertThat(watcher.latest.listenerErrors()).hasSize(1);
    }
  }

  @Test
  void restartsAreFollowedOverAUnixSocket() {
    envoy.adminOnUnixSocket();
    start();
    Instant first = watcher.latest.process().startedAt();

    envoy.stop();
    assertThat(watcher.next().failure().cause()).isEqualTo(Cause.REFUSED);
    envoy.start();
    assertThat(assertSeen("a restart").process().startedAt()).isAfter(first);
  }

  @Test
  void aHotRestartIsFollowedToTheNewProcess() {
    envoy.hotRestartable().flag("--parent-shutdown-time-s", "600");
    start();

    envoy.hotRestart();
    Await.until("the new process", () -> watcher.poll().process().restartEpoch() == 1);
    assertThat(watcher.latest.state()).isEqualTo(ServerState.LIVE);
  }

  private void addClusters(int count) {
    for (int i = 0; i < count; i++) {
      xds.put(cluster("c" + i), endpoints("c" + i, backend));
    }
    xds.push();
  }

  private static Resource script(int version) {
    return extension(
        "{name: script, typed_config: {'@type': type.googleapis.com/%s, stat_prefix: script_%d}}"
            .formatted(LUA, version));
  }

  private static Resource scope(String name, String table) {
    return Resource.of(
        ResourceType.SCOPED_ROUTE,
        "{name: %s, route_configuration_name: %s, key: {fragments: [{string_key: %s}]}}"
            .formatted(name, table, name));
  }

  private void rotate(Path pem, Certificate certificate) throws IOException {
    Path staged = bed.directory().resolve("staged.pem");
    Files.writeString(staged, certificate.pem() + certificate.keyPem());
    Files.move(staged, pem, StandardCopyOption.ATOMIC_MOVE);
  }

  private void start() {
    envoy.start();
    watcher = new Watcher();
  }

  private void awaitDump(String text) {
    Await.until(text, () -> envoy.admin().get("/config_dump").body().contains(text));
  }

  private AdminEvidence assertSeen(String change) {
    AdminEvidence before = watcher.latest;
    AdminEvidence after = assertUpToDate(change);
    assertThat(config(after).equals(config(before))).as(change + " changes nothing").isFalse();
    return after;
  }

  /** Compares one poll with first polls on both sides of it, unless Envoy moved between those. */
  private AdminEvidence assertUpToDate(String change) {
    return Await.value(
        () -> "Envoy to rest after " + change,
        () -> {
          Map<String, Object> expected = config(firstPoll());
          Map<String, Object> polled = config(watcher.poll());
          if (!polled.equals(expected) && !expected.equals(config(firstPoll()))) {
            return Optional.empty();
          }
          assertThat(expected.keySet())
              .as("parts that missed " + change)
              .allMatch(part -> Objects.equals(polled.get(part), expected.get(part)));
          return Optional.of(watcher.latest);
        });
  }

  private static Map<String, Object> config(AdminEvidence evidence) {
    Map<String, Object> parts = new HashMap<>();
    evidence.dumps().forEach((type, entries) -> parts.put(type.word(), entries));
    parts.put("process", evidence.process());
    parts.put("errors", evidence.listenerErrors());
    parts.put("hosts", evidence.hosts());
    parts.put("certs", evidence.tlsContexts());
    parts.put("init", evidence.initTargets());
    parts.put("versions", evidence.stats().texts());
    return parts;
  }

  private AdminEvidence firstPoll() {
    Watcher fresh = new Watcher();
    fresh.watch.close();
    return fresh.latest;
  }

  private Path adminLog() {
    return bed.directory().resolve("admin.log");
  }

  private List<String> requestsOfNextPoll() {
    int from = markLog().size();
    watcher.poll();
    List<String> log = markLog();
    return log.subList(from, log.size() - 1);
  }

  /** The admin API's access log, up to and including a request that is made now. */
  private List<String> markLog() {
    String mark = "/ready?mark=" + System.nanoTime();
    envoy.admin().get(mark);
    return Await.value(
        () -> "the admin API's access log",
        () -> {
          try {
            return Optional.of(Files.readAllLines(adminLog())).filter(log -> log.contains(mark));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private final class Watcher {
    private final BlockingQueue<Feed<AdminEvidence>> feeds = new LinkedBlockingQueue<>();
    private final AdminWatch watch =
        collector.watch(AdminAddress.parse(envoy.admin().target()), feeds::add);
    private AdminEvidence latest = evidence(take());

    AdminEvidence poll() {
      latest = evidence(next());
      return latest;
    }

    Feed<AdminEvidence> next() {
      watch.pollSoon();
      return take();
    }

    private Feed<AdminEvidence> take() {
      return Await.value(() -> "a poll", () -> Optional.ofNullable(feeds.poll()));
    }

    private static AdminEvidence evidence(Feed<AdminEvidence> feed) {
      assertThat(feed.failure()).isNull();
      return feed.latest();
    }
  }
}
