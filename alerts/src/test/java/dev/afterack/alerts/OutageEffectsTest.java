package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutageEffectsTest {
  private static final String OUTAGE = "control-plane-disconnected";

  private final AlertRig rig = AlertRig.running(4);

  private Finding disconnected() {
    return rig.finding(FindingCode.CONTROL_PLANE_DISCONNECTED, "");
  }

  private Finding warming(String cluster) {
    return rig.finding(FindingCode.STUCK_WARMING, cluster);
  }

  @Test
  void anOutageIsOneAlertAndHoldsBackOnlyWhatItExplains() {
    rig.configure(AlertRig.settings(List.of("zone"), List.of()));
    rig.controlPlanesDown.put("cp:18000", "connection refused");
    rig.set(
        "p0",
        disconnected(),
        warming("explained"),
        rig.finding(FindingCode.WASM_CRASHED, "unrelated"));
    rig.set("p1", disconnected());
    rig.set("p2", warming("connected"));
    rig.pass(600);
    assertThat(rig.ops.heard()).containsExactly("new firing connected unrelated " + OUTAGE);
    assertThat(rig.states()).contains("stuck-warming held");
  }

  @Test
  void whatOutlastsTheOutageFiresAndWhatHealsWithItDoesNot() {
    Finding lasting = warming("lasting");
    Finding healing = warming("healing");
    rig.set("p0", disconnected(), lasting, healing);
    rig.pass(100);
    rig.set("p0", lasting, healing);
    rig.pass(15);
    rig.set("p0", lasting);
    rig.pass(100);
    assertThat(rig.ops.heard())
        .containsExactlyInAnyOrder(
            "new firing " + OUTAGE, "resolved resolved -" + OUTAGE, "new firing lasting");
  }

  @Test
  void anEffectThatShowsBeforeTheOutagesGraceEndsIsHeldToo() {
    Finding outage = disconnected();
    Finding effect = rig.finding(FindingCode.REFERENCE_MISSING, "a");
    rig.put("p0", Verdict.FAILING, Sync.DISCONNECTED, rig.now, effect);
    rig.pass(45);
    rig.put("p0", Verdict.FAILING, Sync.DISCONNECTED, rig.now, effect, outage);
    rig.pass(300);
    assertThat(rig.ops.heard()).containsExactly("new firing " + OUTAGE);
  }

  @Test
  void aDisconnectionThatNeverBecomesAnAlertHoldsNothingForLong() {
    rig.put("p0", Verdict.FAILING, Sync.DISCONNECTED, rig.now, warming("a"));
    rig.set(
        "p1", rig.finding(FindingCode.CONTROL_PLANE_DISCONNECTED, "", Severity.INFO), warming("b"));
    rig.pass(160);
    assertThat(rig.ops.heard()).containsExactly("new firing b", "new firing a");
  }

  @Test
  void itDoesNotExplainWhatCameBeforeIt() {
    Finding earlier = warming("a");
    rig.set("p0", earlier);
    rig.pass(25);
    rig.set("p0", earlier, disconnected());
    rig.pass(10);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void itExplainsEmptyClustersOnlyWhereEndpointsExpired() {
    Finding outage =
        new Finding(
            FindingCode.CONTROL_PLANE_DISCONNECTED,
            Severity.WARNING,
            ResourceKey.PROXY,
            List.of(),
            List.of(new ResourceKey(ResourceType.ENDPOINTS, "expired")),
            "Cut off.",
            "Reconnect.",
            List.of(),
            rig.now);
    FindingCode empty = FindingCode.NO_HEALTHY_ENDPOINTS;
    rig.set("p0", outage, rig.finding(empty, "expired"), rig.finding(empty, "dead"));
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("new firing dead " + OUTAGE);
  }

  @Test
  void aReceiverThatDoesNotHearOfTheOutageHearsOfItsEffects() {
    ScriptedReceiver pager = rig.addReceiver("pager");
    rig.route(AlertRig.to("pager", AlertRig.ofSeverity(Severity.ERROR)));
    rig.set("p0", disconnected(), warming("a"));
    rig.pass(100);
    assertThat(pager.heard()).containsExactly("new firing a");
    assertThat(rig.ops.heard()).containsExactly("new firing " + OUTAGE);
  }

  @Test
  void aSourceThatIsDownExplainsWhyItsProxiesAreUnknown() {
    rig.controlPlanesDown.put("cp:18000", "connection refused");
    List.copyOf(rig.proxies.keySet()).forEach(id -> rig.setUnknown(id, null));
    rig.pass(300);
    assertThat(rig.ops.heard()).containsExactly("new firing " + OUTAGE);
    assertThat(rig.ops.accepted.get(0).alerts().get(0).message())
        .contains("cp:18000", "connection refused");
    assertThat(rig.states()).contains("proxies-unknown held");
  }

  @Test
  void aFailingPodWatchIsAnAlertOfItsOwn() {
    rig.sourcesFailing.put("kubernetes shop/app=edge", "RBAC must allow it.");
    rig.pass(300);
    assertThat(rig.ops.accepted.get(0).alerts().get(0).message())
        .contains("shop/app=edge", "RBAC must allow it.");
    rig.sourcesFailing.clear();
    rig.pass(300);
    assertThat(rig.ops.heard())
        .containsExactly("new firing source-failing", "resolved resolved -source-failing");
  }

  @Test
  void aProxyThatReconnectsLateIsPartOfTheSameOutage() {
    AlertRig rig = AlertRig.running(2);
    rig.controlPlanesDown.put("cp:18000", "refused");
    rig.put("p0", Verdict.OK, Sync.DISCONNECTED, rig.now);
    rig.pass(40);
    rig.controlPlanesDown.clear();
    rig.pass(40);
    rig.put(
        "p0",
        Verdict.WARNING,
        Sync.DISCONNECTED,
        rig.now,
        rig.finding(FindingCode.CONTROL_PLANE_DISCONNECTED, ""));
    rig.pass(40);
    rig.set("p0");
    rig.pass(40);
    assertThat(rig.ops.heard())
        .containsExactly(
            "new firing control-plane-disconnected",
            "resolved resolved -control-plane-disconnected");
  }

  @Test
  void proxiesThatComeAndGoDoNotKeepAnOutageOpenForEver() {
    AlertRig rig = AlertRig.running(2);
    rig.controlPlanesDown.put("cp:18000", "refused");
    rig.put("p0", Verdict.OK, Sync.DISCONNECTED, rig.now);
    rig.pass(40);
    rig.controlPlanesDown.clear();
    rig.pass(160);
    assertThat(rig.ops.heard()).endsWith("resolved resolved -control-plane-disconnected");
  }
}
