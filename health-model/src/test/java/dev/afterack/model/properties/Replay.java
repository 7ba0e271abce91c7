package dev.afterack.model.properties;

import dev.afterack.model.Assessment;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Proxy;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.gates.GateStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the model concludes at each of a simulation's polls. */
record Replay(List<Outcome> outcomes) {
  static Replay of(Plan plan) {
    return of(Simulation.of(plan));
  }

  static Replay of(List<Evidence> polls) {
    List<Outcome> outcomes = new ArrayList<>();
    Memory memory = Memory.EMPTY;
    for (Evidence poll : polls) {
      Outcome outcome =
          HealthModel.assess(memory, poll, FakeProxy.POLICY, timeOf(outcomes.size(), polls.size()));
      outcomes.add(outcome);
      memory = outcome.memory();
    }
    return new Replay(outcomes);
  }

  /** Counted from the end, since a late start lacks the first polls. */
  private static Instant timeOf(int poll, int polls) {
    long number = 3L + Simulation.POLLS - polls + poll;
    return FakeProxy.START.plus(FakeProxy.POLICY.interval().multipliedBy(number)).plusMillis(1);
  }

  int last() {
    return outcomes.size() - 1;
  }

  Instant timeOf(int poll) {
    return timeOf(poll, outcomes.size());
  }

  Assessment at(int poll) {
    return outcomes.get(poll).assessment();
  }

  /** Asks about a fleet of this proxy and any twins, as they are at the same time. */
  boolean passes(String gate, int poll, List<Replay> twins) {
    List<Proxy> fleet = new ArrayList<>(List.of(new Proxy("edge", Map.of(), at(poll))));
    twins.forEach(
        twin ->
            fleet.add(
                new Proxy("twin", Map.of("id", "twin"), twin.at(twin.last() - last() + poll))));
    return FakeProxy.ask(gate, fleet, timeOf(poll)).status() == GateStatus.PASS;
  }
}
