package dev.afterack.samples.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.istio.IstiodStandIn;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.cli.AfterackCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pods that are labelled as each product labels them, with its admin port, and no config file. */
class PresetsTest {
  private static final String ISTIO_LABELS = "service.istio.io/canonical-name: web";

  private record Checked(int code, String output) {
    List<String> of(String field) throws IOException {
      return new ObjectMapper()
          .readTree(output)
          .path("proxies")
          .valueStream()
          .map(proxy -> proxy.path(field).asText())
          .toList();
    }
  }

  private final KubeCluster cluster = RealParts.kubernetes();
  private final Namespace shop = cluster.namespace("shop");
  private final TestBed bed = new TestBed(Protocol.DELTA);
  private final String host = bed.freeAddress().host();

  @BeforeEach
  void needEnvoy() {
    RealParts.needEnvoy();
  }

  @AfterEach
  void stop() {
    bed.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          envoy-gateway | envoy-gateway-system | 19000 | web-0 | envoy | app.kubernetes.io/name: envoy, app.kubernetes.io/component: proxy, app.kubernetes.io/managed-by: envoy-gateway | app.kubernetes.io/component: ratelimit, app.kubernetes.io/managed-by: envoy-gateway
          kgateway | | 19000 | web-0.NAMESPACE | kgateway-proxy | kgateway: kube-gateway | kgateway: kgateway
          contour | projectcontour | 9001 | web-0 | envoy | app: envoy | app: contour
          contour-gateway | | 9001 | web-0 | envoy | app: envoy-web, app.kubernetes.io/managed-by: contour-gateway-provisioner | app: envoy
          consul | | 19000 | web-0-web-sidecar-proxy | consul-dataplane-web | consul.hashicorp.com/connect-inject-status: injected | app: consul
          """)
  void findsItsEnvoysAndNoOtherPod(
      String preset,
      @Nullable String home,
      int port,
      String nodeId,
      String container,
      String labels,
      String otherLabels)
      throws IOException {
    Namespace namespace = home == null ? shop : named(home);
    Envoy envoy = envoy(nodeId.replace("NAMESPACE", namespace.name()));
    if (preset.startsWith("contour")) {
      passContoursPaths(envoy.start(), port);
    } else {
      exposeAdmin(envoy.start(), port);
    }
    pod(namespace, "web-0", labels, container, false);
    pod(namespace, "other", otherLabels, container, false);

    Checked checked = check("--kube", preset);

    assertThat(checked.code()).as(checked.output()).isZero();
    assertThat(checked.of("id")).containsExactly(envoy.nodeId());
    assertThat(checked.of("verdict")).containsExactly("ok");
  }

  @Test
  void kumaSaysWhatToChangeWhileItsAdminIsASocket() throws IOException {
    Envoy envoy = envoy("default.web-0." + shop.name()).start();
    pod(shop, "web-0", "kuma.io/mesh: default", "kuma-sidecar", true);
    pod(shop, "other", "app: other", "app", false);
    assertThat(check("--kube", "kuma").output()).contains("experimental.envoyAdminUnixSocket");

    exposeAdmin(envoy, 9901);
    Checked checked = check("--kube", "kuma");

    assertThat(checked.code()).as(checked.output()).isZero();
    assertThat(checked.of("id")).containsExactly(envoy.nodeId());
  }

  @Test
  void istioComparesWithWhatIstiodIntends() throws IOException {
    Envoy sidecar =
        envoy("sidecar~10.0.0.1~web-0.%s~%1$s.svc.cluster.local".formatted(shop.name()));
    Envoy elsewhere = envoy("sidecar~10.0.0.2~web-0.bank~bank.svc.cluster.local").start();
    sidecar.bootstrap().meshStats();
    exposeAdmin(sidecar.start(), 15000);
    pod(shop, "web-0", ISTIO_LABELS, "istio-proxy", true);
    pod(shop, "ztunnel", "app: ztunnel", "istio-proxy", false);
    Checked without = check("--kube", "istio");
    assertThat(without.code()).as(without.output()).isZero();
    assertThat(without.output()).contains("istiod was not found", "istio-system");
    Checked demanded = check("--kube", "istio", "--istiod-namespace", "istio-system");
    assertThat(demanded.code()).as(demanded.output()).isEqualTo(3);

    IstiodStandIn istiod = new IstiodStandIn(bed, new Address(host, 15014), elsewhere, sidecar);
    pod(named("istio-system"), "istiod-0", "app: istiod, istio: pilot", "discovery", false);
    shop.serviceAccount("viewer");
    shop.allow("viewer", "[{apiGroups: [''], resources: [pods, pods/portforward], verbs: ['*']}]");
    cluster.create(
        "/apis/rbac.authorization.k8s.io/v1/clusterroles",
        "metadata: {name: viewer}\nrules: " + KubeBed.WATCH);
    cluster.create(
        "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
        """
 metadata: {name: viewer}
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: viewer}
 subjects: [{kind: ServiceAccount, name: viewer, namespace: %s}]
 """
            .formatted(shop.name()));
    Checked seesOnlyItsPod = checkAs(shop.kubeconfig("viewer"), "--kube", "istio");
    assertThat(seesOnlyItsPod.code()).as(seesOnlyItsPod.output()).isZero();
    assertThat(seesOnlyItsPod.output()).contains("pods/portforward in namespace istio-system");

    Resource refused =
        Resources.staticCluster("api", bed.freeAddress()).with("lb_policy: CLUSTER_PROVIDED");
    sidecar.xds().push(refused).nacked();
    Checked checked = check("--kube", "istio", "-n", shop.name());

    assertThat(checked.code()).as(checked.output()).isEqualTo(1);
    assertThat(checked.of("id")).containsExactly(sidecar.nodeId());
    assertThat(checked.output())
        .contains("did not provide one")
        .doesNotContain("queued contents", "config-stale");
    assertThat(istiod.dumps()).as("none for a proxy outside the fleet").isOne();
  }

  private Envoy envoy(String nodeId) {
    Envoy envoy = bed.envoy("envoy-" + bed.envoys().size());
    envoy.bootstrap().amend("node: {id: '%s'}".formatted(nodeId));
    Story.serveShop(envoy, bed.backend("app"));
    return envoy;
  }

  private static Address admin(Envoy envoy) {
    URI admin = URI.create("http://" + envoy.admin().target());
    return new Address(admin.getHost(), admin.getPort());
  }

  private void exposeAdmin(Envoy envoy, int port) {
    bed.own(new Relay(new Address(host, port), admin(envoy)));
  }

  private void passContoursPaths(Envoy envoy, int port) {
    String routes =
        Stream.of(
                "certs",
                "clusters",
                "listeners",
                "config_dump",
                "memory",
                "ready",
                "runtime",
                "server_info",
                "stats")
            .map("{match: {path: /%s}, route: {cluster: envoy-admin}}"::formatted)
            .collect(Collectors.joining(", ", "[", "]"));
    Address address = new Address(host, port);
    envoy
        .xds()
        .push(
            Resources.staticCluster("envoy-admin", admin(envoy)),
            Resources.routes("envoy-admin", routes),
            Resources.listener("envoy-admin", address, "envoy-admin"))
        .acked();
    Await.until("the admin listener", () -> new Client(address).get("/ready").status() == 200);
  }

  private Namespace named(String name) {
    cluster.create("/api/v1/namespaces", "metadata: {name: %s}".formatted(name));
    Namespace namespace = new Namespace(cluster, name);
    namespace.serviceAccount("default");
    return namespace;
  }

  /** Its own address leads nowhere, so that only a port-forward gets to it. */
  private void pod(
      Namespace namespace, String name, String labels, String container, boolean nativeSidecar) {
    String containers =
        nativeSidecar
            ? "containers: [{name: app, image: app}], initContainers: [{name: %s, image: envoy, restartPolicy: Always}]"
            : "containers: [{name: %s, image: envoy}]";
    cluster.create(
        namespace.path("pods"),
        "metadata: {name: %s, labels: {%s}}\nspec: {nodeName: %s, %s}"
            .formatted(name, labels, KubeCluster.NODE, containers.formatted(container)));
    cluster.kubelet().host(namespace.name(), name, host);
    cluster.send(
        "PATCH",
        namespace.path("pods/" + name + "/status"),
        KubeCluster.MERGE_PATCH,
        """
        {"status": {"phase": "%s", "podIP": "%s", "podIPs": [{"ip": "%2$s"}],
          "%s": [{"name": "%s", "image": "envoy", "state": {"running": {}}}]}}"""
            .formatted(
                nativeSidecar ? "Pending" : "Running",
                cluster.address().host(),
                nativeSidecar ? "initContainerStatuses" : "containerStatuses",
                container));
  }

  /** As a user whose context is in the shop's namespace. */
  private Checked check(String... flags) throws IOException {
    String context =
        Files.readString(cluster.adminKubeconfig())
            .replaceFirst("namespace: '?default'?", "namespace: " + shop.name());
    return checkAs(bed.write(bed.directory().resolve("kubeconfig"), context), flags);
  }

  private static Checked checkAs(Path kubeconfig, String... flags) {
    StringWriter out = new StringWriter();
    String[] arguments =
        Stream.concat(
                Stream.of("check", "--format", "json", "--kubeconfig", kubeconfig.toString()),
                Stream.of(flags))
            .toArray(String[]::new);
    int code = AfterackCommand.run(new PrintWriter(out), new PrintWriter(out), arguments);
    return new Checked(code, out.toString());
  }
}
