package dev.afterack.samples.kube;

import static dev.afterack.samples.kube.KubeBed.awaitPolls;
import static dev.afterack.samples.kube.KubeBed.awaitText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.collector.kube.Cluster;
import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.KubeException;
import dev.afterack.collector.kube.Pod;
import dev.afterack.collector.kube.PodList;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.server.AfterackServer;
import dev.afterack.server.history.PostgresServer;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReadinessGateTest {
  private static final String GATE = "afterack.dev/ready";
  private static final String KEYS = "selector: app=edge, readinessGate: true";
  private static final String PATCH =
      "[{apiGroups: [''], resources: [pods/status], verbs: [patch]}]";
  private final KubeBed kube = new KubeBed();

  @AfterEach
  void close() {
    kube.close();
  }

  @Test
  void isWithheldThenSetAndOutlivesABadPushAndARestart() {
    kube.allow(KubeBed.WATCH);
    Envoy envoy = kube.envoy("edge");
    envoy.xds().push(Resources.routesTo("shop", "absent"), envoy.listener("late", "shop"));
    Await.until("the broken route", () -> envoy.client("late").get("/").status() == 503);
    TestPod gated = kube.pod("gated", envoy).readinessGate(GATE).start();
    gated.status("{\"conditions\": [{\"type\": \"ContainersReady\", \"status\": \"True\"}]}");
    TestPod plain = kube.pod("plain", kube.envoy("plain")).start();
    AfterackServer server = kube.serve(KEYS);
    awaitText(
        new AfterackApi(server.uri()),
        "/api/v1/sources",
        "RBAC must allow Afterack to patch pods/status");

    kube.allow(PATCH);
    assertThat(await(gated, "False", "Pending").path("message").asText()).contains("absent");
    envoy.xds().push(Resources.routesTo("shop", "app"));
    await(gated, "True", "Ready");
    JsonNode ready = gated.read();

    server.close();
    envoy.xds().push(Resources.routesTo("shop", "absent"));
    Await.until("the broken route", () -> envoy.client("late").get("/").status() == 503);
    var api = new AfterackApi(kube.serve(KEYS).uri());
    awaitPolls(api, "edge", 3);
    assertThat(api.get("/gates/readiness?proxy=edge").status()).isEqualTo(503);
    assertThat(gated.read()).isEqualTo(ready);
    assertThat(gated.condition("ContainersReady").path("status").asText()).isEqualTo("True");
    assertThat(plain.condition(GATE).isMissingNode()).isTrue();

    envoy.admin().post("/healthcheck/fail");
    await(gated, "False", "Down");
  }

  @Test
  void isSetByOneReplicaAndThenByTheNext() {
    kube.allow(KubeBed.WATCH);
    Envoy envoy = kube.envoy("edge");
    TestPod pod = kube.pod("gated", envoy).readinessGate(GATE).start();
    String store = PostgresServer.shared().config(PostgresServer.shared().newDatabase());
    List<AfterackServer> replicas =
        Stream.generate(() -> kube.serveOn(store, kube.namespace.kubeconfig(KubeBed.ACCOUNT), KEYS))
            .limit(2)
            .toList();
    replicas.forEach(replica -> awaitPolls(new AfterackApi(replica.uri()), "edge", 3));

    // Each that tries to write is refused, and says so.
    List<AfterackServer> writers =
        Await.value(
            () -> "exactly one replica to try",
            () ->
                Optional.of(
                        replicas.stream()
                            .filter(
                                replica ->
                                    new AfterackApi(replica.uri())
                                        .get("/api/v1/sources")
                                        .body()
                                        .contains("patch pods/status"))
                            .toList())
                    .filter(trying -> trying.size() == 1));
    writers.get(0).close();
    kube.allow(PATCH);
    await(pod, "True", "Ready");
  }

  @Test
  void isNotSetByTheEnvoyOfThePodThatHadTheAddress() {
    kube.allow(KubeBed.WATCH);
    kube.allow(PATCH);
    Envoy envoy = kube.envoy("edge");
    TestPod old = kube.pod("old", envoy).start();
    old.terminate();
    TestPod fresh = kube.pod("fresh", envoy).readinessGate(GATE).start();
    kube.serve(KEYS);
    await(fresh, "False", "AddressShared");
    old.delete();
    await(fresh, "True", "Ready");
  }

  @Test
  void aPolicyThatDeniesTheWriteIsReported() {
    kube.allow(KubeBed.WATCH);
    kube.allow(PATCH);
    String name = kube.namespace.name();
    String admission = "/apis/admissionregistration.k8s.io/v1/validatingadmission";
    kube.cluster.create(
        admission + "policies",
        """
        metadata: {name: %1$s}
        spec:
          matchConstraints:
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
            resourceRules:
              - {apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods/status]}
          validations:
            - expression: "!object.status.?conditions.orValue([]).exists(c, c.type == '%2$s')"
              message: no foreign conditions
        """
            .formatted(name, GATE));
    kube.cluster.create(
        admission + "policybindings",
        "{metadata: {name: %1$s}, spec: {policyName: %1$s, validationActions: [Deny]}}"
            .formatted(name));
    TestPod canary = kube.namespace.pod("canary", kube.bed.freeAddress()).start();
    String set = "{\"conditions\": [{\"type\": \"%s\", \"status\": \"True\"}]}".formatted(GATE);
    Await.until("the policy to hold", () -> catchThrowable(() -> canary.status(set)) != null);

    kube.pod("gated", kube.envoy("edge")).readinessGate(GATE).start();
    awaitText(new AfterackApi(kube.serve(KEYS).uri()), "/api/v1/sources", "no foreign conditions");
  }

  @Test
  void isNotSetOnThePodThatTookTheName() {
    TestPod old = kube.namespace.pod("edge-0", kube.bed.freeAddress()).readinessGate(GATE).start();
    Vertx vertx = Vertx.vertx();
    kube.bed.<AutoCloseable>own(() -> vertx.close().await());
    Cluster cluster =
        kube.bed.own(
            new Cluster(
                vertx, new ClusterAccess(kube.cluster.adminKubeconfig(), null), Map.of(), 1));
    List<PodList> lists = new CopyOnWriteArrayList<>();
    cluster.watch(
        new PodQuery(List.of(kube.namespace.name()), false, "", null, 1),
        Duration.ofSeconds(1),
        lists::add);
    Await.until("the list", () -> !lists.isEmpty());
    Pod known = lists.get(0).pods().get(0);

    old.delete();
    TestPod fresh = old.start();
    assertThatThrownBy(() -> cluster.setCondition(known, true, "Ready", ""))
        .isInstanceOfSatisfying(
            KubeException.class, refusal -> assertThat(refusal.isOvertaken()).isTrue());
    assertThat(fresh.condition(GATE).isMissingNode()).isTrue();
  }

  private static JsonNode await(TestPod pod, String status, String reason) {
    return Await.value(
        () -> status + " " + reason + ", not " + pod.condition(GATE),
        () ->
            Optional.of(pod.condition(GATE))
                .filter(
                    set ->
                        set.path("status").asText().equals(status)
                            && set.path("reason").asText().equals(reason)));
  }
}
