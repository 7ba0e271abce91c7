package dev.afterack.samples.kube;

import static dev.afterack.samples.kube.KubeBed.awaitPods;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.kube.Cluster;
import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.PodList;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Relay;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The kubeconfig's fields that say how the API server is reached, and as whom. */
class ReachingTheApiServerTest {
  private final KubeBed kube = new KubeBed();
  private final Vertx vertx = Vertx.vertx();
  private final Address server = kube.cluster.address();
  private final String trusting = "certificate-authority: '" + kube.cluster.authority() + "'";
  private final String user = "token: " + kube.namespace.token(KubeBed.ACCOUNT);

  @BeforeEach
  void allow() {
    kube.allow(KubeBed.WATCH);
  }

  @AfterEach
  void close() {
    kube.close();
    vertx.close().await();
  }

  @Test
  void theServerNameIsCheckedInPlaceOfTheAddress() {
    kube.allow("[{apiGroups: [''], resources: [pods/portforward], verbs: [get, create]}]");
    kube.pod("one", kube.envoy("edge")).behindKubelet().start();
    String tunnelled = "server: 'https://%s', %s".formatted(tunnel(), trusting);

    awaitError(kubeconfig(tunnelled, user), "No subject alternative names matching");
    awaitError(
        kubeconfig(
            "server: 'https://%s', %s, tls-server-name: other.test".formatted(server, trusting),
            user),
        "matching other.test");
    awaitList(kubeconfig(tunnelled + ", tls-server-name: " + server.host(), user));
    Path named = kubeconfig(tunnelled + ", tls-server-name: kubernetes", user);
    awaitPods(
        new AfterackApi(kube.serve(named, "selector: app=edge, via: port-forward").uri()),
        "one=ok");
  }

  @Test
  void skippingVerificationSkipsTheName() {
    awaitList(
        kubeconfig(
            "server: 'https://%s', insecure-skip-tls-verify: true".formatted(tunnel()), user));
  }

  @Test
  void anHttpProxyCarriesTls() {
    List<String> asked = new CopyOnWriteArrayList<>();
    NetClient onward = vertx.createNetClient();
    Address proxy =
        listen(
            request -> {
              asked.add(request.method() + " " + request.uri());
              request.pause();
              onward
                  .connect(server.port(), server.host())
                  .onSuccess(
                      far ->
                          request
                              .toNetSocket()
                              .onSuccess(
                                  near -> {
                                    near.pipeTo(far);
                                    far.pipeTo(near);
                                  }));
            });

    awaitList(
        kubeconfig(
            "server: 'https://%s', %s, proxy-url: 'http://%s'".formatted(server, trusting, proxy),
            user));

    assertThat(asked).contains("CONNECT " + server);
  }

  @Test
  void impersonatesInFullAndHeedsRetryAfter() {
    List<HttpServerRequest> requests = new CopyOnWriteArrayList<>();
    List<Long> times = new CopyOnWriteArrayList<>();
    Address busy =
        listen(
            request -> {
              requests.add(request);
              times.add(System.nanoTime());
              request.response().setStatusCode(429).putHeader("retry-after", "1").end();
            });

    watch(
        kubeconfig(
            "server: 'http://%s'".formatted(busy),
            "as: ops, as-uid: '7', as-user-extra: {shop.test/team: [edge]}"));

    Await.until("a second try", () -> times.size() > 1);
    assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThan(Duration.ofSeconds(1));
    assertThat(requests.get(0).getHeader("Impersonate-Uid")).isEqualTo("7");
    assertThat(requests.get(0).getHeader("Impersonate-Extra-shop.test%2Fteam")).isEqualTo("edge");
  }

  /** The API server, at an address that its certificate does not name. */
  private Address tunnel() {
    return kube.bed.own(new Relay(kube.bed.freeAddress(), server)).address();
  }

  private Address listen(Handler<HttpServerRequest> handler) {
    Address address = kube.bed.freeAddress();
    vertx.createHttpServer().requestHandler(handler).listen(address.port(), address.host()).await();
    return address;
  }

  private Path kubeconfig(String cluster, String credentials) {
    String text =
        """
        current-context: c
        contexts: [{name: c, context: {cluster: a, user: u, namespace: %s}}]
        clusters: [{name: a, cluster: {%s}}]
        users: [{name: u, user: {%s}}]
        """;
    return kube.bed.write(
        kube.bed.directory().resolve("kubeconfig-" + UUID.randomUUID()),
        text.formatted(kube.namespace.name(), cluster, credentials));
  }

  private void awaitList(Path kubeconfig) {
    List<PodList> lists = watch(kubeconfig);
    Await.value(
        () -> "a current list among " + lists,
        () -> lists.stream().filter(PodList::current).findAny());
  }

  private void awaitError(Path kubeconfig, String words) {
    List<PodList> lists = watch(kubeconfig);
    Await.until("a first answer", () -> !lists.isEmpty());
    assertThat(lists.get(0).error()).contains(words);
  }

  private List<PodList> watch(Path kubeconfig) {
    List<PodList> lists = new CopyOnWriteArrayList<>();
    kube.bed
        .own(new Cluster(vertx, new ClusterAccess(kubeconfig, null), Map.of(), 1))
        .watch(new PodQuery(List.of(), false, "", null, 1), Duration.ofSeconds(1), lists::add);
    return lists;
  }
}
