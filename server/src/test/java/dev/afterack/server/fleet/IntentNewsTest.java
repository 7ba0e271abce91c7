package dev.afterack.server.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.model.HealthModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IntentNewsTest {
  private static final String A = "127.0.0.1:1";
  private static final String B = "127.0.0.1:2";
  private static final String CSDS = "127.0.0.1:3";

  private final Rig rig = new Rig();
  private final List<String> assessed = new ArrayList<>();

  @BeforeEach
  void watchTwoProxies() {
    rig.start(List.of(A, B), CSDS);
    rig.answers(A, "a");
    rig.answers(B, "b");
    rig.lists(CSDS, "a", "b", "remote");
    rig.assessor =
        (memory, evidence, policy, now) -> {
          assessed.add(evidence.csds().latest().nodeId());
          return HealthModel.assess(memory, evidence, policy, now);
        };
    rig.now = rig.now.plusSeconds(1);
  }

  @Test
  void theSameAnswerAgainOnlyMakesTheReadNewer() {
    rig.lists(CSDS, "a", "b", "remote");
    assertThat(assessed).containsExactly("remote");
    var shown = rig.view.find("a").assessment();
    assertThat(shown.csdsReadAt()).isEqualTo(rig.now);

    rig.tracker.reconfigure(Rig.targets(List.of(A, B)), List.of(CsdsSource.at(CSDS)), List.of());
    rig.drain();
    assertThat(rig.view.find("a").assessment()).isNotSameAs(shown).isEqualTo(shown);
  }

  @Test
  void anotherAnswerIsAssessedAtOnce() {
    rig.lists(CSDS, "a", "remote");
    assertThat(assessed).containsExactlyInAnyOrder("b", "remote");
  }

  @Test
  void soIsTheSameOneWhileACallerWaits() {
    rig.tracker.pollSoon(Set.of("a"));
    rig.lists(CSDS, "a", "b", "remote");
    assertThat(assessed).containsExactlyInAnyOrder("a", "remote");
  }

  @Test
  void timeAloneIsNoNewsOfAProxyWhosePollIsLate() {
    rig.pass(Rig.POLICY.interval().multipliedBy(2));
    assertThat(assessed).containsExactly("remote");
  }

  @Test
  void andBeforeTheOneInUseGrowsOld() {
    rig.now = rig.now.plus(Rig.POLICY.interval().multipliedBy(2));
    rig.lists(CSDS, "a", "b", "remote");
    assertThat(assessed).containsExactlyInAnyOrder("a", "b", "remote");
  }
}
