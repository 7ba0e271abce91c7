package dev.afterack.samples.shipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.kube.KubeCluster;
import dev.afterack.samples.kube.Namespace;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.history.PostgresServer;
import java.io.IOException;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the Helm chart puts on a real API server. */
class ChartTest {
  private final KubeCluster cluster = RealParts.kubernetes();
  private final Namespace home = cluster.namespace("chart");
  private final TestBed bed = new TestBed(Protocol.DELTA);
  private final Release release = new Release(home, bed);

  @AfterEach
  void closeBed() {
    bed.close();
  }

  @Test
  void rightsFollowTheValues() throws IOException {
    Namespace shop = cluster.namespace("shop");
    Namespace mesh = cluster.namespace("istio-system");
    release.apply("{}").exited(0);
    awaitRights(home, "list pods", "watch pods");
    awaitRights(shop);

    release
        .apply(
            """
            kubernetes: {preset: istio, namespaces: [%s], readinessGate: {enabled: true}}
            config: {istiod: {namespace: %s}}
            """
                .formatted(shop.name(), mesh.name()))
        .exited(0);
    awaitRights(mesh, "list pods", "watch pods", "get pods/portforward", "create pods/portforward");
    awaitRights(
        shop,
        "list pods",
        "watch pods",
        "get pods/portforward",
        "create pods/portforward",
        "patch pods/status");
    awaitRights(home);

    release.apply("kubernetes: {allNamespaces: true}").exited(0);
    awaitRights(shop, "list pods", "watch pods");

    release
        .apply(
            """
            kubernetes: {preset: istio, via: pod-ip, allNamespaces: true}
            config: {istiod: {namespace: %s}}
            """
                .formatted(mesh.name()))
        .exited(0);
    awaitRights(mesh, "list pods", "watch pods", "get pods/portforward", "create pods/portforward");
    awaitRights(shop, "list pods", "watch pods");

    release.apply("kubernetes: {enabled: false}").exited(0);
    awaitRights(shop);
    awaitRights(home);
    assertThat(release.pod().path("automountServiceAccountToken").asBoolean(true)).isFalse();
  }

  @Test
  void replicasShareTheDatabaseThatTheValuesName() {
    String database = PostgresServer.shared().newDatabase();
    cluster.create(
        "/api/v1/namespaces/" + home.name() + "/secrets",
        "{\"metadata\": {\"name\": \"db\"}, \"stringData\": {\"password\": \"%s\"}}"
            .formatted(PostgresServer.PASSWORD));
    release
        .apply(
            "{replicas: 2, store: {url: '%s', user: %s, existingSecret: db}}"
                .formatted(database, PostgresServer.USER))
        .exited(0);
    assertThat(release.deployment().at("/spec/replicas").asInt()).isEqualTo(2);

    release.start();
    release.start();
    try (Handle sql = PostgresServer.open(database)) {
      assertThat(sql.select("SELECT epoch FROM replica").mapTo(Long.class).list())
          .hasSizeGreaterThan(1);
    }
  }

  @Test
  void thePodMeetsTheRestrictedLevel() {
    cluster.send(
        "PATCH",
        "/api/v1/namespaces/" + home.name(),
        "application/merge-patch+json",
        "{\"metadata\": {\"labels\": {\"pod-security.kubernetes.io/enforce\": \"restricted\"}}}");
    release
        .apply(
            "{secrets: [slack.url], persistence: {enabled: true}, config: {tls: {certFile: a, keyFile: b}}}")
        .exited(0);
    assertThat(release.pod().findValuesAsText("scheme")).containsOnly("HTTPS");
    ObjectNode pod = (ObjectNode) release.pod();
    assertThat(pod.at("/containers/0/securityContext/readOnlyRootFilesystem").asBoolean()).isTrue();
    assertThat(pod.at("/containers/0/volumeMounts").findValuesAsText("mountPath"))
        .contains("/run/secrets/slack.url", "/tmp");

    String pods = "/api/v1/namespaces/" + home.name() + "/pods?dryRun=All";
    String object = "{\"metadata\": {\"name\": \"afterack\"}, \"spec\": %s}";
    cluster.create(pods, object.formatted(pod));
    pod.remove("securityContext");
    assertThatThrownBy(() -> cluster.create(pods, object.formatted(pod)))
        .hasMessageContaining("violates PodSecurity");
  }

  @Test
  void anUpgradeKeepsTheTokenAndCanAddAClaim() {
    String notes = release.apply("{}").exited(0);
    String token = release.secret(Release.NAME, "token");
    assertThat(token).hasSize(40);
    assertThat(notes).contains("get secret afterack").doesNotContain(token);
    JsonNode before = release.deployment().at("/spec/template/metadata/annotations");

    release.apply("{persistence: {enabled: true}, config: {interval: 5s}}").exited(0);
    assertThat(release.secret(Release.NAME, "token")).isEqualTo(token);
    assertThat(release.deployment().at("/spec/strategy/type").asText()).isEqualTo("Recreate");
    assertThat(release.deployment().at("/spec/template/metadata/annotations")).isNotEqualTo(before);
    String claim = release.pod().findValue("claimName").asText();
    assertThat(release.core("persistentvolumeclaims", claim).at("/spec/accessModes/0").asText())
        .isEqualTo("ReadWriteOnce");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kubernetes: {namespace: shop} | namespace",
        "kubernetes: {via: tunnel} | port-forward",
        "kubernetes: {allNamespaces: true, namespaces: [shop]} | (expected: one of the two)",
        "config: {auth: none} | (expected: the value auth.existingSecret or auth.enabled)",
        "config: {data: /data} | (expected: the value persistence)",
        "replicas: 2 | replicas: 2 (expected: 0 or 1"
      })
  void refusesWrongValues(String values, String complaint) {
    assertThat(release.apply(values).exited(1)).contains(complaint);
  }

  private void awaitRights(Namespace namespace, String... wanted) throws IOException {
    // The API server's authorizer follows changes with a short lag.
    long deadline = System.nanoTime() + Await.LIMIT.toNanos();
    Set<String> rights;
    do {
      rights = release.rightsIn(namespace);
    } while (!rights.equals(Set.of(wanted)) && System.nanoTime() < deadline);
    assertThat(rights).containsExactlyInAnyOrder(wanted);
  }
}
