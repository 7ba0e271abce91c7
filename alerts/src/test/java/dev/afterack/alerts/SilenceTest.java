package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SilenceTest {
  private final AlertRig rig = AlertRig.running(4);

  @Test
  void whenItEndsWhatStillFiresIsSentAndWhatHasPassedIsNot() {
    rig.silence(AlertRig.onResource("cluster/shop-*"), 300);
    rig.set("p0", rig.rejected("shop-lasting"));
    rig.set("p1", rig.rejected("shop-passing"));
    rig.set("p2", rig.rejected("other"));
    rig.pass(290);
    assertThat(rig.ops.heard()).containsExactly("new firing other");
    assertThat(rig.run.alerts().get(1).silencedBy()).containsExactly("s0");
    assertThat(rig.run.alerts().get(1).state()).isEqualTo(CurrentAlert.State.SILENCED);
    rig.set("p1");
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("new firing other", "new firing shop-lasting");
  }

  @Test
  void stopsRepeatsAndRemindsOnceItEndsEvenAcrossARestart() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.silence(AlertMatcher.ANY, 9000);
    rig.pass(8000, 20);
    rig.restart();
    rig.pass(100);
    assertThat(rig.ops.heard()).hasSize(1);
    rig.pass(1000, 20);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "repeat firing a");
  }

  @Test
  void aSilenceThatIsEndedEarlyRemindsAtOnce() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.silence(AlertMatcher.ANY, 9000);
    rig.pass(10);
    rig.store.silences.clear();
    rig.pass(3);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "repeat firing a");
  }

  @Test
  void aReceiverThatWasToldStillHearsOfTheEnd() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.silence(AlertMatcher.ANY, 9000);
    rig.pass(10);
    rig.set("p0");
    rig.pass(40);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "resolved resolved -a");
  }

  @Test
  void aSilenceOnSomeProxiesDoesNotHideTheProblemOnOthers() {
    rig.silence(AlertRig.inZone("a"), 9000);
    rig.set("p0", rig.rejected("x"));
    rig.pass(100);
    assertThat(rig.ops.heard()).isEmpty();
    rig.set("p1", rig.rejected("x"));
    rig.pass(40);
    assertThat(rig.ops.heard()).containsExactly("new firing x");
  }

  @Test
  void holdsWhileTheStoreIsDown() {
    rig.silence(AlertMatcher.ANY, 9000);
    rig.pass(3);
    rig.store.down = true;
    rig.set("p0", rig.rejected("a"));
    rig.pass(100);
    assertThat(rig.states()).containsExactly("config-rejected silenced");
  }
}
