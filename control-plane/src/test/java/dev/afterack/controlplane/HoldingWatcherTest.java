package dev.afterack.controlplane;

import static dev.afterack.controlplane.Fixtures.cluster;
import static dev.afterack.controlplane.Fixtures.route;
import static io.envoyproxy.controlplane.cache.Resources.V3.CLUSTER_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.ENDPOINT_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.ROUTE_TYPE_URL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.afterack.controlplane.ScriptedClient.Protocol;
import io.envoyproxy.envoy.config.endpoint.v3.ClusterLoadAssignment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HoldingWatcherTest {
  private final TestServer server = new TestServer(true);

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource
  void holdsAWildcardUntilTheNextVersion(Protocol protocol) {
    server.publish("v1", cluster("a", "bad"));
    ScriptedClient client = server.connect(protocol).subscribe(CLUSTER_TYPE_URL);
    client.nack("bad");
    assertThat(server.responses).hasValue(1);
    assertThat(server.statuses()).containsExactly("a ERROR NACKED");

    server.publish("v2", cluster("a", "fixed"));
    client.ack();
    assertThat(server.responses).hasValue(2);
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
    assertThat(server.answeredVersions).as("what other callbacks see").doesNotContain("v1");
  }

  @ParameterizedTest
  @EnumSource
  void holdsNamesThatWereNeverAckedAndDeliversAllOfThemOnceFixed(Protocol protocol) {
    server.publish("v1", route("a", "bad"), route("b", "1"));
    ScriptedClient client = server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a", "b");
    client.nack("bad");
    assertThat(server.responses).hasValue(1);

    server.publish("v2", route("a", "fixed"), route("b", "1"));
    client.ack();
    if (protocol == Protocol.DELTA) {
      client.ack();
    }
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "b SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void aChangedSubscriptionGoesOutAtOnceAndIsHeldInTurn(Protocol protocol) {
    server.publish("v1", route("a", "bad"), route("b", "1"));
    ScriptedClient client = server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a");
    client.nack("bad");
    client.subscribe(ROUTE_TYPE_URL, "a", "b");
    assertThat(server.responses).hasValue(2);
    client.nack("bad");
    assertThat(server.responses).hasValue(2);

    client.subscribe(ROUTE_TYPE_URL, "b").ack();
    assertThat(server.statuses()).containsExactly("b SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void aVersionPublishedBeforeTheNackArrivesIsNotHeld(Protocol protocol) {
    server.publish("v1", route("a", "bad"));
    ScriptedClient client = server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a");
    server.publish("v2", route("a", "fixed"));
    client.nack("bad");
    client.ack();
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
  }

  @Test
  void twoRejectedResourcesDoNotTakeTurnsOnDelta() {
    server.publish("v1", route("a", "bad"), route("b", "bad"));
    ScriptedClient client = server.connect(Protocol.DELTA).subscribe(ROUTE_TYPE_URL, "a", "b");
    client.nack("bad");
    server.publish("v2", route("a", "still bad"), route("b", "bad"));
    client.nack("bad");
    assertThat(server.responses).hasValue(2);
  }

  @Test
  void aRollbackIsSentSoThatItUndoesWhatPartlyApplied() {
    server.publish("v1", cluster("a", "1"));
    ScriptedClient client = server.connect(Protocol.STATE_OF_THE_WORLD).subscribe(CLUSTER_TYPE_URL);
    client.ack();
    server.publish("v2", cluster("b", "bad"));
    client.nack("bad");
    server.publish("v1", cluster("a", "1"));
    assertThat(client.receive().version()).isEqualTo("v1");
  }

  @Test
  void endpointsAreStillResentForAChangedCluster() {
    Message endpoints = ClusterLoadAssignment.newBuilder().setClusterName("a").build();
    server.publish("v1", cluster("a", "1"), endpoints);
    ScriptedClient client =
        server.connect(Protocol.STATE_OF_THE_WORLD).subscribe(ENDPOINT_TYPE_URL, "a");
    client.subscribe(CLUSTER_TYPE_URL).nack("bad endpoints");
    client.ack();
    assertThat(client.receive().typeUrl()).isEqualTo(ENDPOINT_TYPE_URL);
  }

  @ParameterizedTest
  @EnumSource
  void oneNodesNackHoldsNothingFromAnother(Protocol protocol) {
    server.publish("v1", route("a", "1"));
    server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a").nack("bad");
    assertThat(server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a").receive().version())
        .isEqualTo("v1");
  }
}
