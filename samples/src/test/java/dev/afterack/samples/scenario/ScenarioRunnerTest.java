package dev.afterack.samples.scenario;

import static dev.afterack.samples.testbed.Resources.routesTo;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Xds;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The runner must be able to fail. */
class ScenarioRunnerTest {
  @BeforeEach
  void needEnvoy() {
    RealParts.needEnvoy();
  }

  @Test
  void aCheckpointNeedsProof() {
    assertThatThrownBy(() -> run(Story::healthy)).hasMessageContaining("needs a proves(...)");
  }

  @Test
  void aStoryNeedsAnEnding() {
    assertThatThrownBy(() -> run(story -> {})).hasMessageContaining("ends in healed()");
  }

  @Test
  void anAlarmThatCameAndWentIsStillCaught() {
    try (var bed = new TestBed(Protocol.DELTA)) {
      var story = new Story(bed, "edge", null);
      story.serveShop();
      Xds xds = story.envoy().start().xds();
      var nothing = new Checkpoint(story, Sources.ADMIN_ONLY, List.of(), Instant.EPOCH);
      Witness witness = bed.own(new Witness("Afterack", story, Sources.ADMIN_ONLY));
      witness.await(nothing);
      witness.requireOnly(nothing);

      xds.push(routesTo("routes", "absent")).acked();
      Await.until("an alarm", () -> catchThrowable(() -> witness.requireOnly(nothing)) != null);
      xds.push(routesTo("routes", "app")).acked();
      witness.await(nothing);

      assertThatThrownBy(() -> witness.requireOnly(nothing))
          .hasMessageContainingAll("false alarm", "reference-missing");
    }
  }

  private static void run(Consumer<Story> script) {
    ScenarioRunner.run(new Scenario("test", "", "", true, script), Protocol.DELTA);
  }
}
