package dev.afterack.model.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Assessment;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.properties.Event.Kind;
import dev.afterack.model.properties.Event.Truth;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * What must hold for any proxy. Each event is tried in generated surroundings, with each kind of
 * evidence taken away in turn. For a longer run, give {@code -Dproxies=50 -Dseed=7}.
 */
class HealthModelPropertiesTest {
  static final List<Event> EVENTS = Event.ALL;

  private static final int PROXIES_PER_EVENT = Integer.getInteger("proxies", 1);
  private static final long SEED = Long.getLong("seed", 1);

  private Random random;

  private void forEachPlan(Event event, Consumer<Plan> property) {
    for (int i = 0; i < PROXIES_PER_EVENT; i++) {
      random = new Random((event + " " + SEED + " " + i).hashCode() * 0x9E3779B97F4A7C15L);
      property.accept(Plan.random(event, random));
    }
  }

  /**
   * Or the properties below would hold of a model that passes nothing, or of faults that are none.
   */
  @ParameterizedTest
  @FieldSource("EVENTS")
  void onlyAGoodPushLeavesEveryGateOpen(Event event) {
    forEachPlan(
        event,
        generated -> {
          Plan plan = generated.inPlainSight();
          Site site = plan.sites().get(0);
          Replay replay = Replay.of(plan);
          assertThat(replay.at(1).resources().values())
              .as("%s", plan)
              .allMatch(status -> status.state() == ResourceState.EFFECTIVE);
          List<String> gates =
              List.of("traffic", "readiness", plan.gatesForNewContents(site).get(0));
          assertThat(gates.stream().allMatch(gate -> replay.passes(gate, replay.last(), List.of())))
              .as("%s", plan)
              .isEqualTo(event.kind() == Kind.PUSHED);
          if (event.truth() == Truth.BROKEN) {
            assertThat(isEffective(replay.at(replay.last()), site.key(event.type())))
                .as("%s", plan)
                .isFalse();
          }
        });
  }

  @ParameterizedTest
  @FieldSource("EVENTS")
  void nothingIsEffectiveWithoutProof(Event event) {
    forEachPlan(
        event,
        plan -> {
          List<Evidence> whole = Simulation.of(plan);
          List<Loss> losses = new ArrayList<>(Loss.of(plan, whole, random));
          losses.add(new Loss("nothing", Loss.Nature.BY_DESIGN, 0, List.of(), whole));
          for (Loss loss : losses) {
            Replay replay = Replay.of(loss.polls());
            List<String> wrong = new ArrayList<>();
            for (int poll = 0; poll <= replay.last(); poll++) {
              for (ResourceStatus status : replay.at(poll).resources().values()) {
                if (status.state() == ResourceState.EFFECTIVE
                    && !isProven(status, loss.polls().get(poll), replay, poll)) {
                  wrong.add(status.key() + " at poll " + poll);
                }
              }
              wrong.addAll(wrongPasses(plan, replay, poll));
            }
            assertThat(wrong).as("%s, %s", loss, plan).isEmpty();
          }
        });
  }

  /** The gates that pass new contents which the simulation never put into effect. */
  private static List<String> wrongPasses(Plan plan, Replay replay, int poll) {
    return plan.events().entrySet().stream()
        .filter(event -> event.getValue().truth() != Truth.NEW_WORKS)
        .flatMap(event -> plan.gatesForNewContents(event.getKey()).stream())
        .filter(gate -> replay.passes(gate, poll, List.of()))
        .map(gate -> gate + " at poll " + poll)
        .toList();
  }

  /** The least that must be in the evidence, worked out without the model's help. */
  private static boolean isProven(
      ResourceStatus status, Evidence evidence, Replay replay, int poll) {
    AdminEvidence read = evidence.admin().latest();
    if (read == null
        || read.state() == ServerState.INITIALIZING
        || replay.timeOf(poll).isAfter(read.readAt().plus(FakeProxy.POLICY.freshness()))) {
      return false;
    }
    ResourceKey key = status.key();
    List<Dumped> entries =
        read.dumps().getOrDefault(key.type(), List.of()).stream()
            .filter(entry -> entry.name().equals(key.name()))
            .toList();
    if (entries.size() != 1
        || !entries.get(0).phase().serves()
        || !entries.get(0).content().equals(status.live())) {
      return false;
    }
    String contents = status.live().toString();
    Stats stats = read.stats() == null ? Stats.EMPTY : read.stats();
    Intended intended =
        replay.at(poll).intended() == null ? null : replay.at(poll).intended().get(key);
    return (intended == null || status.live().equals(intended.content()))
        && switch (key.type()) {
          case SECRET ->
              read.tlsContexts() != null
                  && read.tlsContexts().stream()
                      .flatMap(
                          context ->
                              (key.name().endsWith("-ca")
                                      ? context.authorities()
                                      : context.leaves())
                                  .stream())
                      .anyMatch(
                          loaded -> contents.contains('"' + loaded.certificate().serial() + '"'));
          case EXTENSION ->
              stats.has("extension_config_discovery.http_filter." + key.name() + ".config_reload");
          case LISTENER -> !contents.contains("vm_config") || stats.has("wasm.wasm_vm_count");
          default -> true;
        };
  }

  private static boolean isEffective(Assessment assessment, ResourceKey key) {
    ResourceStatus status = assessment.resources().get(key);
    return status != null && status.state() == ResourceState.EFFECTIVE;
  }

  /**
   * A gate that the evidence keeps shut stays shut without it. The one exception is a documented
   * blind spot, and then the gate must answer as if the faults in it had not happened.
   */
  @ParameterizedTest
  @FieldSource("EVENTS")
  void removingEvidenceOpensNoGate(Event event) {
    forEachPlan(
        event,
        plan -> {
          List<Evidence> whole = Simulation.of(plan);
          Replay informed = Replay.of(whole);
          List<Replay> others =
              random.nextBoolean() ? List.of() : List.of(Replay.of(plan.luckyTwin()));
          int last = informed.last();
          for (Loss loss : Loss.of(plan, whole, random)) {
            Replay blind = Replay.of(loss.polls());
            // It takes both sources to tell every proxy that a resource concerns.
            Evidence first = loss.polls().get(0);
            List<Replay> twins =
                first.admin().configured() && first.csds().configured() == plan.csds()
                    ? others
                    : List.of();
            Replay unharmed = null;
            List<String> opened = new ArrayList<>();
            for (String gate : plan.gates()) {
              boolean wasShut =
                  !informed.passes(gate, last, twins)
                      && (loss.from() == 0 || !informed.passes(gate, loss.from() - 1, twins));
              for (int poll = Math.max(loss.from(), last - Simulation.POLLS + 1);
                  wasShut && poll <= last;
                  poll++) {
                if (!blind.passes(gate, poll, twins) || informed.passes(gate, poll, twins)) {
                  continue;
                }
                if (unharmed == null) {
                  unharmed =
                      Replay.of(
                          plan.without(each -> each.isHiddenWithout(loss.lost(), plan.csds())));
                }
                if (!isTolerated(loss, gate) || !unharmed.passes(gate, poll, twins)) {
                  opened.add(gate + " at poll " + poll);
                  break;
                }
              }
            }
            assertThat(opened).as("%s, %s twins, %s", loss, twins.size(), plan).isEmpty();
          }
        });
  }

  /** Readiness does not wait for a refused page either, since it must never take a fleet down. */
  private static boolean isTolerated(Loss loss, String gate) {
    return loss.nature() == Loss.Nature.BY_DESIGN
        || (loss.nature() == Loss.Nature.REFUSED_PAGE && gate.startsWith("readiness"));
  }

  @ParameterizedTest
  @FieldSource("EVENTS")
  void theOrderOfResourcesChangesNothing(Event event) {
    forEachPlan(
        event,
        plan -> {
          List<Evidence> polls = Simulation.of(plan);
          Replay ordered = Replay.of(polls);
          Replay shuffled = Replay.of(polls.stream().map(this::shuffled).toList());
          for (int poll = 0; poll <= ordered.last(); poll++) {
            assertThat(shuffled.at(poll)).as("poll %s, %s", poll, plan).isEqualTo(ordered.at(poll));
            assertThat(shuffled.outcomes().get(poll).transitions())
                .as("poll %s, %s", poll, plan)
                .isEqualTo(ordered.outcomes().get(poll).transitions());
          }
        });
  }

  private Evidence shuffled(Evidence evidence) {
    AdminEvidence read = evidence.admin().latest();
    Map<ResourceType, List<Dumped>> dumps = new HashMap<>(read.dumps());
    dumps.replaceAll((type, entries) -> shuffled(entries));
    Map<String, List<Host>> hosts = shuffled(read.hosts());
    Intent intent = evidence.csds().latest();
    return Evidence.live(
        Feed.of(
            new AdminEvidence(
                read.readAt(),
                read.process(),
                read.state(),
                dumps,
                shuffled(read.listenerErrors()),
                read.stats(),
                hosts,
                read.hostsReadAt(),
                shuffled(read.tlsContexts()),
                read.initTargets(),
                read.unsettled(),
                read.gaps())),
        intent == null
            ? Feed.none()
            : Feed.of(
                new Intent(
                    intent.readAt(),
                    intent.nodeId(),
                    "",
                    true,
                    shuffled(intent.resources()),
                    Map.of())));
  }

  private <K, V> Map<K, V> shuffled(Map<K, V> map) {
    Map<K, V> copy = new LinkedHashMap<>();
    shuffled(map.keySet().stream().sorted().toList()).forEach(key -> copy.put(key, map.get(key)));
    return copy;
  }

  private <T> List<T> shuffled(Collection<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }
}
