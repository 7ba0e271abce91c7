package dev.afterack.model.analysis;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.listener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Trees;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.ListenerError;
import org.junit.jupiter.api.Test;

class ForgottenNacksTest {
  private static final String LDS = Subscriptions.LDS;
  private static final String REJECTED = "error config-rejected listener/api";
  private static final String AT_PORT = "{name: %s, address: {socket_address: {port_value: 81}}}";

  private final FakeProxy proxy = FakeProxy.healthy();

  ForgottenNacksTest() {
    proxy.bootstrap = "{dynamic_resources: {ads_config: {api_type: DELTA_GRPC}}}";
    proxy.settle();
  }

  private FakeProxy refuseApi() {
    Content attempted = Trees.content(AT_PORT.formatted("api"));
    proxy.listenerErrors.add(new ListenerError("api", "duplicate matcher", null, attempted));
    return proxy.refuse(LDS).settle();
  }

  private FakeProxy change(String name, String yaml) {
    return proxy.put("listener/" + name, yaml).count("listener_manager.listener_modified", 1);
  }

  private FakeProxy ack() {
    proxy.listenerErrors.clear();
    return proxy.accept(LDS).poll();
  }

  private FakeProxy ackUnrelatedUpdate() {
    change("other", listener("other", "main"));
    return ack();
  }

  @Test
  void outlastsUnrelatedAcksAndARestartUntilTheListenerArrives() {
    refuseApi();

    assertThat(ackUnrelatedUpdate().findings()).containsExactly(REJECTED);
    assertThat(proxy.restartAfterack().settle().findings()).containsExactly(REJECTED);
    assertThat(proxy.finding(FindingCode.CONFIG_REJECTED).message())
        .contains("duplicate matcher", "ACKed only others");

    change("api", listener("api", "main"));
    assertThat(ack().findings()).isEmpty();
  }

  @Test
  void endsWithAnAckThatChangesNothingEvenIfNobodyWatched() {
    proxy.put("listener/api", listener("api", "main")).accept(LDS).poll();
    refuseApi();
    ackUnrelatedUpdate();
    assertThat(proxy.stateOf("listener/api")).isEqualTo("rejected");

    proxy.restartAfterack();
    assertThat(ack().findings()).isEmpty();
  }

  @Test
  void endsWhenAllThatTheRefusedResponseChangedIsRolledBack() {
    change("web", listener("web", "main").replace("hcm", "renamed"));
    assertThat(refuseApi().findings()).contains(REJECTED, "warning partly-applied proxy/");

    change("web", listener("web", "main"));
    assertThat(ack().findings()).isEmpty();
  }

  @Test
  void endsWhenAnotherListenerTakesItsAddress() {
    refuseApi();
    change("api-2", AT_PORT.formatted("api-2"));

    assertThat(ack().findings()).isEmpty();
  }

  @Test
  void outlastsAControlPlaneThatForgetsUntilItIntendsSomethingElse() {
    String bad = edsCluster("shop");
    proxy.intend("cluster/shop", Delivery.NACKED, "2", bad, "no CA").settle();
    proxy.intend("cluster/shop", Delivery.ACKED, "3", bad, "").outlastGrace();
    assertThat(proxy.findings()).containsExactly("error config-rejected cluster/shop");

    proxy.intend("cluster/shop", Delivery.ACKED, "4", cluster("shop"), "");
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void admitsThatAClustersNackMayOutliveTheNextAck() {
    proxy.refuse(Subscriptions.CDS).settle().accept(Subscriptions.CDS).settle();

    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.assessment().visibility())
        .extracting(BlindSpot::evidence)
        .contains("earlier NACK");
  }
}
