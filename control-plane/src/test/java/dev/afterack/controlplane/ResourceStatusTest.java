package dev.afterack.controlplane;

import static dev.afterack.controlplane.Fixtures.CERTIFICATE;
import static dev.afterack.controlplane.Fixtures.KEY;
import static dev.afterack.controlplane.Fixtures.KEY_BODY;
import static dev.afterack.controlplane.Fixtures.cluster;
import static dev.afterack.controlplane.Fixtures.parse;
import static dev.afterack.controlplane.Fixtures.route;
import static dev.afterack.controlplane.Fixtures.secret;
import static io.envoyproxy.controlplane.cache.Resources.V3.CLUSTER_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.ENDPOINT_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.LISTENER_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.ROUTE_TYPE_URL;
import static io.envoyproxy.controlplane.cache.Resources.V3.SECRET_TYPE_URL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import dev.afterack.controlplane.ScriptedClient.Protocol;
import dev.afterack.controlplane.ScriptedClient.Received;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.endpoint.v3.ClusterLoadAssignment;
import io.envoyproxy.envoy.config.listener.v3.Listener;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.Secret;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResourceStatusTest {
  private final TestServer server = new TestServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource
  void followsAResourceFromRequestToAck(Protocol protocol) {
    ScriptedClient client = server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a");
    assertThat(server.statuses()).containsExactly("a NOT_SENT DOES_NOT_EXIST");

    long before = Instant.now().getEpochSecond();
    server.publish("v1", route("a", "1"), route("unasked", "1"));
    assertThat(server.statuses()).containsExactly("a STALE REQUESTED");

    Received response = client.receive();
    client.ack(response);
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
    GenericXdsConfig a = server.resource("a");
    assertThat(a.getTypeUrl()).isEqualTo(ROUTE_TYPE_URL);
    assertThat(a.getXdsConfig()).isEqualTo(Any.pack(route("a", "1")));
    assertThat(a.getVersionInfo())
        .isEqualTo(protocol == Protocol.DELTA ? response.resourceVersions().get("a") : "v1");
    assertThat(a.getLastUpdated().getSeconds()).isGreaterThanOrEqualTo(before);
    assertThat(a.hasErrorState()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void listsEveryTypeThatTheServerServes(Protocol protocol) {
    server.publish(
        "v1",
        cluster("c", "1"),
        ClusterLoadAssignment.newBuilder().setClusterName("e").build(),
        Listener.newBuilder().setName("l").build(),
        route("r", "1"),
        secret("s", CERTIFICATE, KEY));
    ScriptedClient client = server.connect(protocol);
    client.subscribe(CLUSTER_TYPE_URL).ack();
    client.subscribe(ENDPOINT_TYPE_URL, "e").ack();
    client.subscribe(LISTENER_TYPE_URL).ack();
    client.subscribe(ROUTE_TYPE_URL, "r").ack();
    client.subscribe(SECRET_TYPE_URL, "s").ack();
    assertThat(server.statuses())
        .containsExactly(
            "c SYNCED ACKED",
            "e SYNCED ACKED",
            "l SYNCED ACKED",
            "r SYNCED ACKED",
            "s SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void aNackFallsOnTheWholeResponseAndStandsStillWhileItIsResent(Protocol protocol) {
    server.publish("v1", route("a", "bad"), route("b", "1"));
    ScriptedClient client = server.connect(protocol).subscribe(ROUTE_TYPE_URL, "a", "b");
    client.nack("a is bad");
    assertThat(server.statuses()).containsExactly("a ERROR NACKED", "b ERROR NACKED");
    GenericXdsConfig b = server.resource("b");
    assertThat(b.getErrorState().getDetails()).isEqualTo("a is bad");
    assertThat(b.getErrorState().getVersionInfo()).isEqualTo(b.getVersionInfo()).isNotEmpty();
    assertThat(b.getErrorState().hasLastUpdateAttempt()).isTrue();

    client.nack("a is bad");
    client.nack("a is bad");
    assertThat(server.responses).hasValue(4);
    assertThat(server.resource("b")).isEqualTo(b);

    client.nack("a is worse");
    assertThat(server.resource("b").getErrorState().getDetails()).isEqualTo("a is worse");
    client.ack();
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "b SYNCED ACKED");
    assertThat(server.resource("b").hasErrorState()).isFalse();
  }

  @Test
  void onDeltaANackOutlastsUnrelatedAcks() {
    server.publish("v1", cluster("a", "bad"));
    ScriptedClient client = server.connect(Protocol.DELTA).subscribe(CLUSTER_TYPE_URL);
    client.nack("a is bad");
    server.publish("v2", cluster("a", "bad"), cluster("b", "1"));
    client.ack();
    assertThat(server.statuses()).containsExactly("a ERROR NACKED", "b SYNCED ACKED");

    server.publish("v3", cluster("a", "fixed"), cluster("b", "1"));
    assertThat(server.statuses()).containsExactly("a STALE NACKED", "b SYNCED ACKED");
    client.ack();
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "b SYNCED ACKED");
  }

  @Test
  void aNonceEchoedWithTheOldVersionIsNoAck() {
    server.publish("v1", cluster("a", "1"));
    ScriptedClient client = server.connect(Protocol.STATE_OF_THE_WORLD).subscribe(CLUSTER_TYPE_URL);
    client.ignore(client.receive());
    assertThat(server.statuses()).containsExactly("a STALE REQUESTED");
  }

  @Test
  void aStaleNonceAnswersItsOwnResponse() {
    server.publish("v1", route("a", "1"));
    ScriptedClient client =
        server.connect(Protocol.STATE_OF_THE_WORLD).subscribe(ROUTE_TYPE_URL, "a");
    Received first = client.receive();
    server.publish("v2", route("a", "2"));
    client.ignore(first);
    Received second = client.receive();

    client.ack(first);
    assertThat(server.statuses()).containsExactly("a STALE REQUESTED");
    client.ack(second);
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void removedAndUnsubscribedResourcesLeave(Protocol protocol) {
    server.publish("v1", cluster("a", "1"), cluster("b", "1"), route("r", "1"), route("s", "1"));
    ScriptedClient client = server.connect(protocol);
    client.subscribe(CLUSTER_TYPE_URL).ack();
    client.subscribe(ROUTE_TYPE_URL, "r", "s").ack();
    client.subscribe(ROUTE_TYPE_URL, "r");
    assertThat(server.statuses())
        .containsExactly("a SYNCED ACKED", "b SYNCED ACKED", "r SYNCED ACKED");

    server.publish("v2", cluster("a", "1"), route("s", "1"));
    client.ack();
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "r NOT_SENT DOES_NOT_EXIST");
    client.subscribe(ROUTE_TYPE_URL);
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void aFrozenStreamShowsWhatTheCacheHolds(Protocol protocol) {
    server.publish("v1", cluster("a", "1"));
    server.connect(protocol).subscribe(CLUSTER_TYPE_URL).ack();
    server.publish("v2", cluster("a", "2"));
    server.publish("v3", cluster("a", "3"), cluster("b", "1"));
    assertThat(server.statuses()).containsExactly("a NOT_SENT REQUESTED", "b NOT_SENT REQUESTED");
    assertThat(server.resource("a").getXdsConfig()).isEqualTo(Any.pack(cluster("a", "3")));
    assertThat(server.resource("a").hasLastUpdated()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void aNewKeyUnderAnUnchangedVersionIsNotSent(Protocol protocol) {
    server.publish("v1", secret("a", CERTIFICATE, "one"), secret("b", CERTIFICATE, "one"));
    server.connect(protocol).subscribe(SECRET_TYPE_URL, "a", "b").ack();
    server.publish("v1", secret("a", CERTIFICATE, "two"), secret("b", CERTIFICATE, "one"));
    assertThat(server.statuses()).containsExactly("a NOT_SENT REQUESTED", "b SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void theOrderOfAMapIsNoDifference(Protocol protocol) {
    String x = "filter_metadata { key: 'x' value {} }";
    String y = "filter_metadata { key: 'y' value {} }";
    server.publish("v1", parse(Cluster.class, "name: 'a' metadata {" + x + y + "}"));
    server.connect(protocol).subscribe(CLUSTER_TYPE_URL).ack();
    server.publish("v1", parse(Cluster.class, "name: 'a' metadata {" + y + x + "}"));
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED");
  }

  @Test
  void aReconnectWithTheSameVersionListsWhatWasNeverSent() {
    server.publish("v1", cluster("a", "1"), cluster("b", "1"));
    server
        .connect(Protocol.STATE_OF_THE_WORLD)
        .holding(CLUSTER_TYPE_URL, "v1")
        .subscribe(CLUSTER_TYPE_URL);
    server.publish("v1", cluster("a", "1"), cluster("b", "changed"));
    assertThat(server.responses).hasValue(0);
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "b NOT_SENT REQUESTED");
    assertThat(server.resource("a").getXdsConfig()).isEqualTo(Any.pack(cluster("a", "1")));
    assertThat(server.resource("a").hasLastUpdated()).isFalse();
  }

  @Test
  void aRestartedServerThatFillsItsCacheLaterListsItToo() {
    server
        .connect(Protocol.STATE_OF_THE_WORLD)
        .holding(CLUSTER_TYPE_URL, "v1")
        .subscribe(CLUSTER_TYPE_URL);
    server.publish("v1", cluster("a", "other"));
    assertThat(server.responses).hasValue(0);
    assertThat(server.resource("a").getXdsConfig()).isEqualTo(Any.pack(cluster("a", "other")));
  }

  @Test
  void aRollbackEndsTheNackAndDoubtsWhatMayHaveApplied() {
    Message[] good = {cluster("changed", "1"), cluster("removed", "1"), cluster("same", "1")};
    server.publish("v1", good);
    ScriptedClient client = server.connect(Protocol.STATE_OF_THE_WORLD).subscribe(CLUSTER_TYPE_URL);
    client.ack();
    server.publish("v2", cluster("changed", "bad"), cluster("same", "1"));
    server.publish("v1", good);
    client.nack("bad");
    assertThat(server.responses).hasValue(2);
    assertThat(server.statuses())
        .containsExactly("changed NOT_SENT ACKED", "removed NOT_SENT ACKED", "same SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void rollingBackTheOnlyChangeIsSynced(Protocol protocol) {
    server.publish("v1", cluster("a", "1"), cluster("b", "1"));
    ScriptedClient client = server.connect(protocol).subscribe(CLUSTER_TYPE_URL);
    client.ack();
    server.publish("v2", cluster("a", "bad"), cluster("b", "1"));
    server.publish("v1", cluster("a", "1"), cluster("b", "1"));
    client.nack("bad");
    assertThat(server.responses).hasValue(2);
    assertThat(server.statuses()).containsExactly("a SYNCED ACKED", "b SYNCED ACKED");
  }

  @ParameterizedTest
  @EnumSource
  void noKeyLeavesInContentsOrNackText(Protocol protocol) {
    Secret secret = secret("s", CERTIFICATE + KEY, KEY);
    server.publish("v1", secret);
    server
        .connect(protocol)
        .subscribe(SECRET_TYPE_URL, "s")
        .nack("Proto constraint validation failed: " + secret);
    GenericXdsConfig reported = server.resource("s");
    assertThat(reported.toString()).doesNotContain(KEY_BODY);
    assertThat(reported.getXdsConfig())
        .isEqualTo(Any.pack(secret("s", CERTIFICATE + "[redacted]", "[redacted]")));
    assertThat(reported.getErrorState().getDetails()).contains("validation failed", "name: \"s\"");
  }
}
