package dev.afterack.samples.kube;

import static dev.afterack.samples.kube.KubeBed.awaitPods;
import static dev.afterack.samples.kube.KubeBed.awaitPolls;
import static dev.afterack.samples.kube.KubeBed.awaitText;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PortForwardTest {
  private static final String FORWARD =
      "[{apiGroups: [''], resources: [pods/portforward], verbs: [get, create]}]";
  private final KubeBed kube = new KubeBed();
  private final Kubelet kubelet = kube.cluster.kubelet();

  @AfterEach
  void close() {
    kube.close();
    Await.until("every forward to be closed", () -> kubelet.open() == 0);
  }

  @Test
  void oneForwardServesManyPollsAndItsFailuresAreClear() {
    kube.allow(KubeBed.WATCH);
    Envoy envoy = kube.envoy("edge");
    // The dump is then larger than any buffer on its way.
    envoy
        .xds()
        .push(
            IntStream.range(0, 400)
                .mapToObj(i -> Resources.staticCluster("c".repeat(2000) + i))
                .toArray(Resource[]::new));
    kube.pod("one", envoy).behindKubelet().start();
    var api = new AfterackApi(kube.serve("selector: app=edge, via: port-forward").uri());
    awaitText(
        api, "/api/v1/sources", "RBAC must allow Afterack to get and create pods/portforward");

    kube.allow(FORWARD);
    awaitPods(api, "one=ok");
    int before = kubelet.opened();
    awaitPolls(api, "edge", 3);
    // Every tenth poll connects afresh.
    assertThat(kubelet.opened() - before).isLessThanOrEqualTo(1);
    assertThat(api.get("/metrics").body())
        .containsPattern("afterack_kubernetes_bytes_total (\\d{6}|[0-9.]+E)");

    envoy.stop();
    awaitText(api, "/api/v1/sources", "Nothing listens there");
    awaitText(api, "/gates/readiness", "refuses connections");
  }

  @Test
  void aKubeletsRefusalIsToldAsItsOwn() {
    kube.allow(KubeBed.WATCH);
    kube.allow(FORWARD);
    kube.pod("one", kube.envoy("edge")).behindKubelet().start();
    kubelet.forget(kube.namespace.name(), "one");
    awaitText(
        new AfterackApi(kube.serve("selector: app=edge, via: port-forward").uri()),
        "/api/v1/sources",
        "kubelet refuses the API server: pod does not exist");
  }

  @Test
  void morePodsThanForwardsTakeTurns() {
    kube.allow(KubeBed.WATCH);
    kube.allow(FORWARD);
    Envoy envoy = kube.envoy("edge");
    List.of("a", "b", "c").forEach(name -> kube.pod(name, envoy).behindKubelet().start());
    var api =
        new AfterackApi(kube.serve("selector: app=edge, via: port-forward, maxForwards: 2").uri());
    awaitPods(api, "a=ok", "b=ok", "c=ok");
    Await.until("no more than two to be open", () -> kubelet.open() <= 2);
    int before = kubelet.opened();
    api.proxies().forEach(proxy -> awaitPolls(api, proxy.id(), 1));
    assertThat(kubelet.opened()).isGreaterThan(before);
  }

  @Test
  void theIstioPresetNeedsNoConfigAndRefusesAnotherPodsEnvoy() {
    kube.allow(KubeBed.WATCH);
    kube.allow(FORWARD);
    String namespace = kube.namespace.name();
    Envoy envoy = kube.envoy("router~10.0.0.1~gw.%s~%1$s.svc.cluster.local".formatted(namespace));
    istioPod("gw", envoy);
    KubeBed.Run run = kube.run("snapshot -o - --kube istio -n " + namespace);
    assertThat(run.output()).contains(envoy.nodeId());

    istioPod("impostor", envoy);
    var api = new AfterackApi(kube.serve("preset: istio").uri());
    awaitText(api, "/api/v1/sources", "is that of pod " + namespace + "/gw");
    awaitPods(api, "gw=ok", "impostor=unknown");
  }

  @Test
  void aTightBudgetServesAGateFirstAndBlamesNoProxy() {
    kube.allow(KubeBed.WATCH);
    kube.allow(FORWARD);
    Envoy envoy = kube.envoy("edge");
    IntStream.range(30, 50).forEach(i -> kube.pod("p" + i, envoy).behindKubelet().start());
    long started = System.nanoTime();
    var api =
        new AfterackApi(
            kube.serve("selector: app=edge, via: port-forward, maxBytesPerSecond: 40kB").uri());
    awaitText(api, "/api/v1/proxies?selector=pod=p49", "wait their turn");

    Await.until(
        "the last pod to pass",
        () -> api.get("/gates/traffic?selector=pod=p49&wait=5s").status() == 200);
    String reason = "Waiting for the first answer from ";
    assertThat(api.get("/gates/traffic?selector=pod=p48").body()).contains(reason);

    awaitText(api, "/gates/traffic?selector=pod=p49", "within three intervals. Its polls wait");
    JsonNode stale = api.items("/api/v1/proxies?selector=pod=p49").get(0);
    assertThat(stale.path("verdict").asText()).isEqualTo("unknown");
    assertThat(api.get("/api/v1/proxies/" + AfterackApi.encode(stale.path("id").asText())).body())
        .contains("timely polls");
    assertThat(api.items("/api/v1/sources?ok=false"))
        .allMatch(source -> source.path("error").isNull());
    assertThat(api.get("/api/v1/history").body()).doesNotContain("proxy-unreachable");
    assertThat(metric(api, "afterack_kubernetes_polls_overdue")).isGreaterThan(8);
    assertThat(metric(api, "afterack_kubernetes_poll_delay_seconds")).isGreaterThan(3);
    double passed = metric(api, "afterack_kubernetes_bytes_total");
    // The list of pods and the overdraft of a gate come on top.
    assertThat(passed).isLessThan(40_000 * (System.nanoTime() - started) / 1e9 + 1_000_000);
  }

  private static double metric(AfterackApi api, String name) {
    return api.get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .findFirst()
        .orElseThrow();
  }

  private void istioPod(String name, Envoy envoy) {
    kube.pod(name, envoy)
        .container("istio-proxy")
        .label("service.istio.io/canonical-name", "gw")
        .behindKubelet()
        .start();
  }
}
