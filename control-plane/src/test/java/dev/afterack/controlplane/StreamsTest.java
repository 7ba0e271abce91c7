package dev.afterack.controlplane;

import static dev.afterack.controlplane.Fixtures.cluster;
import static dev.afterack.controlplane.Fixtures.route;
import static io.envoyproxy.controlplane.cache.Resources.V3.CLUSTER_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.ROUTE_TYPE_URL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.Any;
import dev.afterack.controlplane.ScriptedClient.Protocol;
import io.envoyproxy.controlplane.server.DiscoveryServerCallbacks;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.config.core.v3.TypedExtensionConfig;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamsTest {
  private static final Node NODE = Node.newBuilder().setId("edge-1").build();
  private static final String ECDS =
      "type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig";

  private TestServer server = new TestServer(true);

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource
  void separateStreamsMakeOneNodeThatLeavesWithTheLast(Protocol protocol) {
    server.publish("v1", route("a", "1"), route("b", "1"));
    ScriptedClient first =
        new ScriptedClient(server, protocol, NODE, false).subscribe(ROUTE_TYPE_URL, "a");
    ScriptedClient second =
        new ScriptedClient(server, protocol, NODE, false).subscribe(ROUTE_TYPE_URL, "b");
    first.nack("bad");
    second.ack();
    assertThat(server.statuses()).containsExactly("a ERROR NACKED", "b SYNCED ACKED");

    first.close();
    await()
        .atMost(TestServer.PATIENCE)
        .until(() -> server.statuses().equals(List.of("b SYNCED ACKED")));
    second.cancel();
    await().atMost(TestServer.PATIENCE).until(() -> server.nodes().isEmpty());
  }

  @Test
  void aStreamThatTheServerEndsWithoutACallbackLeavesToo() {
    ScriptedClient client = server.connect(Protocol.DELTA).subscribe(CLUSTER_TYPE_URL);
    assertThat(server.nodes()).hasSize(1);
    client.subscribe("");
    await().atMost(TestServer.PATIENCE).until(() -> server.nodes().isEmpty());
  }

  @ParameterizedTest
  @EnumSource
  void aSilentStreamYieldsToANewerOneAndALiveOneShowsItsFault(Protocol protocol) {
    server.publish("v1", cluster("a", "1"), route("r", "1"), route("s", "1"));
    ScriptedClient older =
        server.connect(protocol).subscribe(CLUSTER_TYPE_URL).subscribe(ROUTE_TYPE_URL, "r", "s");
    ScriptedClient newer = server.connect(protocol);
    newer.subscribe(CLUSTER_TYPE_URL).ack();
    newer.subscribe(ROUTE_TYPE_URL, "r").ack();
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "r SYNCED ACKED");

    older.nack("bad");
    assertThat(server.statuses())
        .containsExactly("a ERROR NACKED", "r STALE REQUESTED", "s STALE REQUESTED");
  }

  @ParameterizedTest
  @EnumSource
  void anyOtherWatcherReportsWhatWasSent(Protocol protocol) {
    server.close();
    server =
        new TestServer(cache -> ClientStatus.builder(new HoldingWatcher(cache, new OpenStreams())));
    server.publish("v1", cluster("a", "1"), cluster("b", "1"));
    ScriptedClient client =
        server.connect(protocol).subscribe(CLUSTER_TYPE_URL).subscribe(ROUTE_TYPE_URL, "r");
    client.ack();
    server.publish("v2", cluster("a", "2"));
    server.publish("v3", cluster("a", "3"));
    assertThat(server.statuses()).containsExactly("a STALE REQUESTED", "r NOT_SENT REQUESTED");
    assertThat(server.resource("a").getXdsConfig()).isEqualTo(Any.pack(cluster("a", "2")));
  }

  @Test
  void aSnapshotCacheNeedsItsNodeGroup() {
    assertThatThrownBy(() -> ClientStatus.builder(server.cache))
        .hasMessageContaining("builder(cache, nodeGroup)");
  }

  @Test
  void aNodeGroupThatThrowsHarmsNeitherTheStreamNorOtherNodes() {
    server.close();
    server =
        new TestServer(
            cache ->
                ClientStatus.builder(
                    cache, node -> Map.of("edge-1", "all").get(node.getId()).trim()));
    server.publish("v1", cluster("a", "1"));
    Node stranger = Node.newBuilder().setId("stranger").build();
    new ScriptedClient(server, Protocol.STATE_OF_THE_WORLD, stranger, true)
        .holding(CLUSTER_TYPE_URL, "v0")
        .subscribe(CLUSTER_TYPE_URL)
        .ack();
    new ScriptedClient(server, Protocol.DELTA, stranger, true).subscribe(CLUSTER_TYPE_URL).ack();
    server.connect(Protocol.DELTA).subscribe(CLUSTER_TYPE_URL).ack();
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
  }

  @Test
  void anotherServerCanReportTypesThatSnapshotsLack() throws Exception {
    DiscoveryServerCallbacks callbacks = server.status.callbacks();
    Any filter = Any.pack(TypedExtensionConfig.newBuilder().setName("filter").build());
    Any widget =
        Any.pack(cluster("widget", "1")).toBuilder().setTypeUrl("example.com/acme.Widget").build();
    Map<String, Any> sent = Map.of("filter", filter, "widget", widget);
    long id = 0;
    for (var each : sent.entrySet()) {
      String typeUrl = each.getValue().getTypeUrl();
      DiscoveryRequest request =
          DiscoveryRequest.newBuilder().setNode(NODE).addResourceNames(each.getKey()).build();
      callbacks.onStreamOpen(++id, typeUrl);
      callbacks.onV3StreamRequest(id, request);
      callbacks.onV3StreamResponse(
          id,
          request,
          DiscoveryResponse.newBuilder()
              .setTypeUrl(typeUrl)
              .setVersionInfo("v1")
              .setNonce("n")
              .addResources(each.getValue())
              .build());
      callbacks.onV3StreamRequest(
          id, request.toBuilder().clearNode().setVersionInfo("v1").setResponseNonce("n").build());
    }
    assertThat(server.statuses()).containsExactly("widget SYNCED ACKED", "filter SYNCED ACKED");
    assertThat(server.resource("filter").getTypeUrl()).isEqualTo(ECDS);
    assertThat(server.resource("widget").getXdsConfig()).isEqualTo(widget);
  }

  @Test
  void aDeltaClientIsBelievedAboutTheVersionsThatItBrings() throws Exception {
    server.publish("v1", cluster("a", "1"), cluster("b", "1"));
    String version =
        server.cache.getSnapshot("all").clusters().versionedResources().get("a").version();
    DiscoveryServerCallbacks callbacks = server.status.callbacks();
    callbacks.onStreamOpen(0, "");
    callbacks.onV3StreamDeltaRequest(
        0,
        DeltaDiscoveryRequest.newBuilder()
            .setNode(NODE)
            .setTypeUrl(CLUSTER_TYPE_URL)
            .putInitialResourceVersions("a", version)
            .putInitialResourceVersions("b", "older")
            .build());
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "b NOT_SENT REQUESTED");
  }
}
