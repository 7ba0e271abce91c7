package dev.afterack.model.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.PollFailure;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link FakeProxy} holds every assessment to one that is made without the last graph. */
class GraphReuseTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void noRunOfChangesLeavesAnythingOfAnOlderGraph(int seed) {
    Random random = new Random(seed);
    FakeProxy proxy = FakeProxy.healthy();
    int reused = 0;
    for (int step = 0; step < 150; step++) {
      Graph before = proxy.outcome == null ? null : proxy.outcome.memory().footing().graph();
      change(proxy, random);
      proxy.adminFailure = random.nextInt(12) == 0 ? PollFailure.Cause.REFUSED : null;
      proxy.pollFor(proxy.policy.interval().multipliedBy(proxy.adminFailure == null ? 0 : 3));
      reused +=
          before != null && proxy.outcome.memory().footing().graph().sharesLinksWith(before)
              ? 1
              : 0;
    }
    assertThat(reused).isBetween(20, 130);
  }

  private static void change(FakeProxy proxy, Random random) {
    String name = "n" + random.nextInt(3);
    String other = "n" + random.nextInt(3);
    Phase phase = List.of(Phase.values()).get(random.nextInt(4));
    switch (random.nextInt(11)) {
      case 0 -> proxy.put("listener/" + name, Configs.listener(name, other));
      case 1 ->
          proxy
              .remove("listener/" + name)
              .add("listener/" + name, phase, "2", Configs.listener(name, name));
      case 2 -> proxy.put("route/" + name, Configs.routes(name, other));
      case 3 -> proxy.add("route/" + name, Phase.ACTIVE, "2", Configs.routes(name, other));
      case 4 ->
          proxy
              .remove("cluster/" + name)
              .add("cluster/" + name, phase, "2", Configs.edsCluster(name));
      case 5 ->
          proxy.remove(
              List.of("listener/", "route/", "cluster/", "endpoints/").get(random.nextInt(4))
                  + name);
      case 6 ->
          proxy.put(
              "endpoints/" + name,
              "{cluster_name: %s, endpoints: [{lb_endpoints: [{endpoint: {address: {envoy_internal_address: {server_listener_name: %s}}}}]}]}"
                  .formatted(name, other));
      case 7 -> proxy.dumps.values().forEach(entries -> Collections.shuffle(entries, random));
      default -> proxy.put("endpoints/" + name, Configs.endpoints(name, random.nextInt(99)));
    }
  }

  @Test
  void movingAnEndpointKeepsTheLinksAndEveryOtherStatus() {
    FakeProxy proxy = FakeProxy.healthy().put("cluster/shop", Configs.edsCluster("shop"));
    proxy.put("endpoints/shop", Configs.endpoints("shop", 80)).settle();
    Graph graph = proxy.outcome.memory().footing().graph();
    var cluster = proxy.status("cluster/shop");

    proxy.put("endpoints/shop", Configs.endpoints("shop", 81)).poll();

    assertThat(proxy.outcome.memory().footing().graph().sharesLinksWith(graph)).isTrue();
    assertThat(proxy.status("cluster/shop")).isEqualTo(cluster);
    assertThat(proxy.status("endpoints/shop").live().toString()).contains("81");
  }

  @Test
  void proxiesShareLinksUnlessMoreThanTheirNodesDiffer() {
    String bootstrap = "{node: {id: %s}, stats_sinks: [{tcp_cluster_name: %s}]}";
    Graph one = graphWith(bootstrap.formatted("one", "shop"));
    assertThat(graphWith(bootstrap.formatted("two", "shop")).sharesLinksWith(one)).isTrue();
    assertThat(graphWith(bootstrap.formatted("one", "cart")).sharesLinksWith(one)).isFalse();
  }

  private static Graph graphWith(String bootstrap) {
    FakeProxy proxy = FakeProxy.healthy();
    proxy.bootstrap = bootstrap;
    return proxy.poll().outcome.memory().footing().graph();
  }

  @Test
  void aKeyedMapIsASortedMap() {
    Random random = new Random(1);
    SortedMap<ResourceKey, String> tree = new TreeMap<>();
    while (tree.size() < 300) {
      ResourceKey key =
          new ResourceKey(
              List.of(ResourceType.values()).get(random.nextInt(4)), "n" + random.nextInt(200));
      tree.put(key, key.toString());
    }
    var keyed = KeyedMap.of(KeyIndex.of(new HashSet<>(tree.keySet())), ResourceKey::toString);
    ResourceKey middle = ResourceKey.parse("route/n5");

    assertThat(keyed).isEqualTo(tree).containsExactlyEntriesOf(tree).hasSameHashCodeAs(tree);
    assertThat(tree).isEqualTo(keyed);
    assertThat(keyed.get(ResourceKey.PROXY)).isNull();
    assertThat(List.of(keyed.firstKey(), keyed.lastKey()))
        .containsExactly(tree.firstKey(), tree.lastKey());
    assertThat(keyed.tailMap(middle)).isEqualTo(tree.tailMap(middle));
    assertThat(KeyIndex.of(tree.keySet())).isSameAs(KeyIndex.of(keyed.keySet()));
  }
}
