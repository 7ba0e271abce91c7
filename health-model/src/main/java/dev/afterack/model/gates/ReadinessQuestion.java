package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Durations;
import dev.afterack.model.Proxy;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Verdict;
import dev.afterack.model.check.Sentences;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** May this proxy receive traffic at all? It answers from latches, so silence does not shut it. */
final class ReadinessQuestion implements Question {
  private final List<ResourceKey> listeners;
  private final @Nullable Duration giveUpAfter;

  ReadinessQuestion(Parameters parameters) {
    listeners = parameters.all("resource", ReadinessQuestion::parseListener);
    giveUpAfter = parameters.one("giveUpAfter", Durations::parse).orElse(null);
  }

  private static ResourceKey parseListener(String text) {
    ResourceKey key = ResourceKey.parse(text);
    if (key.type() != ResourceType.LISTENER) {
      throw new IllegalArgumentException(text + " (expected: listener/NAME)");
    }
    return key;
  }

  @Override
  public List<ResourceKey> resources() {
    return List.of(); // A probe asks its proxy, whether or not that holds the listener yet.
  }

  @Override
  public boolean needsFreshEvidence() {
    return false;
  }

  @Override
  public Function<Assessment, Reply> prepare(
      Collection<Proxy> fleet, Predicate<Proxy> asked, Instant now) {
    return assessment -> ask(assessment, now);
  }

  private Reply ask(Assessment assessment, Instant now) {
    Readiness readiness = assessment.readiness();
    if (readiness.down() != null) {
      return Reply.of(GateStatus.FAIL, readiness.down());
    }
    List<ResourceKey> lacking =
        listeners.stream()
            .filter(key -> !readiness.latchedListeners().contains(key.name()))
            .toList();
    Instant started = readiness.liveProcessStart();
    Instant giveUpAt = started == null || giveUpAfter == null ? null : started.plus(giveUpAfter);
    if ((listeners.isEmpty() ? readiness.latched() : lacking.isEmpty())
        || (giveUpAt != null && !now.isBefore(giveUpAt))) {
      return Reply.PASS;
    }
    if (assessment.verdict() == Verdict.UNKNOWN) {
      return Reply.of(GateStatus.UNKNOWN, assessment.reason());
    }
    String reason =
        lacking.isEmpty()
            ? readiness.waitingFor()
            : ("Waiting for "
                    + Sentences.resources(lacking)
                    + " to load. "
                    + readiness.waitingFor())
                .strip();
    return new Reply(GateStatus.PENDING, reason, giveUpAt);
  }
}
