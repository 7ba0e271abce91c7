package dev.afterack.collector.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.Any;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.Assessment;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Policy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that grpc-java does not give, or not on demand, as the model judges them. */
class GrpcAnswersTest {
  private static final ResourceKey APP = new ResourceKey(ResourceType.CLUSTER, "app");
  private static final Policy POLICY = new Policy(Duration.ofSeconds(10), Duration.ofSeconds(30));

  private final GrpcAnswers answers = new GrpcAnswers(new Contents());
  private Memory memory = Memory.EMPTY;
  private Instant now = Instant.EPOCH;

  @ParameterizedTest
  @CsvSource({
    "1, false, PENDING, MISSING", // REQUESTED
    "2, true, PENDING, STALE", // DOES_NOT_EXIST, and kept
    "4, false, REJECTED, REJECTED", // NACKED
    "5, false, MISSING, MISSING", // RECEIVED_ERROR
    "5, true, PENDING, STALE",
    "6, false, MISSING, MISSING", // TIMEOUT
  })
  void judgesEachStatusWithinAndAfterGrace(
      int status, boolean cached, ResourceState soon, ResourceState later) {
    GenericXdsConfig.Builder entry = entry("x").setClientStatusValue(status);
    ClientStatusResponse answer = answer(cached ? entry : entry.clearXdsConfig());
    assess(answer, 0);

    assertThat(assess(answer, 1).resources().get(APP).state()).isEqualTo(soon);
    assertThat(assess(answer, 30).resources().get(APP))
        .extracting(ResourceStatus::state, ResourceStatus::serving)
        .containsExactly(later, cached);
  }

  @Test
  void provesNothingWhileTwoChannelsDiffer() {
    assertThat(assess(answer(entry("x"), entry("y")), 0).resources().get(APP).state())
        .isEqualTo(ResourceState.UNVERIFIED);
    assertThat(assess(answer(entry("y"), entry("y")), 1).resources().get(APP).state())
        .isEqualTo(ResourceState.EFFECTIVE);
  }

  @Test
  void aDeliveryOfTheSameContentsIsNoChange() {
    GenericXdsConfig.Builder entry = entry("x");
    for (int second = 1; second <= 2; second++) {
      entry.getLastUpdatedBuilder().setSeconds(second);
      assertThat(assess(answer(entry), 1).resources().get(APP).provenance().receivedAt()).isNull();
    }
  }

  @Test
  void takesNoControlPlanesWordForProof() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> answers.read(answer(entry("x").setConfigStatus(ConfigStatus.SYNCED)), now))
        .withMessageContaining("--csds");
  }

  @ParameterizedTest
  @CsvSource({
    "grpc:app:1, grpc:app:1, true",
    "GRPC://app:1, grpc:app:1, true",
    "grpcs:[::1]:1, grpcs:[::1]:1, true",
    "grpc:9901, grpc:9901, false"
  })
  void tellsATargetFromAHostNamedGrpc(String text, String spelled, boolean grpc) {
    assertThat(AdminAddress.parse(text))
        .hasToString(spelled)
        .extracting(AdminAddress::grpc)
        .isEqualTo(grpc);
  }

  private Assessment assess(ClientStatusResponse answer, int secondsLater) {
    now = now.plusSeconds(secondsLater);
    Outcome outcome =
        HealthModel.assess(
            memory, Evidence.live(Feed.of(answers.read(answer, now)), Feed.none()), POLICY, now);
    memory = outcome.memory();
    return outcome.assessment();
  }

  private static GenericXdsConfig.Builder entry(String variant) {
    Any cluster = Any.pack(Cluster.newBuilder().setName("app").setAltStatName(variant).build());
    return GenericXdsConfig.newBuilder()
        .setTypeUrl(cluster.getTypeUrl())
        .setName("app")
        .setXdsConfig(cluster)
        .setClientStatus(ClientResourceStatus.ACKED);
  }

  /** Each entry is in a scope of its own. */
  private static ClientStatusResponse answer(GenericXdsConfig.Builder... entries) {
    ClientStatusResponse.Builder answer = ClientStatusResponse.newBuilder();
    for (GenericXdsConfig.Builder entry : entries) {
      answer
          .addConfigBuilder()
          .setClientScope("xds:///t" + answer.getConfigCount())
          .addGenericXdsConfigs(entry)
          .getNodeBuilder()
          .setId("app");
    }
    return answer.build();
  }
}
