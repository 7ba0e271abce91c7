package dev.afterack.collector.istiod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.collector.content.Contents;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ReplicaTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final Duration INTERVAL = Duration.ofSeconds(15);
  private static final ResourceKey APP = ResourceKey.parse("cluster/app");
  private static final ResourceKey HOSTS = ResourceKey.parse("endpoints/app");

  /** Selects the first connection whose id contains the {@code proxyID}, as istiod may. */
  private static final class FakePages implements DebugPages {
    final List<String> names = new ArrayList<>();
    String clusterNonce = "c1";
    String endpointNonce = "e1";
    String error = "";
    @Nullable String syncz;

    @Override
    public <T> T get(String page, String query, Reader<T> reader) throws IstiodException {
      String body =
          switch (page) {
            case SYNCZ ->
                syncz != null
                    ? syncz
                    : names.stream().map(this::status).collect(Collectors.joining(",", "[", "]"));
            case CONNECTIONS ->
                ids()
                    .map("{'connectionId':'%s'}"::formatted)
                    .collect(Collectors.joining(",", "{'clients':[", "]}"));
            default ->
                dump(
                    ids()
                        .filter(id -> id.contains(query.replaceFirst(".*=", "")))
                        .findFirst()
                        .orElseThrow());
          };
      try {
        return reader.read(body.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new IstiodException(PollFailure.Cause.BAD_ANSWER, "malformed");
      }
    }

    private Stream<String> ids() {
      return IntStream.range(0, names.size()).mapToObj(i -> names.get(i) + "-" + (i + 1));
    }

    private String status(String name) {
      return """
          {'proxy':'%s','resources':{
           'type.googleapis.com/envoy.config.cluster.v3.Cluster':{'sent':'%s','acked':'c1','lastError':'%s'},
           'type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment':{'sent':'%s','acked':'e1'}}}"""
          .formatted(name, clusterNonce, error, endpointNonce);
    }

    private static String dump(String id) {
      return """
          {'configs':[{'versionInfo':'v','dynamicActiveClusters':[{'cluster':{'name':'app','altStatName':'%s',
            'healthChecks':[{'httpHealthCheck':{'requestHeadersToAdd':[{'header':{'key':'x','value':'hunter2'}}]}}]}}]},
           {'dynamicEndpointConfigs':[{'endpointConfig':{'clusterName':'app'}}]},
           {'dynamicActiveSecrets':[{'secret':{'name':'cert'}}]}]}"""
          .formatted(id);
    }

    @Override
    public void close() {}
  }

  private final FakePages istiod = new FakePages();
  private final Replica replica = new Replica(istiod, new DumpReader(new Contents()), true);

  @Test
  void countsADumpOnlyOnceAListingHasFollowedIt() throws Exception {
    istiod.names.add("web.shop");
    assertThat(list("web.shop").withheld().awaited())
        .containsExactly(ResourceType.CLUSTER, ResourceType.ENDPOINTS);

    dump("web.shop");
    Intent intent = list("web.shop");

    assertThat(intent.resources()).containsOnlyKeys(APP, HOSTS);
    assertThat(intent.withheld()).isNull();
    assertThat(intent.resources().get(APP).version()).isEmpty();
    assertThat(intent.resources().get(APP).content().toString())
        .contains("alt_stat_name")
        .doesNotContain("hunter2");
  }

  @Test
  void dropsTheContentsOfATypeThatWasPushedSince() throws Exception {
    istiod.names.add("web.shop");
    list("web.shop");
    dump("web.shop");
    istiod.endpointNonce = "e2";
    assertThat(list("web.shop").resources()).containsOnlyKeys(APP);

    istiod.clusterNonce = "c2";
    Intent intent = list("web.shop");

    assertThat(intent.resources()).isEmpty();
    assertThat(intent.types().get(ResourceType.CLUSTER).delivery()).isEqualTo(Delivery.SENT);
  }

  @Test
  void tellsANackOfTheWholeTypeUntilItsContentsAreKnown() throws Exception {
    istiod.names.add("web.shop");
    istiod.clusterNonce = "c2";
    istiod.error = "no";
    assertThat(list("web.shop").types().get(ResourceType.CLUSTER).error()).isEqualTo("no");

    dump("web.shop");
    Intent intent = list("web.shop");

    assertThat(intent.types()).doesNotContainKey(ResourceType.CLUSTER);
    assertThat(intent.resources().get(APP).delivery()).isEqualTo(Delivery.NACKED);
  }

  @Test
  void asksForOneProxyAmongLikeNames() throws Exception {
    istiod.names.addAll(List.of("old-web.shop", "web.shop-eu", "web.shopping", "web.shop"));
    list("web.shop");
    dump("web.shop");

    assertThat(list("web.shop").resources().get(APP).content().tree().get("alt_stat_name").text())
        .isEqualTo("web.shop-4");
  }

  @Test
  void discardsADumpThatANewcomerMayHaveAnswered() throws Exception {
    istiod.names.add("web.shop");
    list("web.shop");
    istiod.names.add(0, "old-web.shop");
    dump("web.shop");

    assertThat(list("web.shop").resources()).isEmpty();
  }

  @Test
  void givesNoContentsForANameOnTwoConnections() throws Exception {
    istiod.names.addAll(List.of("web.shop", "web.shop"));
    list("web.shop");
    dump("web.shop");

    assertThat(list("web.shop").withheld().spot().fix()).contains("like name");
  }

  @Test
  void readsOlderReleasesAndLeavesOutZtunnels() throws Exception {
    istiod.syncz =
        """
        [{'proxy':'a.shop','cluster_sent':'1','cluster_acked':'1','route_sent':'2','route_acked':'1'},
         {'proxy':'ztunnel-x.istio-system','resources':{'type.googleapis.com/istio.workload.Address':{'sent':'1'}}}]""";

    assertThat(replica.list(NOW).nodes()).containsOnlyKeys("a.shop");
    assertThat(list("a.shop").types().get(ResourceType.CLUSTER).delivery())
        .isEqualTo(Delivery.ACKED);
    assertThat(list("a.shop").types().get(ResourceType.ROUTE).delivery()).isEqualTo(Delivery.SENT);
  }

  @Test
  void refusesWhatIsNoListing() {
    for (String body : List.of("", "<html>", "{}", "[1]", "[{'proxy':'a.b'}")) {
      istiod.syncz = body;
      assertThatThrownBy(() -> replica.list(NOW)).as(body).isInstanceOf(IstiodException.class);
    }
  }

  @Test
  void spendsTheBudgetByUrgencyAndStarvesNobody() throws Exception {
    Map<String, Interest> interests =
        Map.of(
            "a.x",
            Interest.POLLED,
            "b.x",
            Interest.SUSPECT,
            "c.x",
            Interest.AWAITED,
            "d.x",
            Interest.NONE);
    istiod.names.addAll(interests.keySet());
    DumpQueue queue = new DumpQueue(INTERVAL, interests::get);
    List<String> order = new ArrayList<>();

    for (int second = 0; second < 8; second++) {
      istiod.clusterNonce = "push" + second;
      replica.list(NOW);
      ProxyRecord next = queue.peek(replica.proxies(), NOW.plusSeconds(second)).orElseThrow();
      queue.spend();
      replica.dump(next, NOW.plusSeconds(second));
      order.add(next.name);
    }

    assertThat(order).containsExactly("c.x", "c.x", "c.x", "b.x", "c.x", "c.x", "c.x", "a.x");
  }

  @Test
  void readsEndpointsOnceAnIntervalAndAQuietProxyOnceInTen() throws Exception {
    istiod.names.add("web.shop");
    DumpQueue queue = new DumpQueue(INTERVAL, name -> Interest.SUSPECT);
    list("web.shop");
    dump("web.shop");
    list("web.shop");
    assertThat(queue.peek(replica.proxies(), NOW.plus(INTERVAL.multipliedBy(9)))).isEmpty();
    assertThat(queue.peek(replica.proxies(), NOW.plus(INTERVAL.multipliedBy(10)))).isPresent();

    istiod.endpointNonce = "e2";
    list("web.shop");

    assertThat(queue.peek(replica.proxies(), NOW.plusSeconds(1))).isEmpty();
    assertThat(queue.peek(replica.proxies(), NOW.plus(INTERVAL))).isPresent();
  }

  private Intent list(String name) throws Exception {
    return replica.list(NOW).nodes().get(name);
  }

  private void dump(String name) throws InterruptedException {
    replica.dump(
        replica.proxies().stream()
            .filter(proxy -> proxy.name.equals(name))
            .findFirst()
            .orElseThrow(),
        NOW);
  }
}
