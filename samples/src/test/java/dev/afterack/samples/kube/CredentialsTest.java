package dev.afterack.samples.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.kube.Cluster;
import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.PodList;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.collector.targets.TextFiles;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CredentialsTest {
  private final KubeBed kube = new KubeBed();
  private final Path token = kube.bed.directory().resolve("token");

  @AfterEach
  void close() {
    kube.close();
  }

  @Test
  void aServiceAccountsTokenIsReadAgain() {
    Path home = kube.bed.directory();
    kube.bed.write(home.resolve("ca.crt"), TextFiles.read(kube.cluster.authority()));
    kube.bed.write(home.resolve("namespace"), kube.namespace.name());
    Address server = kube.cluster.address();
    assertFollowsTheToken(
        null,
        Map.of(
            "KUBERNETES_SERVICE_HOST",
            server.host(),
            "KUBERNETES_SERVICE_PORT",
            "" + server.port(),
            "AFTERACK_SERVICE_ACCOUNT_DIR",
            home.toString()));
  }

  @Test
  void aKubeconfigsTokenFileIsReadAgain() {
    Path kubeconfig =
        kube.cluster.kubeconfig(kube.namespace.name(), "{tokenFile: '%s'}".formatted(token));
    assertFollowsTheToken(null, Map.of("KUBECONFIG", kubeconfig.toString()));
  }

  @Test
  void aPluginIsRunAgain() {
    Path plugin =
        kube.bed.write(
            kube.bed.directory().resolve("plugin"),
            """
        echo 'A newer version is available: upgrade now.' >&2
        printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$(cat "$TOKEN")"
        """);
    String user =
        "{exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: ['%s'], env: [{name: TOKEN, value: '%s'}]}}";
    assertFollowsTheToken(
        kube.cluster.kubeconfig(kube.namespace.name(), user.formatted(plugin, token)), Map.of());
  }

  @Test
  void aClientCertificateIsReadAgain() {
    String user = "system:serviceaccount:" + kube.namespace.name() + ":" + KubeBed.ACCOUNT;
    Certificate foreign = Certificate.authority("other").issue(user);
    Certificate own = kube.cluster.certificateOf(user);
    Path pem =
        kube.bed.write(kube.bed.directory().resolve("user.pem"), foreign.pem() + foreign.keyPem());
    Path kubeconfig =
        kube.cluster.kubeconfig(
            kube.namespace.name(), "{client-certificate: '%s', client-key: '%1$s'}".formatted(pem));
    assertRecovers(kubeconfig, Map.of(), () -> kube.bed.write(pem, own.pem() + own.keyPem()));
  }

  private void assertFollowsTheToken(@Nullable Path kubeconfig, Map<String, String> environment) {
    kube.bed.write(token, "expired");
    assertRecovers(
        kubeconfig,
        environment,
        () -> kube.bed.write(token, kube.namespace.token(KubeBed.ACCOUNT) + "\n"));
  }

  private void assertRecovers(
      @Nullable Path kubeconfig, Map<String, String> environment, Runnable renewal) {
    kube.allow(KubeBed.WATCH);
    kube.namespace.pod("one", kube.bed.freeAddress()).start();
    Vertx vertx = Vertx.vertx();
    kube.bed.<AutoCloseable>own(() -> vertx.close().await());
    Cluster cluster =
        kube.bed.own(new Cluster(vertx, new ClusterAccess(kubeconfig, null), environment, 1));
    List<PodList> lists = new CopyOnWriteArrayList<>();
    cluster.watch(new PodQuery(List.of(), false, "", null, 1), Duration.ofSeconds(1), lists::add);
    Await.until("a first answer", () -> !lists.isEmpty());
    assertThat(lists.get(0).error()).contains("rejects the credentials");

    renewal.run();
    Await.until(
        "the pod",
        () -> lists.stream().anyMatch(list -> list.current() && list.pods().size() == 1));
  }
}
