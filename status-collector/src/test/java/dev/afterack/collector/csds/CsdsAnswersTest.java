package dev.afterack.collector.csds;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.StringValue;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsdsAnswersTest {
  private static final ResourceKey APP = ResourceKey.parse("cluster/app");
  private static final Any CLUSTER = Any.pack(Cluster.newBuilder().setName("app").build());

  @ParameterizedTest
  @CsvSource({
    "SYNCED, UNKNOWN, , ACKED, v1, true",
    "STALE, REQUESTED, , SENT, v1, true",
    "ERROR, NACKED, v1, NACKED, v1, true",
    "STALE, NACKED, v1, NACKED, v1, true",
    "STALE, NACKED, v0, SENT, v1, true",
    "NOT_SENT, NACKED, v0, NOT_SENT, v1, true",
    "NOT_SENT, DOES_NOT_EXIST, , ABSENT, v1, true",
    "UNKNOWN, ACKED, , ACKED, v1, true",
    "UNKNOWN, NACKED, v2, NACKED, v2, false",
    "UNKNOWN, UNKNOWN, , UNKNOWN, v1, true",
  })
  void readsBothStatuses(
      ConfigStatus server,
      ClientResourceStatus client,
      String refused,
      Delivery delivery,
      String version,
      boolean hasContent) {
    GenericXdsConfig.Builder entry =
        entry(CLUSTER).setVersionInfo("v1").setConfigStatus(server).setClientStatus(client);
    if (refused != null) {
      entry.getErrorStateBuilder().setVersionInfo(refused).setDetails("password: \"hunter2\"");
    }

    Intended intended = read(node().addGenericXdsConfigs(entry)).resources().get(APP);

    assertThat(intended.delivery()).isEqualTo(delivery);
    assertThat(intended.version()).isEqualTo(version);
    assertThat(intended.content() != null).isEqualTo(hasContent);
    assertThat(intended.error())
        .isEqualTo(delivery == Delivery.NACKED ? "password: \"[redacted]\"" : "");
  }

  @Test
  void theYearOneIsGosWordForNever() {
    GenericXdsConfig.Builder entry = entry(CLUSTER).setConfigStatus(ConfigStatus.STALE);
    entry
        .getLastUpdatedBuilder()
        .setSeconds(Instant.parse("0001-01-01T00:00:00Z").getEpochSecond());

    assertThat(read(node().addGenericXdsConfigs(entry)).resources().get(APP).sentAt()).isNull();
  }

  @Test
  void anEntryWithoutANameSpeaksForItsType() {
    Intent intent =
        read(
            node()
                .addGenericXdsConfigs(
                    GenericXdsConfig.newBuilder()
                        .setTypeUrl(CLUSTER.getTypeUrl())
                        .setConfigStatus(ConfigStatus.ERROR)));

    assertThat(intent.resources()).isEmpty();
    assertThat(intent.types().get(ResourceType.CLUSTER).delivery()).isEqualTo(Delivery.NACKED);
  }

  @Test
  @SuppressWarnings("deprecation")
  void readsTheOlderLayout() {
    ClientConfig.Builder node = node();
    node.addXdsConfigBuilder()
        .setStatus(ConfigStatus.SYNCED)
        .getClusterConfigBuilder()
        .setVersionInfo("v7")
        .addDynamicActiveClustersBuilder()
        .setCluster(CLUSTER);
    node.addXdsConfigBuilder().setStatus(ConfigStatus.STALE).getListenerConfigBuilder();

    Intent intent = read(node);

    assertThat(intent.resources().get(APP).version()).isEqualTo("v7");
    assertThat(intent.resources().get(APP).delivery()).isEqualTo(Delivery.ACKED);
    assertThat(intent.types().get(ResourceType.LISTENER).delivery()).isEqualTo(Delivery.SENT);
  }

  @Test
  void marksWhatItCannotDecodeAndKeepsTheRest() {
    Cluster.Builder cluster = Cluster.newBuilder().setName("app").setLbPolicyValue(99);
    cluster.setAltStatName("a key was here: [redacted]");
    cluster
        .getTransportSocketBuilder()
        .getTypedConfigBuilder()
        .setTypeUrl("type.googleapis.com/acme.Socket")
        .setValue(ByteString.copyFromUtf8("hunter2"));

    Value tree =
        read(node().addGenericXdsConfigs(entry(Any.pack(cluster.build()))))
            .resources()
            .get(APP)
            .content()
            .tree();

    assertThat(tree.fields()).containsExactly("@undecoded", "@unknown", "name", "transport_socket");
    assertThat(tree.at("transport_socket", "typed_config").toString().replace('"', '\''))
        .isEqualTo(
            "{'@type':'type.googleapis.com/acme.Socket','@undecoded':true,'@unknown':'[redacted]'}");
  }

  @Test
  void convertsAPayloadOnceWhileItIsInEveryAnswer() {
    List<String> converted = new ArrayList<>();
    Memo<StringValue, Boolean> memo = new Memo<>(text -> converted.add(text.getValue()));

    for (List<String> answer : List.of(List.of("a", "a", "b"), List.of("a"), List.of("a", "b"))) {
      answer.forEach(text -> memo.get(StringValue.of(text)));
      memo.endAnswer();
    }

    assertThat(converted).containsExactly("a", "b", "b");
  }

  private static GenericXdsConfig.Builder entry(Any cluster) {
    return GenericXdsConfig.newBuilder()
        .setTypeUrl(cluster.getTypeUrl())
        .setName("app")
        .setXdsConfig(cluster);
  }

  private static ClientConfig.Builder node() {
    ClientConfig.Builder config = ClientConfig.newBuilder();
    config.getNodeBuilder().setId("edge");
    return config;
  }

  private static Intent read(ClientConfig.Builder node) {
    ClientStatusResponse answer = ClientStatusResponse.newBuilder().addConfig(node).build();
    return new CsdsAnswers(new Contents()).read(answer, Instant.EPOCH).nodes().get("edge");
  }
}
