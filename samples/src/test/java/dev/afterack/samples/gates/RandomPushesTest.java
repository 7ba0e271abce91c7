package dev.afterack.samples.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.gates.Pipeline.Step;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Random good and bad pushes to real Envoys. {@code -Dpushes=N} says how many, and {@code -Dseed=N}
 * which; the timing of the churn beside them is not repeatable.
 */
class RandomPushesTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int PUSHES = Integer.getInteger("pushes", 40);
  private static final int LANES = 4;

  @BeforeAll
  static void needEnvoy() {
    RealParts.needEnvoy();
  }

  @Test
  void everyGoodPushPassesAndNoPassIsWrong() {
    Random random = new Random(SEED);
    Deque<Kind> deck = new ArrayDeque<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<List<Step>>> running = new ArrayList<>();
    for (int lane = 0; lane < LANES; lane++) {
      List<Kind> plan = plan((PUSHES + lane) / LANES, deck, random);
      long seed = random.nextLong();
      running.add(CompletableFuture.supplyAsync(play(protocolOf(lane), seed, plan), threads));
    }
    threads.shutdown();
    assertThat(CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)))
        .as("with -Dseed=%d -Dpushes=%d", SEED, PUSHES)
        .succeedsWithin(Await.LIMIT.multipliedBy(PUSHES));

    List<Step> steps = new ArrayList<>();
    StringBuilder story = new StringBuilder();
    for (int lane = 0; lane < LANES; lane++) {
      story.append("\nLane ").append(lane).append(", ").append(protocolOf(lane));
      running.get(lane).join().forEach(step -> story.append("\n  ").append(step));
      steps.addAll(running.get(lane).join());
    }
    System.out.println(summary(steps));
    assertThat(steps.stream().map(Step::wrong).filter(wrong -> !wrong.isEmpty()))
        .as("with -Dseed=%d -Dpushes=%d%s%n", SEED, PUSHES, story)
        .isEmpty();
    assertThat(steps).hasSize(2 * PUSHES);
  }

  @Test
  void oldConnectionsCatchAGateThatDoesNotWaitForThem() {
    try (Pipeline pipeline =
        new Pipeline(Protocol.DELTA, SEED, Duration.ofMinutes(10), "drained=false")) {
      assertThat(pipeline.push(Kind.repairOf(Subject.POLICY_IN_PLACE)))
          .extracting(Step::wrong)
          .hasSize(2)
          .allMatch(wrong -> wrong.startsWith("wrong pass: an old connection got HTTP 200"));
    }
  }

  private static Protocol protocolOf(int lane) {
    return lane % 2 == 0 ? Protocol.STATE_OF_THE_WORLD : Protocol.DELTA;
  }

  /** Kinds are dealt from a shuffled deck, so that even a short run has a spread of them. */
  private static List<Kind> plan(int pushes, Deque<Kind> deck, Random random) {
    List<Kind> plan = new ArrayList<>();
    while (plan.size() < pushes) {
      if (deck.isEmpty()) {
        List<Kind> kinds = new ArrayList<>(Kind.ALL);
        Kind.ALL.stream().filter(Kind::isGood).forEach(kinds::add);
        Collections.shuffle(kinds, random);
        deck.addAll(kinds);
      }
      Kind kind = deck.remove();
      plan.add(kind);
      if (kind.fate() == Kind.Fate.BROKEN) {
        plan.add(Kind.repairOf(kind.subject()));
      }
    }
    return plan.subList(0, pushes);
  }

  private static Supplier<List<Step>> play(Protocol protocol, long seed, List<Kind> plan) {
    return () -> {
      try (Pipeline pipeline = new Pipeline(protocol, seed, Duration.ofSeconds(2))) {
        return plan.stream().flatMap(kind -> pipeline.push(kind).stream()).toList();
      }
    };
  }

  private static String summary(List<Step> steps) {
    StringBuilder text = new StringBuilder("Seed " + SEED + "; each push is put to two gates.\n");
    for (Subject subject : Subject.values()) {
      List<Step> own = steps.stream().filter(step -> step.kind().subject() == subject).toList();
      List<Long> millis =
          own.stream()
              .filter(step -> step.kind().isGood())
              .map(step -> step.took().toMillis())
              .sorted()
              .toList();
      text.append(
          "%-20s %3d good, %3d bad"
              .formatted(subject.word(), millis.size() / 2, (own.size() - millis.size()) / 2));
      if (!millis.isEmpty()) {
        text.append(
            "; to pass: median %d ms, longest %d ms"
                .formatted(millis.get(millis.size() / 2), millis.get(millis.size() - 1)));
      }
      text.append('\n');
    }
    Map<String, Long> namings =
        steps.stream()
            .collect(Collectors.groupingBy(Step::naming, TreeMap::new, Collectors.counting()));
    return text.append(namings).toString();
  }
}
