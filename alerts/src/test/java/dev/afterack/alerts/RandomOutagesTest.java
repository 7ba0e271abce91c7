package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random faults, silences, kills, and outages of receivers and of the store. */
class RandomOutagesTest {
  private static final int PROXIES = 3;
  private static final int CLUSTERS = 4;

  /** Past {@code for}, the grouping wait, and a digest's wait after each of some restarts. */
  private static final int SURELY_PAGED_SECONDS = 240;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingIsLostOrderIsKeptAndEachProblemPagesOnce(int seed) {
    Random random = new Random(seed);
    AlertRig rig = new AlertRig(PROXIES);
    List<ScriptedReceiver> receivers = List.of(rig.ops, rig.addReceiver("other"));
    Map<String, Instant> brokenSince = new HashMap<>();
    List<Spell> spells = new ArrayList<>();

    for (int step = 0; step < 120; step++) {
      switch (random.nextInt(7)) {
        case 0, 1, 2 -> toggle(rig, random.nextInt(CLUSTERS), brokenSince, spells);
        case 3 -> receivers.get(random.nextInt(2)).setUp(random.nextBoolean());
        case 4 -> rig.store.down = random.nextInt(3) == 0;
        case 5 -> restartOnceStored(rig);
        default -> rig.silence(AlertRig.onResource("cluster/c0"), random.nextInt(200));
      }
      rig.pass(5 + random.nextInt(60), 5);
    }
    rig.store.down = false;
    receivers.forEach(receiver -> receiver.setUp(true));
    rig.pass(400, 5);
    receivers.forEach(
        receiver ->
            assertThat(replay(receiver, spells, brokenSince)).containsAll(brokenSince.keySet()));

    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
      if (brokenSince.containsKey("c" + cluster)) {
        toggle(rig, cluster, brokenSince, spells);
      }
    }
    rig.pass(4000, 20);
    for (ScriptedReceiver receiver : receivers) {
      assertThat(replay(receiver, spells, Map.of())).isEmpty();
      spells.stream().filter(Spell::mustPage).forEach(spell -> assertPaged(receiver, spell));
    }
    assertThat(rig.store.outbox).isEmpty();
    assertThat(rig.store.states).isEmpty();
  }

  private record Spell(String cluster, Instant from, Instant to) {
    boolean mustPage() {
      return !cluster.equals("c0")
          && Duration.between(from, to).toSeconds() >= SURELY_PAGED_SECONDS;
    }

    boolean covers(Alert alert, Instant at) {
      return alert.resource().name().equals(cluster) && at.isAfter(from) && !at.isAfter(to);
    }
  }

  /** What happens while the store is down does not survive a kill, as the docs say. */
  private static void restartOnceStored(AlertRig rig) {
    rig.store.down = false;
    rig.pass(2);
    rig.restart();
  }

  private static void toggle(
      AlertRig rig, int cluster, Map<String, Instant> brokenSince, List<Spell> spells) {
    String name = "c" + cluster;
    Instant since = brokenSince.remove(name);
    if (since == null) {
      brokenSince.put(name, rig.now);
    } else {
      spells.add(new Spell(name, since, rig.now));
    }
    rig.set(
        "p" + cluster % PROXIES,
        IntStream.range(0, CLUSTERS)
            .filter(
                each -> each % PROXIES == cluster % PROXIES && brokenSince.containsKey("c" + each))
            .mapToObj(each -> rig.rejected("c" + each))
            .toArray(Finding[]::new));
  }

  /** Checks what a receiver heard, and returns what it is left believing to fire. */
  private static Set<String> replay(
      ScriptedReceiver receiver, List<Spell> spells, Map<String, Instant> brokenSince) {
    List<Spell> all = new ArrayList<>(spells);
    brokenSince.forEach((cluster, since) -> all.add(new Spell(cluster, since, Instant.MAX)));
    Map<String, String> groupByCluster = new HashMap<>();
    for (Notification each : receiver.accepted) {
      boolean opens =
          each.reason() == Notification.Reason.NEW || each.reason() == Notification.Reason.DIGEST;
      for (Alert alert : each.alerts()) {
        String cluster = alert.resource().name();
        assertThat(groupByCluster.put(cluster, each.group()))
            .as("the open page of %s", cluster)
            .isEqualTo(opens ? null : each.group());
        assertThat(all)
            .as("a fault behind %s", alert)
            .anyMatch(spell -> spell.covers(alert, alert.startsAt()));
        if (alert.status() == Alert.Status.RESOLVED) {
          assertThat(all)
              .as("resolved while broken")
              .noneMatch(spell -> spell.covers(alert, each.at()));
          groupByCluster.remove(cluster);
        }
      }
    }
    return groupByCluster.keySet();
  }

  private static void assertPaged(ScriptedReceiver receiver, Spell spell) {
    assertThat(receiver.accepted.stream().flatMap(each -> each.resolved().stream()))
        .as("an alert for %s", spell)
        .anyMatch(
            alert ->
                alert.resource().name().equals(spell.cluster())
                    && alert.startsAt().isBefore(spell.to())
                    && Objects.requireNonNull(alert.endsAt()).isAfter(spell.to()));
  }
}
