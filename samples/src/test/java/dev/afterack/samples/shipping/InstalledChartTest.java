package dev.afterack.samples.shipping;

import static dev.afterack.samples.testbed.Resources.routesTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.kube.KubeCluster;
import dev.afterack.samples.kube.Namespace;
import dev.afterack.samples.kube.TestPod;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Afterack with the chart's own config and service account, on pods that point at real Envoys. */
class InstalledChartTest {
  private static final String GATE = "afterack.dev/ready";
  private static final String SERVICE_MONITORS =
      """
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        scope: Namespaced
        names: {kind: ServiceMonitor, plural: servicemonitors}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  private final KubeCluster cluster = RealParts.kubernetes();
  private final Namespace home = cluster.namespace("monitoring");
  private final TestBed bed = new TestBed(Protocol.DELTA);
  private final Release release = new Release(home, bed);

  @BeforeEach
  void needEnvoy() {
    RealParts.needEnvoy();
  }

  @AfterEach
  void closeBed() {
    bed.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pod-ip", "port-forward"})
  void followsChurnAndSetsAndWithholdsTheGate(String via) {
    Namespace shop = cluster.namespace("shop");
    release
        .apply(
            """
            kubernetes: {namespaces: [%s], via: %s, readinessGate: {enabled: true}}
            config: {interval: 500ms}
            """
                .formatted(shop.name(), via))
        .exited(0);
    Backend app = bed.backend("app");
    Envoy first = bed.envoy("first");
    Story.serveShop(first, app);
    TestPod firstPod = gatedPod(shop, first.start(), via);
    Caller afterack = new Caller(release.start(), release.secret(Release.NAME, "token"));
    afterack.awaitHealthy(1);
    awaitGate(firstPod, "True");

    Envoy second = bed.envoy("second");
    second.xds().push(second.listener("web", "routes"), routesTo("routes", "app"));
    TestPod secondPod = gatedPod(shop, second.start(), via);
    Await.until(
        "the gate to name the absent cluster",
        () -> secondPod.condition(GATE).path("message").asText().contains("\"app\""));
    awaitGate(secondPod, "False");
    Story.serveShop(second, app);
    awaitGate(secondPod, "True");
    afterack.awaitHealthy(2);

    firstPod.delete();
    afterack.awaitHealthy(1);
    assertThat(afterack.get("/api/v1/proxies").body()).contains("second").doesNotContain("first");
  }

  @Test
  void probesNeedNoTokenAndTheServiceMonitorHasIt() {
    String definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    cluster.create(definitions, SERVICE_MONITORS);
    Await.until(
        "the ServiceMonitor kind",
        () -> cluster.get(definitions).findValuesAsText("type").contains("Established"));
    cluster.create(
        "/api/v1/namespaces/" + home.name() + "/secrets",
        "{metadata: {name: mine}, stringData: {bearer: my-own-token}}");
    release
        .apply("{serviceMonitor: {enabled: true}, auth: {existingSecret: mine, key: bearer}}")
        .exited(0);
    Caller anonymous = new Caller(release.start(), "");
    for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
      String path = release.pod().at("/containers/0/" + probe + "/httpGet/path").asText();
      assertThat(path).startsWith("/-/");
      Await.until(probe, () -> anonymous.get(path).statusCode() == 200);
    }

    JsonNode monitor = release.object("monitoring.coreos.com/v1", "servicemonitors").path("spec");
    JsonNode service = release.core("services", Release.NAME);
    assertThat(service.at("/metadata/labels").properties())
        .containsAll(monitor.at("/selector/matchLabels").properties());
    JsonNode endpoint = monitor.at("/endpoints/0");
    assertThat(endpoint.path("port")).isEqualTo(service.at("/spec/ports/0/name"));
    JsonNode credentials = endpoint.at("/authorization/credentials");
    String token =
        release.secret(credentials.path("name").asText(), credentials.path("key").asText());
    String path = endpoint.path("path").asText();
    assertThat(new Caller(anonymous.server(), token).get(path).body()).contains("afterack_");
    assertThat(anonymous.get(path).statusCode()).isEqualTo(401);
  }

  private static TestPod gatedPod(Namespace namespace, Envoy envoy, String via) {
    TestPod pod = namespace.pod(envoy.name(), envoy).readinessGate(GATE);
    return (via.equals("port-forward") ? pod.behindKubelet() : pod).start();
  }

  private static void awaitGate(TestPod pod, String status) {
    Await.value(
        () -> "the gate to be " + status + ", not " + pod.condition(GATE),
        () -> Optional.of(pod.condition(GATE).path("status").asText()).filter(status::equals));
  }
}
