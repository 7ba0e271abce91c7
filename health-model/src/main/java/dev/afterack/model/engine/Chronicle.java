package dev.afterack.model.engine;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Problem;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Statuses;
import dev.afterack.model.Sync;
import dev.afterack.model.Transition;
import dev.afterack.model.Transition.Kind;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Intended;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out what changed since the last record. It compares with the keepsake, so that a restart of
 * Afterack repeats nothing and misses no change of verdict, finding or faulty state.
 */
final class Chronicle {
  private final Keepsake before;
  private final @Nullable Assessment previous;
  private final Assessment current;
  private final Scene scene;
  private final List<Transition> transitions = new ArrayList<>();
  private final List<Outcome.Applied> applied = new ArrayList<>();

  Chronicle(Memory memory, Assessment current, Scene scene) {
    this.before = memory.keepsake();
    this.previous = memory.assessment();
    this.current = current;
    this.scene = scene;
  }

  Keepsake record(Verdict verdict, boolean restarted, Map<String, String> notes) {
    if (isAwaitingFirstAnswer()) {
      return before;
    }
    EnvoyProcess process = current.process();
    if (restarted && process != null) {
      add(Kind.RESTART, null, null, "A new Envoy process started at " + process.startedAt() + ".");
    }
    Map<ResourceKey, Keepsake.Recorded> states =
        verdict == Verdict.UNKNOWN ? before.states() : recordResources();
    recordFindings();
    // Every push is briefly unanswered, so only where it ends up is history.
    Sync sync = current.sync() == Sync.PENDING || isAwaitingCsds() ? before.sync() : current.sync();
    if (sync != before.sync()) {
      add(Kind.SYNC, before.sync(), sync, "");
    }
    if (verdict != before.verdict()) {
      add(
          Kind.VERDICT,
          before.verdict(),
          verdict,
          verdict == current.verdict() ? current.reason() : "");
    }
    Instant processStart = process != null ? process.startedAt() : before.processStart();
    return new Keepsake(processStart, verdict, sync, current.findings(), states, Map.copyOf(notes));
  }

  private boolean isAwaitingFirstAnswer() {
    Evidence evidence = scene.evidence();
    return (evidence.admin().configured() ? evidence.admin() : evidence.csds()).awaitsFirstPoll();
  }

  /** What only CSDS shows has not ended just because the admin API answered first. */
  private boolean isAwaitingCsds() {
    return scene.hasAdmin() && scene.evidence().csds().awaitsFirstPoll();
  }

  private void add(Kind kind, @Nullable Word from, @Nullable Word to, String message) {
    transitions.add(
        new Transition(
            scene.now(), kind, ResourceKey.PROXY, null, word(from), word(to), message, null, null));
  }

  private static @Nullable String word(@Nullable Word word) {
    return word == null ? null : word.word();
  }

  private void recordFindings() {
    Map<Problem, Finding> gone = new LinkedHashMap<>();
    before.findings().forEach(finding -> gone.put(finding.problem(), finding));
    for (Finding finding : current.findings()) {
      Finding was = gone.remove(finding.problem());
      if (was == null || was.severity() != finding.severity()) {
        addFinding(finding, was == null ? null : was.severity(), finding.severity());
      }
    }
    gone.values().forEach(finding -> addFinding(finding, finding.severity(), null));
  }

  private void addFinding(Finding finding, @Nullable Severity from, @Nullable Severity to) {
    transitions.add(
        new Transition(
            scene.now(),
            Kind.FINDING,
            finding.resource(),
            finding.code(),
            word(from),
            word(to),
            finding.message(),
            null,
            null));
  }

  private Map<ResourceKey, Keepsake.Recorded> recordResources() {
    // What was effective is not stored, so after a restart only the stored states have a past.
    Map<ResourceKey, ResourceStatus> watched = previous == null ? Map.of() : previous.resources();
    Map<ResourceKey, Keepsake.Recorded> states = new HashMap<>();
    for (ResourceStatus status : Statuses.noteworthy(current.resources(), watched)) {
      ResourceKey key = status.key();
      Keepsake.Recorded recorded = before.states().get(key);
      ResourceStatus was = watched.get(key);

      noteApplied(was, status, !watched.isEmpty());
      ResourceState from =
          recorded != null ? recorded.state() : was != null ? ResourceState.EFFECTIVE : null;
      if (key.type() == ResourceType.ENDPOINTS && !status.state().isFault() && recorded == null) {
        continue;
      }
      boolean stored =
          key.type() == ResourceType.ENDPOINTS
              ? status.state().isFault()
              : status.state() != ResourceState.EFFECTIVE;
      if (stored) {
        states.put(key, new Keepsake.Recorded(status.state(), status.since()));
      }
      boolean newContents = was != null && !Objects.equals(was.live(), status.live());
      boolean foundEffective = from == null && watched.isEmpty() && !status.state().isFault();
      if ((from != status.state() || newContents) && !foundEffective) {
        addResource(key, from, status);
      }
    }
    Set<ResourceKey> left = new TreeSet<>(before.states().keySet());
    left.removeIf(key -> current.resources().containsKey(key));
    for (ResourceStatus was : Statuses.noteworthy(watched, current.resources())) {
      if (was.key().type() != ResourceType.ENDPOINTS
          && !current.resources().containsKey(was.key())) {
        left.add(was.key());
      }
    }
    for (ResourceKey key : left) {
      Keepsake.Recorded recorded = before.states().get(key);
      if (recorded != null && isAwaitingCsds() && !watched.containsKey(key)) {
        states.put(key, recorded);
      } else {
        addResource(key, recorded == null ? ResourceState.EFFECTIVE : recorded.state(), null);
      }
    }
    return Map.copyOf(states);
  }

  private void addResource(
      ResourceKey key, @Nullable ResourceState from, @Nullable ResourceStatus to) {
    transitions.add(
        to == null
            ? new Transition(
                scene.now(),
                Kind.RESOURCE,
                key,
                null,
                word(from),
                null,
                "No longer on the proxy.",
                null,
                null)
            : new Transition(
                scene.now(),
                Kind.RESOURCE,
                key,
                null,
                word(from),
                to.state().word(),
                to.reason(),
                to.version(),
                to.digest()));
  }

  /** Times a change from when it was sent, or else first seen, to the read that proved it. */
  private void noteApplied(@Nullable ResourceStatus was, ResourceStatus status, boolean watching) {
    if (status.state() != ResourceState.EFFECTIVE
        || !watching
        || previous == null
        || previous.verdict() == Verdict.UNKNOWN) {
      return;
    }
    boolean wasPending = was != null && was.state() == ResourceState.PENDING;
    if (was != null && !wasPending && Objects.equals(was.live(), status.live())) {
      return;
    }
    Instant start = wasPending && was != null ? was.since() : scene.now();
    Intended intended = scene.intended(status.key());
    Instant sentAt = intended == null ? null : intended.sentAt();
    // An older time is that of an earlier push, which CSDS has not caught up with.
    if (sentAt != null
        && sentAt.isBefore(start)
        && sentAt.isAfter(start.minus(scene.policy().freshness()))) {
      start = sentAt;
    }
    applied.add(
        new Outcome.Applied(status.key().type(), Duration.between(start, scene.now()).abs()));
  }

  /** Messages and excerpts move with counters, so they alone are not worth a write. */
  boolean differs(Keepsake after) {
    return !transitions.isEmpty()
        || !Objects.equals(before.processStart(), after.processStart())
        || !before.notes().equals(after.notes())
        || !before.states().equals(after.states());
  }

  List<Transition> transitions() {
    return List.copyOf(transitions);
  }

  List<Outcome.Applied> applied() {
    return List.copyOf(applied);
  }
}
