package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Severity;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
  private final AlertRig rig = AlertRig.running(4);

  @Test
  void firesAfterForAndResolvesAfterTheQuietPeriod() {
    rig.set("p1", rig.rejected("a b"));
    rig.pass(30);
    assertThat(rig.ops.heard()).isEmpty();
    assertThat(rig.states()).containsExactly("config-rejected pending");

    rig.pass(1);
    Alert alert = rig.ops.accepted.get(0).alerts().get(0);
    assertThat(alert.title()).isEqualTo("config-rejected: cluster \"a b\" on 1 of 4 proxies");
    assertThat(alert.proxies()).containsExactly("p1");
    assertThat(alert.message()).isEqualTo("Traffic gets 503.");
    assertThat(alert.fix()).isEqualTo("Mend it.");
    assertThat(alert.link()).isEqualTo("https://afterack.example/#/?q=a+b");

    rig.set("p1");
    rig.pass(30);
    assertThat(rig.states()).containsExactly("config-rejected resolving");
    rig.pass(1);
    assertThat(rig.ops.heard()).containsExactly("new firing a b", "resolved resolved -a b");
    assertThat(rig.ops.accepted.get(1).group()).isEqualTo(rig.ops.accepted.get(0).group());
    assertThat(rig.ops.accepted.get(1).alerts().get(0).id()).isEqualTo(alert.id());
    assertThat(rig.states()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {-5, 5})
  void aClockThatStepsNeitherHastensNorDelaysAMessage(int hours) {
    Duration step = Duration.ofHours(hours);
    rig.set("p1", rig.rejected("a"));
    rig.pass(10);
    rig.stepClock(step);
    rig.pass(20);
    assertThat(rig.ops.heard()).isEmpty();
    rig.pass(1);
    assertThat(rig.ops.heard()).containsExactly("new firing a");

    rig.set("p1");
    rig.pass(10);
    rig.stepClock(step);
    rig.pass(20);
    assertThat(rig.ops.heard()).hasSize(1);
    rig.pass(1);
    Alert resolved = rig.ops.accepted.get(1).alerts().get(0);
    assertThat(resolved.endsAt()).isAfter(resolved.startsAt());
  }

  @Test
  void theQuietPeriodIsASettingOfItsOwn() {
    rig.configure(
        new AlertSettings(
            Duration.ZERO,
            Duration.ofMinutes(5),
            Duration.ZERO,
            Duration.ZERO,
            List.of(),
            1,
            List.of(),
            null));
    rig.set("p0", rig.rejected("a"));
    rig.pass(1);
    rig.set("p0");
    rig.pass(300);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
    rig.pass(1);
    assertThat(rig.ops.heard()).hasSize(2);
  }

  @Test
  void aBlipNotifiesNobodyAndLeavesNothingStored() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(29);
    rig.set("p0");
    rig.pass(120);
    assertThat(rig.ops.heard()).isEmpty();
    assertThat(rig.store.states).isEmpty();
  }

  @Test
  void repeatsAtItsIntervalAndWritesNothingInBetween() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    int commits = rig.store.commits.size();
    rig.pass(3500, 10);
    assertThat(rig.store.commits).hasSize(commits);
    rig.pass(3800, 10);
    assertThat(rig.ops.heard())
        .containsExactly("new firing a", "repeat firing a", "repeat firing a");
  }

  @Test
  void flappingPagesAFewTimesAndResolvesInTheEnd() {
    for (int i = 0; i < 12; i++) {
      rig.set("p0", rig.rejected("a"));
      rig.pass(60, 5);
      rig.set("p0");
      rig.pass(180, 5);
    }
    assertThat(rig.ops.heard()).hasSize(5).last().isEqualTo("new firing a");
    assertThat(rig.run.alerts().get(0).flapping()).isTrue();
    rig.pass(3600, 10);
    assertThat(rig.ops.heard()).hasSize(6).last().isEqualTo("resolved resolved -a");
    assertThat(rig.store.states).isEmpty();
  }

  @Test
  void anUnknownProxyKeepsItsAlertAndARemovedOneDoesNot() {
    rig.set("p0", rig.rejected("a"));
    rig.set("p1", rig.rejected("a"));
    rig.pass(40);
    rig.setUnknown("p0", rig.now);
    rig.pass(5);
    rig.set("p1");
    rig.pass(600);
    assertThat(rig.ops.heard()).containsExactly("new firing a");

    rig.proxies.remove("p0");
    rig.pass(31);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "resolved resolved -a");
  }

  @Test
  void nothingResolvesWhileASourceIsJoining() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.joining = true;
    rig.proxies.clear();
    rig.pass(120);
    assertThat(rig.ops.heard()).hasSize(1);
    rig.joining = false;
    rig.pass(1);
    assertThat(rig.ops.heard()).hasSize(2);
  }

  @Test
  void aGrowingCountDoesNotPageAgainAndALastingRiseInSeverityDoes() {
    rig.route(AlertRig.to("ops", AlertRig.ofSeverity(Severity.ERROR, Severity.WARNING)));
    Finding mild = rig.finding(FindingCode.STUCK_WARMING, "a", Severity.WARNING);
    Finding grave = rig.finding(FindingCode.STUCK_WARMING, "a", Severity.ERROR);
    rig.set("p0", mild);
    rig.pass(40);
    rig.set("p1", grave);
    rig.pass(10);
    rig.set("p1", mild);
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("new firing a");

    for (Finding finding : List.of(grave, mild, grave)) {
      rig.set("p1", finding);
      rig.pass(40);
    }
    assertThat(rig.ops.heard()).containsExactly("new firing a", "escalated firing a");
    assertThat(rig.ops.accepted.get(1).severity()).isEqualTo(Severity.ERROR);
    assertThat(rig.ops.accepted.get(1).alerts().get(0).affected()).isEqualTo(2);
  }

  @Test
  void anExpiringCertificateDoesNotResolveByExpiring() {
    rig.set("p0", rig.finding(FindingCode.CERTIFICATE_EXPIRING, "cert"));
    rig.pass(60);
    rig.set("p0", rig.finding(FindingCode.CERTIFICATE_EXPIRED, "cert"));
    rig.pass(300);
    assertThat(rig.ops.heard()).containsExactly("new firing cert", "new firing cert");
    rig.set("p0");
    rig.pass(60);
    assertThat(rig.ops.heard()).endsWith("resolved resolved -cert", "resolved resolved -cert");
  }

  @Test
  void splitsByChosenLabels() {
    rig.configure(AlertRig.settings(List.of("zone"), List.of()));
    List.of("p0", "p1", "p2").forEach(id -> rig.set(id, rig.rejected("x")));
    rig.pass(40);
    assertThat(rig.ops.accepted.get(0).alerts())
        .extracting(Alert::title)
        .containsExactly(
            "config-rejected: cluster \"x\" on 2 of 2 proxies (zone=a)",
            "config-rejected: cluster \"x\" on 1 of 2 proxies (zone=b)");
    rig.set("p1");
    rig.pass(60);
    assertThat(rig.ops.heard()).containsExactly("new firing x x", "resolved firing x -x");
  }

  @Test
  void withNoRulesErrorsExpiringCertificatesAndBlindnessNotify() {
    rig.set(
        "p0",
        rig.rejected("error"),
        rig.finding(FindingCode.CERTIFICATE_EXPIRING, "cert"),
        rig.finding(FindingCode.ROUTE_SHADOWED, "warning"),
        rig.finding(FindingCode.CONFIG_REJECTED, "ignored", Severity.INFO));
    rig.setUnknown("p1", rig.now);
    rig.pass(100);
    rig.setUnknown("p2", rig.now);
    rig.pass(100);
    rig.set("p2");
    rig.pass(100);
    assertThat(rig.ops.heard())
        .containsExactly(
            "new firing error cert",
            "new firing proxies-unknown",
            "resolved resolved -proxies-unknown");
  }
}
