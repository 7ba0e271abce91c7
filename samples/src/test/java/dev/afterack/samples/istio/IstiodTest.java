package dev.afterack.samples.istio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Finding;
import dev.afterack.samples.scenario.ProxyView;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real Envoys on delta xDS, and stand-ins for istiod's debug pages. */
class IstiodTest {
  /** Envoy's dump spells this otherwise than it was sent. */
  private static final String PATCHED_FILTER =
      """
      {name: buffer, typed_config: {'@type': type.googleapis.com/xds.type.v3.TypedStruct,
        type_url: type.googleapis.com/envoy.extensions.filters.http.buffer.v3.Buffer,
        value: {maxRequestBytes: '1024'}}}""";

  private final TestBed bed = new TestBed(Protocol.DELTA);
  private final Backend app = bed.backend("app");

  @BeforeEach
  void needEnvoy() {
    RealParts.needEnvoy();
  }

  @AfterEach
  void stop() {
    bed.close();
  }

  @Test
  void joinsAllReplicasAndTellsLikeNamesApart() throws IOException {
    Envoy old = gateway("old-gw");
    Envoy gateway = gateway("gw");
    Envoy unpolled = gateway("far");
    old.xds().push(Resources.staticCluster("only-old", app.address())).acked();
    AfterackApi api =
        serve(
            List.of(old, gateway),
            new IstiodStandIn(bed, bed.freeAddress(), old, gateway),
            new IstiodStandIn(bed, bed.freeAddress(), unpolled));

    for (String resource :
        List.of("listener/web", "route/routes", "cluster/app", "endpoints/app")) {
      Await.until(resource + " as intended", () -> asIntended(api, gateway, resource));
    }
    Await.until("its own cluster", () -> asIntended(api, old, "cluster/only-old"));
    ProxyView far = await(api, "far.shop", view -> !view.resources().isEmpty());

    assertThat(far.field("sync").asText()).isEqualTo("acked");
    assertThat(far.resources())
        .allMatch(resource -> resource.path("state").asText().equals("unverified"));
    assertThat(api.proxies())
        .extracting(ProxyView::id)
        .containsExactlyInAnyOrder(old.nodeId(), gateway.nodeId(), "far.shop");
    assertThat(await(api, gateway.nodeId(), view -> view.verdict().equals("ok")).resources())
        .noneMatch(resource -> resource.path("name").asText().equals("only-old"));
  }

  @Test
  void keepsARefusalThatDeltaMakesIstiodForget() throws IOException {
    Envoy envoy = gateway("gw");
    Resource good = Resources.staticCluster("api", app.address());
    envoy.xds().push(good).acked();
    IstiodStandIn istiod = new IstiodStandIn(bed, bed.freeAddress(), envoy);
    AfterackApi api = serve(List.of(envoy), istiod);
    Await.until("the cluster as intended", () -> asIntended(api, envoy, "cluster/api"));

    envoy.xds().push(good.with("lb_policy: CLUSTER_PROVIDED")).nacked();
    await(api, envoy.nodeId(), view -> alarms(view).equals(List.of("config-rejected cluster api")));
    istiod.dumping(false);
    envoy.xds().push(Resources.staticCluster("unrelated", app.address())).acked();

    ProxyView blind =
        await(
            api,
            envoy.nodeId(),
            view ->
                view.field("sync").asText().equals("acked")
                    && view.field("visibility").toString().contains("with 500"));
    assertThat(alarms(blind)).containsExactly("config-rejected cluster api");
    assertThat(asIntended(api, envoy, "cluster/app")).as("contents from before the push").isFalse();

    istiod.dumping(true);
    AfterackApi late = serve(List.of(envoy), istiod);
    await(late, envoy.nodeId(), view -> alarms(view).equals(List.of("config-stale cluster api")));

    envoy.xds().push(good).acked();
    await(api, envoy.nodeId(), view -> view.verdict().equals("ok"));
    await(late, envoy.nodeId(), view -> view.verdict().equals("ok"));
  }

  @Test
  void followsARotatingTokenAndExplainsRefusals() throws IOException {
    Envoy envoy = gateway("gw");
    IstiodStandIn istiod = new IstiodStandIn(bed, bed.freeAddress(), envoy);
    istiod.authenticate(Map.of("of-shop", 403, "of-istio-system", 200));
    Path token = bed.write(bed.directory().resolve("token"), "lapsed\n");
    AfterackApi api =
        serve(List.of(envoy), List.of("--istiod-token-file", token.toString()), istiod);
    Supplier<String> sources = () -> api.items("/api/v1/sources?kind=istiod").toString();

    Await.until("a 401", () -> sources.get().contains("audience istio-ca"));
    bed.write(token, "of-shop\n");
    Await.until("a 403", () -> sources.get().contains("DEBUG_ENDPOINT_AUTH_ALLOWED_NAMESPACES"));
    assertThat(sources.get()).doesNotContain("of-shop");
    bed.write(token, "of-istio-system\n");

    Await.until("the cluster as intended", () -> asIntended(api, envoy, "cluster/app"));
  }

  private Envoy gateway(String pod) {
    Envoy envoy = bed.envoy(pod);
    envoy
        .bootstrap()
        .amend("node: {id: 'router~10.0.0.1~%s.shop~shop.svc.cluster.local'}".formatted(pod))
        .meshStats();
    Story.serveShop(envoy, app);
    envoy.xds().push(envoy.listener("web", "routes").withFilter(PATCHED_FILTER));
    return envoy.start();
  }

  private AfterackApi serve(List<Envoy> envoys, IstiodStandIn... replicas) {
    return serve(envoys, List.of(), replicas);
  }

  private AfterackApi serve(List<Envoy> envoys, List<String> more, IstiodStandIn... replicas) {
    List<String> flags = new ArrayList<>(List.of("--interval", "1s", "--grace", "2s"));
    flags.addAll(more);
    Stream.of(replicas)
        .forEach(replica -> flags.addAll(List.of("--istiod", replica.address().toString())));
    return bed.own(new EmbeddedAfterack(bed, envoys, Sources.ADMIN_ONLY, "127.0.0.1:0", flags))
        .api();
  }

  private static boolean asIntended(AfterackApi api, Envoy envoy, String resource) {
    String query =
        "?intended=true&drained=false&resource="
            + resource
            + "&proxy="
            + AfterackApi.encode(envoy.nodeId());
    return api.get("/gates/effective" + query).status() == 200;
  }

  private static ProxyView await(AfterackApi api, String id, Predicate<ProxyView> condition) {
    return Await.value(
        () -> id + " to get there: " + api.proxies(),
        () ->
            api.proxies().stream()
                .filter(view -> view.id().equals(id))
                .filter(condition)
                .findFirst());
  }

  private static List<String> alarms(ProxyView view) {
    return view.findings().stream()
        .filter(Finding::isAlarm)
        .map(finding -> finding.code() + " " + finding.subject())
        .toList();
  }
}
