package dev.afterack.model.rules;

import static dev.afterack.model.Configs.listener;
import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.ListenerError;
import org.junit.jupiter.api.Test;

class PartlyAppliedTest {
  private static final String LDS = "listener_manager.lds.";

  private final FakeProxy proxy = FakeProxy.healthy();

  private void refuseOneListener() {
    proxy.listenerErrors.add(new ListenerError("bad", "cannot bind", null, null));
    proxy.refuse(LDS);
  }

  @Test
  void listsBothSidesEvenAfterALateStart() {
    proxy.now = proxy.now.plusSeconds(5);
    proxy.put("listener/good", listener("good", "main"));
    refuseOneListener();

    Finding finding = proxy.settle().finding(FindingCode.PARTLY_APPLIED);
    assertThat(finding.related()).containsExactly(ResourceKey.parse("listener/bad"));
    assertThat(finding.impact()).containsExactly(ResourceKey.parse("listener/good"));
    assertThat(proxy.stateOf("listener/good")).isEqualTo("effective");
  }

  @Test
  void remembersARemovalThatTheRefusedResponseMade() {
    proxy.settle().remove("listener/web").remove("route/main");
    refuseOneListener();

    assertThat(proxy.settle().settle().finding(FindingCode.PARTLY_APPLIED).message())
        .contains("removed listener \"web\"");
  }

  @Test
  void staysQuietWhenTheResponseChangedNothing() {
    proxy.settle();
    refuseOneListener();

    assertThat(proxy.settle().findings()).containsExactly("error config-rejected listener/bad");
  }

  @Test
  void doesNotListAnUnchangedTableThatMerelySharesAReusedVersion() {
    proxy.put("listener/api", listener("api", "other")).put("route/other", routes("other", "shop"));
    proxy
        .intend("route/main", Delivery.NACKED, "1", routes("main", "next"), "bad")
        .intend("route/other", Delivery.NACKED, "1", routes("other", "shop"), "bad");

    assertThat(proxy.settle().findings()).containsExactly("error config-rejected route/main");
  }

  @Test
  void listsATableThatChangedBeforeCsdsToldOfTheNack() {
    proxy.put("listener/api", listener("api", "other")).put("route/other", routes("other", "shop"));
    proxy.intend("route/main", Delivery.ACKED, "1", routes("main", "shop"), "").settle();
    String changed = routes("other", "shop").replace("all", "renamed");
    proxy.put("route/other", changed).accept("http.api.rds.other.");
    proxy.refuse("http.api.rds.other.").refuse("http.web.rds.main.").poll();
    proxy
        .intend("route/main", Delivery.NACKED, "2", routes("main", "next"), "bad")
        .intend("route/other", Delivery.NACKED, "2", changed, "bad");

    assertThat(proxy.settle().finding(FindingCode.PARTLY_APPLIED).impact())
        .containsExactly(ResourceKey.parse("route/other"));
  }
}
