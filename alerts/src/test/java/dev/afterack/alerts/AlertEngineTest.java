package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** On its real threads and the real clock. */
class AlertEngineTest {
  private static final AlertSettings AT_ONCE =
      new AlertSettings(
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO,
          List.of(),
          1,
          List.of(),
          null);

  private final AlertRig rig = new AlertRig(2);
  private final AtomicReference<FleetState> fleet = new AtomicReference<>(rig.fleet());

  @Test
  void anotherEngineCarriesOnFromTheStoreAndTheFirstCanTakeOverAgain() {
    rig.now = Instant.EPOCH;
    rig.set("p0", rig.rejected("a"));
    fleet.set(rig.fleet());
    rig.ops.setUp(false);
    try (AlertEngine first = engine();
        AlertEngine second = engine()) {
      first.start();
      await().until(() -> first.receivers().get(0).lastError() != null);
      first.stop();
      assertThat(first.alerts()).isEmpty();

      rig.ops.setUp(true);
      second.start();
      await().until(() -> rig.ops.accepted.size() == 1 && second.alerts().size() == 1);
      second.stop();

      rig.set("p0");
      fleet.set(rig.fleet());
      first.start();
      await().until(() -> rig.ops.accepted.size() == 2);
    }
    assertThat(rig.ops.heard()).containsExactly("digest firing a", "resolved resolved -a");
    assertThat(rig.store.outbox).isEmpty();
  }

  @Test
  void takesNewReceiversAndSilencesWhileItRuns() {
    rig.set("p0", rig.rejected("a"));
    fleet.set(rig.fleet());
    try (AlertEngine engine = engine()) {
      engine.start();
      ScriptedReceiver added = new ScriptedReceiver("added");
      engine.configure(AT_ONCE, List.of(rig.ops, added));
      await().until(() -> added.accepted.size() == 1);

      rig.store.silences.add(
          new Silence("s", AlertMatcher.ANY, "known", "", Instant.EPOCH, Instant.MAX));
      engine.silencesChanged();
      await()
          .until(() -> engine.alerts().stream().anyMatch(each -> each.silencedBy().contains("s")));
    }
  }

  @Test
  void refusesARouteToNobodyAndTwoReceiversOfOneName() {
    try (AlertEngine engine = engine()) {
      AlertSettings astray =
          AlertRig.settings(List.of(), List.of(AlertRig.to("opps", AlertMatcher.ANY)));
      assertThatThrownBy(() -> engine.configure(astray, List.of(rig.ops)))
          .hasMessage("route: opps (expected: one of the receivers [ops])");
      assertThatThrownBy(() -> engine.configure(AT_ONCE, List.of(rig.ops, rig.ops)))
          .hasMessage("receiver: \"ops\" (expected: a name of its own)");
    }
  }

  private AlertEngine engine() {
    AlertEngine engine = new AlertEngine(rig.store, () -> Objects.requireNonNull(fleet.get()));
    engine.configure(AT_ONCE, List.of(rig.ops));
    return engine;
  }
}
