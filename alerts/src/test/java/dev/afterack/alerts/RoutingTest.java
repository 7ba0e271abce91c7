package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class RoutingTest {
  private final AlertRig rig = AlertRig.running(4);

  @Test
  void theFirstMatchingRouteTakesAFindingAndTheRestGoesToReceiversThatNoRouteNames() {
    ScriptedReceiver audit = rig.addReceiver("audit");
    ScriptedReceiver shop = rig.addReceiver("shop");
    ScriptedReceiver wasm = rig.addReceiver("wasm");
    rig.route(
        new AlertRoute(AlertRig.onResource("cluster/test-*"), List.of(), false),
        new AlertRoute(AlertMatcher.ANY, List.of("audit"), true),
        AlertRig.to("shop", AlertRig.onResource("*/*shop*")),
        AlertRig.to("wasm", new AlertMatcher(Set.of(), Set.of("WASM-outdated"), "*", null)));
    rig.set(
        "p0",
        rig.rejected("test-shop"),
        rig.rejected("my-shop"),
        rig.rejected("other"),
        rig.finding(FindingCode.WASM_OUTDATED, "shop-plugin"),
        rig.finding(FindingCode.WASM_OUTDATED, "ignored", Severity.INFO));
    rig.pass(40);
    assertThat(audit.heard()).containsExactly("new firing my-shop other");
    assertThat(shop.heard()).containsExactly("new firing my-shop");
    assertThat(wasm.heard()).containsExactly("new firing shop-plugin");
    assertThat(rig.ops.heard()).containsExactly("new firing other");
    assertThat(rig.run.alerts())
        .extracting(each -> each.alert().resource().name() + " " + each.receivers())
        .containsExactly(
            "my-shop [audit, shop]", "other [ops, audit]", "test-shop []", "shop-plugin [wasm]");
  }

  @Test
  void eachTeamHearsOfTheStartAndEndOnItsOwnProxies() {
    ScriptedReceiver teamB = rig.addReceiver("b");
    rig.route(AlertRig.to("b", AlertRig.inZone("b")));
    rig.set("p0", rig.rejected("x"));
    rig.pass(60);
    assertThat(teamB.heard()).isEmpty();
    rig.set("p1", rig.rejected("x"));
    rig.pass(60);
    rig.set("p1");
    rig.pass(60);
    assertThat(teamB.heard()).containsExactly("new firing x", "resolved resolved -x");
    assertThat(teamB.accepted.get(0).alerts().get(0).proxies()).containsExactly("p1");
    assertThat(rig.ops.heard()).containsExactly("new firing x");
  }

  @Test
  void aReceiverThatLostItsRouteHearsOfTheRealEndAndOfNothingElse() {
    rig.set("p0", rig.rejected("x"));
    rig.pass(60);
    ScriptedReceiver next = new ScriptedReceiver("next");
    rig.receivers.add(next);
    rig.route(AlertRig.to("next", AlertMatcher.ANY));
    rig.pass(4000, 10);
    rig.restart();
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("new firing x");
    rig.set("p0");
    rig.pass(60);
    assertThat(rig.ops.heard()).containsExactly("new firing x", "resolved resolved -x");
    assertThat(next.heard())
        .containsExactly("digest firing x", "repeat firing x", "resolved resolved -x");
  }

  @Test
  void aWarningThatBecomesAnErrorElsewhereIsNotCalledResolved() {
    ScriptedReceiver chat = rig.addReceiver("chat");
    rig.route(AlertRig.to("chat", AlertRig.ofSeverity(Severity.WARNING)));
    rig.set("p0", rig.finding(FindingCode.STUCK_WARMING, "x", Severity.WARNING));
    rig.pass(60);
    rig.set("p0", rig.finding(FindingCode.STUCK_WARMING, "x", Severity.ERROR));
    rig.pass(300);
    assertThat(chat.heard()).containsExactly("new firing x");
    assertThat(rig.ops.heard()).containsExactly("new firing x");
  }

  @Test
  void aChangeOfSplitLabelsResolvesNothing() {
    rig.set("p0", rig.rejected("x"));
    rig.pass(60);
    rig.configure(AlertRig.settings(List.of("zone"), List.of()));
    rig.pass(300);
    assertThat(rig.ops.accepted).extracting(Notification::status).containsOnly(Alert.Status.FIRING);
  }

  @Test
  void patternsAreGlobsThatNeverBacktrack() {
    ResourceKey subject = new ResourceKey(ResourceType.CLUSTER, "a".repeat(5000));
    Predicate<String> matches =
        pattern ->
            AlertRig.onResource(pattern).matchesProblem("config-rejected", subject, Severity.ERROR);
    assertThat(matches).accepts("*", "cluster/" + "*a".repeat(100), "*/a*a");
    assertThat(matches)
        .rejects("cluster/" + "*a".repeat(100) + "*b", "cluster/a", "route/*", "cluster/.*");
  }

  @Test
  void refusesAnUnknownCode() {
    assertThatThrownBy(() -> new AlertMatcher(Set.of(), Set.of("config-rejectd"), "*", null))
        .hasMessageStartingWith("config-rejectd (expected: one of config-rejected");
  }
}
