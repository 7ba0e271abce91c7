package dev.afterack.collector.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.UInt32Value;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.Assessment;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Policy;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceState;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.gates.Gate;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.endpoint.v3.ClusterLoadAssignment;
import io.envoyproxy.envoy.config.listener.v3.Listener;
import io.envoyproxy.envoy.config.route.v3.RouteConfiguration;
import io.envoyproxy.envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What must hold for any application: two channels, which may lead to the same cluster. */
class GrpcPropertiesTest {
  private static final Policy POLICY = new Policy(Duration.ofSeconds(10), Duration.ofSeconds(30));
  private static final int STATUSES = 7;

  /** One resource in one channel's cache. */
  private record Copy(String channel, String name, Message contents, int status, boolean held) {
    boolean isProof() {
      return held && status == ClientResourceStatus.ACKED_VALUE;
    }

    @Override
    public String toString() {
      return "%s in %s, status %d, held: %s".formatted(name, channel, status, held);
    }

    Copy with(int otherStatus, boolean otherHeld) {
      return new Copy(channel, name, contents, otherStatus, otherHeld);
    }
  }

  @Property(seed = "1", tries = 10)
  void anApplicationThatHoldsAllPasses(@ForAll long seed) {
    assertThat(passes(assess(sound(new Random(seed))))).isTrue();
  }

  @Property(seed = "1", tries = 150)
  void nothingIsEffectiveUnlessEveryChannelHasAcceptedIt(@ForAll long seed) {
    List<Copy> copies = troubled(new Random(seed));
    List<String> effective =
        assess(copies).resources().values().stream()
            .filter(status -> status.state() == ResourceState.EFFECTIVE)
            .map(status -> status.key().name())
            .toList();
    assertThat(copies).filteredOn(copy -> effective.contains(copy.name())).allMatch(Copy::isProof);
  }

  @Property(seed = "1", tries = 100)
  void theOrderOfTheAnswerChangesNothing(@ForAll long seed) {
    Random random = new Random(seed);
    List<Copy> copies = troubled(random);
    Assessment inOrder = assess(copies);
    Collections.shuffle(copies, random);
    assertThat(assess(copies)).isEqualTo(inOrder);
  }

  @Property(seed = "1", tries = 150)
  void aCopyOfWhichNothingIsKnownOpensNoGate(@ForAll long seed) {
    Random random = new Random(seed);
    List<Copy> copies = troubled(random);
    int lost = random.nextInt(copies.size());
    copies.set(lost, copies.get(lost).with(ClientResourceStatus.UNKNOWN_VALUE, false));
    assertThat(passes(assess(copies))).as("%s", copies.get(lost)).isFalse();
  }

  private static List<Copy> troubled(Random random) {
    List<Copy> copies = sound(random);
    copies.replaceAll(
        copy -> {
          int status = random.nextInt(STATUSES);
          return status == ClientResourceStatus.ACKED_VALUE || random.nextInt(5) > 0
              ? copy
              : copy.with(status, random.nextBoolean());
        });
    return copies;
  }

  private static List<Copy> sound(Random random) {
    List<Copy> copies = new ArrayList<>();
    for (String channel : List.of("a", "b")) {
      String cluster = "cluster-" + random.nextInt(2);
      Map.of(
              channel,
              listener(channel),
              "to-" + channel,
              routes(channel, cluster),
              cluster,
              cluster(cluster),
              "of-" + cluster,
              endpoints(cluster))
          .entrySet()
          .stream()
          .sorted(Map.Entry.comparingByKey())
          .map(
              each ->
                  new Copy(
                      channel,
                      each.getKey(),
                      each.getValue(),
                      ClientResourceStatus.ACKED_VALUE,
                      true))
          .forEach(copies::add);
    }
    return copies;
  }

  private static Message listener(String channel) {
    var manager = HttpConnectionManager.newBuilder();
    manager.getRdsBuilder().setRouteConfigName("to-" + channel);
    var listener = Listener.newBuilder().setName(channel);
    listener.getApiListenerBuilder().setApiListener(Any.pack(manager.build()));
    return listener.build();
  }

  private static Message routes(String channel, String cluster) {
    var table = RouteConfiguration.newBuilder().setName("to-" + channel);
    var route = table.addVirtualHostsBuilder().addDomains("*").addRoutesBuilder();
    route.getMatchBuilder().setPrefix("");
    route.getRouteBuilder().setCluster(cluster);
    return table.build();
  }

  private static Message cluster(String name) {
    var cluster = Cluster.newBuilder().setName(name).setType(Cluster.DiscoveryType.EDS);
    cluster.getEdsClusterConfigBuilder().setServiceName("of-" + name);
    return cluster.build();
  }

  private static Message endpoints(String cluster) {
    var set = ClusterLoadAssignment.newBuilder().setClusterName("of-" + cluster);
    var group = set.addEndpointsBuilder().setLoadBalancingWeight(UInt32Value.of(1));
    group.getLocalityBuilder().setZone("z");
    var address = group.addLbEndpointsBuilder().getEndpointBuilder().getAddressBuilder();
    address.getSocketAddressBuilder().setAddress("127.0.0.1").setPortValue(80);
    return set.build();
  }

  /** After two reads, which confirm a fault. */
  private static Assessment assess(List<Copy> copies) {
    GrpcAnswers answers = new GrpcAnswers(new Contents());
    Memory memory = Memory.EMPTY;
    for (Instant now : List.of(Instant.EPOCH, Instant.ofEpochSecond(1))) {
      Evidence evidence = Evidence.live(Feed.of(answers.read(answer(copies), now)), Feed.none());
      memory = HealthModel.assess(memory, evidence, POLICY, now).memory();
    }
    return memory.assessment();
  }

  private static boolean passes(Assessment assessment) {
    return Gate.named("traffic", Map.of())
        .decide(List.of(new Proxy("app", Map.of(), assessment)), Instant.ofEpochSecond(1), null)
        .pass();
  }

  private static ClientStatusResponse answer(List<Copy> copies) {
    ClientStatusResponse.Builder answer = ClientStatusResponse.newBuilder();
    Map<String, ClientConfig.Builder> channels = new LinkedHashMap<>();
    for (Copy copy : copies) {
      ClientConfig.Builder config =
          channels.computeIfAbsent(copy.channel(), unused -> answer.addConfigBuilder());
      config.setClientScope("xds:///" + copy.channel()).getNodeBuilder().setId("app");
      Any contents = Any.pack(copy.contents());
      GenericXdsConfig.Builder entry =
          config
              .addGenericXdsConfigsBuilder()
              .setTypeUrl(contents.getTypeUrl())
              .setName(copy.name())
              .setClientStatusValue(copy.status());
      if (copy.held()) {
        entry.setXdsConfig(contents);
      }
    }
    return answer.build();
  }
}
