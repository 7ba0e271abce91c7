package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.listener;
import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Sync;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.ListenerError;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigRejectedTest {
  private static final String CDS = "cluster_manager.cds.";
  private static final String MAIN = "http.web.rds.main.";
  private static final String OTHER = "http.api.rds.other.";

  private final FakeProxy proxy = FakeProxy.healthy().settle();

  private void addSecondTable() {
    proxy
        .put("listener/api", listener("api", "other"))
        .put("route/other", routes("other", "shop"))
        .accept("listener_manager.lds.")
        .accept(OTHER)
        .poll();
  }

  @Test
  void namesTheListenerInErrorStateAndSaysThatTheOldOneServes() {
    proxy.listenerErrors.add(new ListenerError("web", "duplicate matcher", null, null));
    proxy.refuse("listener_manager.lds.").settle();

    assertThat(proxy.findings()).containsExactly("error config-rejected listener/web");
    assertThat(proxy.finding(FindingCode.CONFIG_REJECTED).message())
        .contains("duplicate matcher", "older version still serves");
    assertThat(proxy.stateOf("listener/web")).isEqualTo("rejected");
    assertThat(proxy.status("listener/web").serving()).isTrue();
    assertThat(proxy.assessment().sync()).isEqualTo(Sync.NACKED);
  }

  @Test
  void warnsOnTheProxyWhileOnlyTheTypeIsKnownAndClearsOnASuccess() {
    assertThat(proxy.refuse(CDS).settle().findings())
        .containsExactly("warning config-rejected proxy/");
    assertThat(proxy.restartAfterack().settle().findings())
        .containsExactly("warning config-rejected proxy/");
    assertThat(proxy.accept(CDS).poll().findings()).isEmpty();
  }

  @Test
  void admitsThatItCannotJudgeARejectionFromBeforeTheFirstPoll() {
    FakeProxy late = FakeProxy.healthy().refuse(CDS).settle();

    assertThat(late.findings()).isEmpty();
    assertThat(late.assessment().visibility())
        .extracting(BlindSpot::evidence)
        .contains("earlier NACK");
  }

  @Test
  void convictsTheOnlyRouteTableThatWasNotAccepted() {
    addSecondTable();
    proxy.refuse(MAIN).refuse(OTHER).accept(OTHER).settle();

    assertThat(proxy.findings()).containsExactly("error config-rejected route/main");
    assertThat(proxy.accept(OTHER).poll().findings())
        .containsExactly("error config-rejected route/main");
    assertThat(proxy.accept(MAIN).poll().findings()).isEmpty();
  }

  @Test
  void leavesSeveralSuspectsUnverifiedAndDoesNotConvictTheOneThatIsNeverResent() {
    addSecondTable();
    proxy.refuse(MAIN).refuse(OTHER).settle();

    assertThat(proxy.findings()).containsExactly("warning config-rejected proxy/");
    assertThat(List.of(proxy.stateOf("route/main"), proxy.stateOf("route/other")))
        .containsOnly("unverified");

    proxy.count(MAIN + "update_rejected", 50).count(OTHER + "update_rejected", 50).accept(MAIN);
    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void blamesTheClusterThatTheNackNamesAndListsThoseHeldBackWithIt() {
    String nack = "Proto constraint validation failed: name: \"bad\" connect_timeout {}";
    proxy
        .intend("cluster/shop", Delivery.NACKED, "2", cluster("shop"), nack)
        .intend("cluster/bad", Delivery.NACKED, "2", cluster("bad"), nack)
        .intend("cluster/good", Delivery.NACKED, "2", cluster("good"), nack)
        .refuse(CDS)
        .settle();

    assertThat(proxy.findings()).containsExactly("error config-rejected cluster/bad");
    assertThat(proxy.finding(FindingCode.CONFIG_REJECTED).impact())
        .containsExactly(ResourceKey.parse("cluster/good"));
    assertThat(proxy.stateOf("cluster/good")).isEqualTo("rejected");
    assertThat(proxy.status("cluster/good").serving()).isFalse();
    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("effective");
  }

  @Test
  void neverRejectsContentsThatAreLive() {
    proxy
        .intend(
            "cluster/shop",
            Delivery.NACKED,
            "2",
            cluster("shop"),
            "Error adding/updating cluster(s) shop: bad")
        .settle();

    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("effective");
  }

  @Test
  void seesThroughTheAckOfARetriedClusterThatNeverWarms() {
    proxy
        .add("cluster/shop", Phase.WARMING, "2", "{name: shop, lb_policy: RING_HASH}")
        .refuse(CDS)
        .accept(CDS)
        .settle();

    assertThat(proxy.findings()).containsExactly("error config-rejected cluster/shop");
  }

  @Test
  void keepsWhatCsdsShowedWhileCsdsIsDown() {
    proxy.intend("route/main", Delivery.NACKED, "2", routes("main", "next"), "bad regex").settle();
    proxy.csdsDown = true;

    assertThat(proxy.pollFor(Duration.ofMinutes(2)).findings())
        .containsExactly("error config-rejected route/main");
    assertThat(proxy.stateOf("route/main")).isEqualTo("rejected");
    assertThat(
            proxy
                .put("route/main", routes("main", "shop").replace("all", "fixed"))
                .poll()
                .findings())
        .isEmpty();
  }

  @Test
  void reportsANackFromCsdsAlone() {
    FakeProxy unseen = new FakeProxy();
    unseen.adminPolled = false;
    String nack = "Error adding/updating cluster(s) bad: no CA";
    unseen
        .intend("cluster/bad", Delivery.NACKED, "2", cluster("bad"), nack)
        .intend("cluster/shop", Delivery.NACKED, "2", cluster("shop"), nack)
        .settle();

    assertThat(unseen.findings()).containsExactly("error config-rejected cluster/bad");
    assertThat(unseen.stateOf("cluster/shop")).isEqualTo("unverified");
  }

  @Test
  void doesNotConvictATableWhoseWaitAnotherTablesNackMayHaveEnded() {
    proxy.put("listener/api", listener("api", "other")).refuse(MAIN).refuse(OTHER).settle();

    assertThat(proxy.findings())
        .containsExactlyInAnyOrder(
            "error reference-missing route/other", "warning config-rejected proxy/");
    assertThat(proxy.accept(MAIN).settle().settle().findings())
        .containsExactly("error reference-missing route/other");
  }

  @Test
  void doesNotConvictTheInnocentWhenTheLastResendAndTheRepairShareAPoll() {
    addSecondTable();
    proxy.refuse(MAIN).refuse(OTHER).poll().refuse(MAIN).refuse(OTHER).poll();
    proxy.refuse(MAIN).refuse(OTHER).accept(MAIN).poll();

    assertThat(proxy.findings()).containsExactly("warning config-rejected proxy/");
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void holdsSteadyWhileResendsGoOnAmidChurn() {
    addSecondTable();
    proxy.bootstrap = "{dynamic_resources: {ads_config: {api_type: DELTA_GRPC}}}";
    for (int poll = 0; poll < 8; poll++) {
      proxy.count(MAIN + "update_rejected", 9).count(OTHER + "update_rejected", 9);
      proxy.accept(OTHER).poll();
      if (poll > 1) {
        assertThat(proxy.findings()).containsExactly("warning config-rejected proxy/");
      }
    }
  }

  @Test
  void blamesTheTableWhoseValueTheNackQuotes() {
    addSecondTable();
    String nack = "missing ): /(unclosed";
    String bad = routes("main", "shop").replace("prefix: /", "safe_regex: {regex: '/(unclosed'}");
    proxy
        .intend("route/main", Delivery.NACKED, "2", bad, nack)
        .intend("route/other", Delivery.NACKED, "2", routes("other", "next"), nack);

    assertThat(proxy.settle().findings()).containsExactly("error config-rejected route/main");
    assertThat(proxy.stateOf("route/other")).isEqualTo("rejected");
  }

  @Test
  void raisesNothingThatHiddenSuccessesCouldNeverClear() {
    proxy.bootstrap =
        "{dynamic_resources: {}, stats_config: {stats_matcher: {inclusion_list: {patterns: [{suffix: update_rejected}]}}}}";

    assertThat(proxy.refuse(CDS).settle().findings()).isEmpty();
    assertThat(proxy.assessment().visibility())
        .extracting(BlindSpot::evidence)
        .contains("earlier NACK");
  }

  @Test
  void blamesNeitherOfTwoClustersThatTheNackDoesNotTellApart() {
    proxy
        .intend("cluster/shop", Delivery.NACKED, "2", edsCluster("shop"), "no reason")
        .intend("cluster/pay", Delivery.NACKED, "2", cluster("pay"), "no reason");

    assertThat(proxy.outlastGrace().findings()).containsExactly("error config-rejected proxy/");
    assertThat(List.of(proxy.stateOf("cluster/shop"), proxy.stateOf("cluster/pay")))
        .containsOnly("rejected");
  }

  @Test
  void followsScopesVirtualHostsAndRuntimeLayers() {
    for (String stats :
        List.of("http.web.scoped_rds.all.", "http.web.rds.vhds.main.", "runtime.")) {
      proxy.accept(stats).poll().refuse(stats).settle();
      assertThat(proxy.findings()).as(stats).containsExactly("warning config-rejected proxy/");
      assertThat(proxy.accept(stats).poll().findings()).as(stats).isEmpty();
    }
  }

  @Test
  void keepsTheSuspectsOfOneTypeBesideTheNackOfAnother() {
    addSecondTable();
    proxy.refuse(MAIN).refuse(OTHER).refuse(CDS).settle();

    assertThat(proxy.stateOf("route/main")).isEqualTo("unverified");
  }

  @Test
  void doesNotCallARefusedTableMissingWhileCsdsLags() {
    proxy.intend("route/main", Delivery.ACKED, "1", routes("main", "shop"), "").settle();
    proxy.put("listener/web", listener("web", "next")).remove("route/main");

    assertThat(proxy.refuse("http.web.rds.next.").settle().findings())
        .containsExactly("error config-rejected route/next");
  }
}
