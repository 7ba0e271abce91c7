package dev.afterack.samples.metrics;

import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Prometheus;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Yaml;
import dev.afterack.server.AfterackServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Three real Envoys, an Afterack in each label mode, and a Prometheus with a job for each. */
final class WatchedFleet {
  static final String BY_PROXY = "by-proxy";
  static final String TOTALS = "totals";
  static final List<String> JOBS = List.of(BY_PROXY, TOTALS);
  static final String AWKWARD = "a\"b\\c\nd 商店";
  static final int ABSENT_CLUSTERS = 22;

  final Envoy edge;
  final Envoy awkward;
  final Envoy spare;
  final Prometheus prometheus;

  private final TestBed bed;
  private final Backend app;
  private final Certificate authority = Certificate.authority("Shop CA");
  private final Map<String, AfterackServer> servers = new HashMap<>();

  WatchedFleet(TestBed bed) {
    this.bed = bed;
    app = bed.backend("app");
    edge = startEnvoy("edge", Duration.ofDays(90));
    awkward = startEnvoy(AWKWARD, Duration.ofDays(30));
    spare = startEnvoy("spare", Duration.ofDays(60));
    watch(edge, awkward, spare);
    prometheus = new Prometheus(bed);
    JOBS.forEach(job -> prometheus.scrape(job, startAfterack(job).uri()));
    prometheus.start();
  }

  String instance(String job) {
    return Objects.requireNonNull(servers.get(job)).uri().getAuthority();
  }

  Path watch(Envoy... envoys) {
    List<String> targets =
        Stream.of(envoys).map(envoy -> Yaml.quote(envoy.admin().target())).toList();
    return bed.write(Path.of("targets.yaml"), "[{targets: " + targets + "}]");
  }

  /** Two proxies ACK routes to a cluster that neither has; one, to more than the metrics name. */
  void breakRoutes() {
    List<String> routes = new ArrayList<>();
    for (int i = 1; i < ABSENT_CLUSTERS; i++) {
      routes.add("{match: {path: /%d}, route: {cluster: gone-%02d}}".formatted(i, i));
    }
    routes.add("{match: {prefix: /}, route: {cluster: %s}}".formatted(Yaml.quote(AWKWARD)));
    edge.xds().push(Resources.routes("routes", routes.toString())).acked();
    awkward.xds().push(Resources.routesTo("routes", AWKWARD)).acked();
  }

  void healRoutes(Envoy envoy) {
    envoy.xds().push(Resources.routesTo("routes", "app")).acked();
  }

  void stopAfterack() {
    servers.values().forEach(AfterackServer::close);
  }

  private Envoy startEnvoy(String name, Duration certificateLife) {
    Envoy envoy = bed.envoy(name);
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("cert"),
            Resources.secret(
                "cert", authority.issue("shop.test", Duration.ofDays(-1), certificateLife)),
            Resources.routesTo("routes", "app"),
            Resources.cluster("app"),
            Resources.endpoints("app", app.address()));
    return envoy.start();
  }

  private AfterackServer startAfterack(String job) {
    String config =
        """
        listen: 127.0.0.1:0
        interval: 1s
        grace: 2s
        targets: targets.yaml
        csds: %s
        store: {url: "jdbc:h2:mem:%s"}
        metrics: {proxyLabel: %s}
        """
            .formatted(bed.controlPlane().address(), UUID.randomUUID(), job.equals(BY_PROXY));
    Path file = bed.write(Path.of(job + ".yaml"), config);
    AfterackServer server = bed.own(AfterackServer.start("--config=" + file));
    servers.put(job, server);
    return server;
  }
}
