package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupingTest {
  @Test
  void aPushThatReachesTwoThousandProxiesOverAnIntervalIsOneMessageAndSoIsItsRollback() {
    AlertRig rig = AlertRig.running(2000);
    for (boolean bad : List.of(true, false)) {
      for (int i = 0; i < 2000; i++) {
        rig.set(
            "p" + i,
            bad
                ? new Finding[] {rig.rejected("all"), rig.rejected("part" + i / 700)}
                : new Finding[0]);
        rig.pass(i % 134 == 0 ? 1 : 0);
      }
      rig.pass(100, 5);
    }
    assertThat(rig.ops.heard())
        .containsExactly(
            "new firing all part0 part1 part2", "resolved resolved -all -part0 -part1 -part2");
    Alert all = rig.ops.accepted.get(0).alerts().get(0);
    assertThat(all.affected()).isEqualTo(2000);
    assertThat(rig.ops.accepted.get(1).alerts().get(0).affected()).isEqualTo(2000);
    assertThat(all.proxies()).hasSize(Alert.MAX_PROXIES);
  }

  @Test
  void aLaterProblemGetsItsOwnPageAndDelaysNoEarlierOne() {
    AlertRig rig = AlertRig.running(2);
    rig.set("p0", rig.rejected("a"));
    rig.pass(25);
    rig.set("p1", rig.rejected("b"));
    rig.pass(6);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
    rig.pass(30);
    assertThat(rig.ops.accepted).extracting(Notification::group).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void whatLastedLongEnoughIsSentThoughItEndsWhileItsGroupWaits() {
    AlertRig rig = AlertRig.running(2);
    rig.set("p0", rig.rejected("a"));
    rig.pass(15);
    rig.set("p1", rig.rejected("b"));
    rig.pass(20);
    rig.set("p0");
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("new firing a b", "resolved firing b -a");
  }

  @Test
  void whatIsThereAtFirstStartIsOneDigestAlsoIfItShowsOnlyAfterGrace() {
    AlertRig rig = new AlertRig(3);
    List.of("p0", "p1", "p2").forEach(id -> rig.setUnknown(id, null));
    rig.pass(1);
    rig.set("p0", rig.rejected("a"));
    Finding graced = rig.finding(FindingCode.STUCK_WARMING, "c");
    rig.pass(14);
    rig.set("p1", rig.rejected("b"));
    rig.set("p2");
    rig.pass(40);
    rig.set("p2", graced);
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("digest firing a b c");
  }

  @Test
  void aTargetThatNeverAnswersDoesNotKeepTheDigestBack() {
    AlertRig rig = new AlertRig(3);
    rig.setUnknown("p1", null);
    rig.set("p0", rig.rejected("a"));
    rig.pass(115);
    assertThat(rig.ops.heard()).containsExactly("digest firing a");
  }

  @Test
  void thousandsOfProblemsAreOneBoundedMessageThatHidesNoOtherCode() {
    AlertRig rig = AlertRig.running(3000);
    for (int i = 1; i < 3000; i++) {
      rig.set("p" + i, rig.rejected("c" + i));
    }
    rig.set("p0", rig.finding(FindingCode.WASM_CRASHED, "w"));
    rig.pass(60, 10);
    assertThat(rig.ops.accepted).hasSize(1);
    List<Alert> alerts = rig.ops.accepted.get(0).alerts();
    assertThat(alerts)
        .hasSize(Overflow.MAX_ALERTS_PER_CODE + 2)
        .extracting(Alert::code)
        .contains("wasm-crashed");
    assertThat(alerts.get(0).title())
        .isEqualTo("config-rejected: many more on 2899 of 3000 proxies");
    assertThat(alerts.get(0).message()).startsWith("2899 more of this kind");

    rig.set("p1");
    rig.pass(120, 10);
    assertThat(rig.ops.accepted)
        .extracting(Notification::reason)
        .containsExactly(Notification.Reason.NEW, Notification.Reason.RESOLVED);

    List.copyOf(rig.proxies.keySet()).forEach(rig::set);
    rig.pass(60, 10);
    assertThat(rig.ops.accepted)
        .hasSize(3)
        .last()
        .extracting(Notification::status)
        .isEqualTo(Alert.Status.RESOLVED);
  }

  @Test
  void aProblemThatBeginsWhileTheFoldedAlertFiresHasItsOwnPageAlsoAfterARestart() {
    AlertRig rig = AlertRig.running(200);
    for (int i = 1; i < 150; i++) {
      rig.set("p" + i, rig.rejected("c" + i));
    }
    rig.pass(120, 10);
    rig.restart();
    rig.pass(120, 10);
    rig.set("p0", rig.rejected("late"));
    rig.pass(120, 10);
    rig.set("p0");
    rig.pass(120, 10);
    assertThat(rig.ops.heard()).hasSize(3).endsWith("new firing late", "resolved resolved -late");
  }

  @Test
  void aSlowFirstPollIsNoAlertThoughAFailedOneIs() {
    AlertRig rig = new AlertRig(1);
    rig.setUnpolled("p0");
    rig.pass(200, 10);
    assertThat(rig.ops.heard()).isEmpty();
    rig.setUnknown("p0", null);
    rig.pass(60, 10);
    assertThat(rig.ops.heard()).containsExactly("new firing proxies-unknown");
  }

  @Test
  void aSteadyTrickleOfProblemsPagesOnceInEachGroupingWait() {
    AlertRig rig = AlertRig.running(100);
    for (int i = 0; i < 100; i++) {
      rig.set("p" + i, rig.rejected("c" + i));
      rig.pass(1);
    }
    rig.pass(60);
    assertThat(rig.ops.accepted).hasSize(5);
    assertThat(rig.ops.accepted.stream().mapToInt(each -> each.alerts().size()).sum())
        .isEqualTo(100);
  }
}
