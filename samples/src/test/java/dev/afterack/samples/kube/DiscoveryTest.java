package dev.afterack.samples.kube;

import static dev.afterack.samples.kube.KubeBed.awaitPods;
import static dev.afterack.samples.kube.KubeBed.awaitPolls;
import static dev.afterack.samples.kube.KubeBed.awaitText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.TextFiles;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.Relay;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private static final String SOURCES = "/api/v1/sources?kind=kubernetes";
  private static final String TRAFFIC = "/gates/traffic";
  private final KubeBed kube = new KubeBed();

  @AfterEach
  void close() {
    kube.close();
  }

  @Test
  void followsChurnWithoutAnAlarm() {
    kube.allow(KubeBed.WATCH);
    Envoy first = kube.envoy("first");
    Envoy second = kube.envoy("second");
    TestPod one = kube.pod("one", first).label("track", "stable").start();
    TestPod two = kube.pod("two", second).create();
    kube.pod("stranger", second).label("app", "other").start();
    var api =
        new AfterackApi(
            kube.serve("selector: app=edge", "--csds", kube.bed.controlPlane().address().toString())
                .uri());
    awaitPods(api, "=ok", "one=ok");
    assertThat(api.get("/api/v1/proxies/first").body())
        .contains("\"track\":\"stable\"", "\"namespace\":\"" + kube.namespace.name());

    two.run();
    awaitPods(api, "one=ok", "two=ok");
    one.terminate();
    awaitPods(api, "two=ok");
    first.stop();
    awaitPolls(api, "second", 3);
    assertThat(api.get(TRAFFIC).status()).isEqualTo(200);
    assertThat(api.items("/api/v1/alerts")).isEmpty();
    two.status("{\"phase\": \"Succeeded\"}");
    awaitPods(api);

    assertThat(api.get("/api/v1/history").body())
        .contains("first")
        .doesNotContain("proxy-unreachable", "control-plane-disconnected");
    assertThat(api.items("/api/v1/alerts")).isEmpty();
    assertThat(api.items(SOURCES).get(0).path("ok").asBoolean()).isTrue();
  }

  @Test
  void aReusedAddressAndNameAreANewProxy() {
    kube.allow(KubeBed.WATCH);
    Envoy envoy = kube.envoy("edge");
    TestPod old = kube.pod("edge-0", envoy).start();
    var api = new AfterackApi(kube.serve("selector: app=edge").uri());
    awaitPods(api, "edge-0=ok");
    assertThat(api.get("/gates/readiness").status()).isEqualTo(200);

    old.delete();
    envoy.stop();
    kube.pod("edge-0", envoy).start();
    awaitPods(api, "edge-0=unknown");
    Await.until("the old proxy to leave", () -> api.get("/api/v1/proxies/edge").status() == 404);
    assertThat(api.get("/gates/readiness").status()).isEqualTo(503);
  }

  @Test
  void outlivesAnOutageAndAnExpiredWatch() {
    kube.allow(KubeBed.WATCH);
    Envoy envoy = kube.envoy("edge");
    TestPod one = kube.pod("one", envoy).start();
    var api = new AfterackApi(kube.serve("selector: app=edge").uri());
    awaitText(api, TRAFFIC, "\"pass\":true");

    kube.cluster.stop();
    try {
      awaitText(api, SOURCES, "The Kubernetes API server at");
      awaitPolls(api, "edge", 1);
      assertThat(api.get(TRAFFIC).body()).contains("\"status\":\"unknown\"", "list of pods");
      assertThat(api.get(TRAFFIC + "?proxy=edge").status()).isEqualTo(200);
    } finally {
      // Without its cache, what the API server can resume from is up to etcd.
      kube.cluster.start("--watch-cache-sizes=pods#0");
    }
    awaitText(api, TRAFFIC, "\"pass\":true");

    String lists = listsServed();
    kube.cluster.namespace("elsewhere");
    kube.cluster.compact();
    Await.until("the expired watch to cause a new list", () -> !listsServed().equals(lists));
    one.delete();
    kube.pod("two", envoy).start();
    awaitPods(api, "two=ok");
    awaitText(api, TRAFFIC, "\"pass\":true");
  }

  @Test
  void aWatchThatFallsSilentIsOutOfDate() {
    kube.allow(KubeBed.WATCH);
    kube.pod("one", kube.envoy("edge")).start();
    Address server = kube.cluster.address();
    Relay relay =
        kube.bed.own(new Relay(new Address(server.host(), kube.bed.freeAddress().port()), server));
    Path kubeconfig = kube.namespace.kubeconfig(KubeBed.ACCOUNT);
    kube.bed.write(
        kubeconfig,
        TextFiles.read(kubeconfig).replace(server.toString(), relay.address().toString()));
    var api = new AfterackApi(kube.serve(kubeconfig, "selector: app=edge").uri());
    awaitText(api, TRAFFIC, "\"pass\":true");

    relay.freeze();
    awaitText(api, SOURCES, "has stopped answering");
    awaitText(api, "/api/v1/alerts", "source-failing");
    assertThat(api.get(TRAFFIC).body()).contains("list of pods");
  }

  @Test
  void commandsSayWhatIsLackingAndThenWork() {
    String flags = " --kube envoy -l app=edge";
    assertCannotTell(
        "check" + flags,
        "RBAC must allow Afterack to list pods in namespace " + kube.namespace.name());
    kube.allow("[{apiGroups: [''], resources: [pods], verbs: [list]}]");
    assertCannotTell("check" + flags, "to watch pods");
    kube.allow(KubeBed.WATCH);
    assertCannotTell("check -A" + flags, "list pods in all namespaces");
    assertCannotTell(
        "check" + flags,
        "No running pod in namespace " + kube.namespace.name() + " matches app=edge.");
    assertCannotTell("check --kube envoy -l app=(", "answered 400");

    kube.pod("one", kube.envoy("edge")).start();
    assertCannotTell(
        "check -n default," + kube.namespace.name() + flags, "list pods in namespace default");
    for (String command :
        List.of(
            "check",
            "wait traffic --timeout 1m",
            "snapshot -o " + kube.bed.directory().resolve("saved"))) {
      KubeBed.Run run = kube.run(command + flags);
      assertThat(run.code()).as(run.output()).isZero();
    }
  }

  @Test
  void findsAGrpcApplicationByItsAnnotation() {
    kube.allow(KubeBed.WATCH);
    GrpcApp app = kube.bed.grpcApp("checkout");
    app.serve("shop", app.server("v1"));
    Await.until("a call", () -> app.call("shop").isFrom("v1"));
    AdminAddress csds = AdminAddress.parse(app.target());
    kube.namespace
        .pod("checkout-0", new Address(csds.host(), csds.port()))
        .grpc()
        .container("app")
        .start();

    // It has neither the container nor the right to port-forward that Envoy's pods would need.
    var api = new AfterackApi(kube.serve("container: envoy, via: port-forward").uri());

    awaitPods(api, "checkout-0=ok");
    assertThat(api.proxies().get(0).field("grpcLibrary").asText()).startsWith("gRPC Java 1.");
  }

  private void assertCannotTell(String line, String why) {
    KubeBed.Run run = kube.run(line);
    assertThat(run.output().replaceAll("\\s+", " ")).contains(why);
    assertThat(run.code()).isEqualTo(3);
  }

  private String listsServed() {
    return kube.cluster
        .send("GET", "/metrics", "text/plain", "")
        .lines()
        .filter(
            line ->
                line.matches(
                    "apiserver_request_total.*resource=\"pods\",scope=\"namespace\".*verb=\"LIST\".*"))
        .collect(Collectors.joining());
  }
}
