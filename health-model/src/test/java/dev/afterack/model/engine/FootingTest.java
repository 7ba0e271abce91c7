package dev.afterack.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ServerState;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link FakeProxy} holds every assessment to one that is made without any footing. */
class FootingTest {
  private static final String CDS = "cluster_manager.cds.";

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aKeptStatusIsTheOneThatWouldBeWorkedOut(int seed) {
    Random random = new Random(seed);
    FakeProxy proxy = withClusters();
    if (seed % 2 == 0) {
      proxy.bootstrap = "{dynamic_resources: {ads_config: {api_type: DELTA_GRPC}}}";
    }
    for (int step = 0; step < 250; step++) {
      change(proxy, random);
      proxy.poll();
    }
    assertThat(proxy.history).hasSizeGreaterThan(50);
  }

  @Test
  void statusesAreKeptWhileOneEndpointMoves() {
    FakeProxy proxy = withClusters().settle();
    Footing before = proxy.outcome.memory().footing();
    proxy.put("endpoints/n0", Configs.endpoints("n0", 81));
    proxy.texts.put("cluster.n1.version_text", "2");
    var stands = proxy.poll().outcome.memory().footing().standsAsOn(before);
    assertThat(proxy.assessment().resources().keySet())
        .filteredOn(key -> Footing.follows(key) && !stands.test(key))
        .map(ResourceKey::toString)
        .containsExactly("endpoints/n0", "endpoints/n1");
  }

  private static FakeProxy withClusters() {
    FakeProxy proxy = FakeProxy.healthy();
    for (String name : List.of("n0", "n1", "n2")) {
      proxy.put("cluster/" + name, Configs.edsCluster(name));
      proxy.put("endpoints/" + name, Configs.endpoints(name, 80)).accept("cluster." + name + ".");
    }
    return proxy;
  }

  private static void change(FakeProxy proxy, Random random) {
    String name = "n" + random.nextInt(3);
    String version = "v" + random.nextInt(4);
    String subscription = random.nextInt(3) == 0 ? CDS : "cluster." + name + ".";
    String endpoints = Configs.endpoints(name, 80 + random.nextInt(2));
    proxy.unsettled.clear();
    proxy.state = ServerState.LIVE;
    proxy.adminFailure = null;
    switch (random.nextInt(24)) {
      case 0 -> proxy.put("endpoints/" + name, endpoints);
      case 1 -> proxy.put("endpoints/" + name, "{cluster_name: %s}".formatted(name));
      case 2 -> proxy.remove((random.nextBoolean() ? "cluster/" : "endpoints/") + name);
      case 3, 4 ->
          proxy
              .remove("cluster/" + name)
              .add(
                  "cluster/" + name,
                  random.nextInt(3) == 0 ? Phase.WARMING : Phase.ACTIVE,
                  version,
                  Configs.edsCluster(name));
      case 5, 6 -> proxy.texts.put(subscription + "version_text", version);
      case 7 -> proxy.texts.remove(subscription + "version_text");
      case 8, 9 -> proxy.accept(subscription);
      case 10 -> proxy.refuse(subscription);
      case 11 -> proxy.count(CDS + "update_failure", 1);
      case 12 ->
          proxy.unsettled.add(random.nextBoolean() ? ResourceType.CLUSTER : ResourceType.ENDPOINTS);
      case 13 ->
          proxy.intend(
              "endpoints/" + name,
              random.nextBoolean() ? Delivery.ACKED : Delivery.SENT,
              random.nextBoolean() ? version : "",
              random.nextBoolean() ? endpoints : null,
              "");
      case 14 -> proxy.intend("cluster/" + name, Delivery.ACKED, version, null, "");
      case 15 -> proxy.intent.clear();
      case 16 -> proxy.put("route/main", Configs.routes("main", name));
      case 17 -> proxy.hosts.put(name, random.nextBoolean() ? List.of() : proxy.hosts.get("shop"));
      case 18 -> proxy.state = ServerState.INITIALIZING;
      case 19 -> {
        proxy.adminFailure = PollFailure.Cause.REFUSED;
        proxy.pollFor(proxy.policy.freshness());
      }
      case 21 -> proxy.csdsSilent = !proxy.csdsSilent;
      case 20 -> proxy.startedAt = random.nextInt(3) == 0 ? proxy.now : proxy.startedAt;
      default -> {}
    }
  }
}
