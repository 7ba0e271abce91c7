package dev.afterack.model.engine;

import dev.afterack.model.Assessment;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Memory;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Statuses;
import dev.afterack.model.Verdict;
import dev.afterack.model.analysis.Intentions;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Mark;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.KeyIndex;
import dev.afterack.model.graph.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives every resource its state: what the dumps prove, unless a rule has marked it worse. */
final class States {
  record Resolved(SortedMap<ResourceKey, ResourceStatus> resources, @Nullable Footing footing) {}

  private final Scene scene;
  private final Graph graph;
  private final Report report;
  private final Memory memory;
  private final Provenances provenances;

  private final Map<ResourceKey, Mark> marks = new HashMap<>();

  States(Scene scene, Report report, Ruling ruling, Memory memory, Provenances provenances) {
    this.provenances = provenances;
    this.scene = scene;
    this.graph = scene.graph();
    this.report = report;
    this.memory = memory;

    ruling.marks().forEach(mark -> marks.merge(mark.key(), mark, States::worse));
  }

  private static Mark worse(Mark first, Mark second) {
    return second.state().compareTo(first.state()) < 0 ? second : first;
  }

  /** Old evidence proves nothing, so what it showed as effective or pending is unverified. */
  static SortedMap<ResourceKey, ResourceStatus> withoutEvidence(
      @Nullable Assessment before, String cause, Instant now) {
    if (before == null) {
      return Collections.emptySortedMap();
    }
    if (before.verdict() == Verdict.UNKNOWN) {
      return before.resources();
    }

    String reason = "Only fresh evidence can tell. " + cause;
    return Statuses.of(
        KeyIndex.of(before.resources().keySet()),
        before.resources(),
        key -> false,
        (key, was) -> unproven(Objects.requireNonNull(was), reason, now));
  }

  private static ResourceStatus unproven(ResourceStatus was, String reason, Instant now) {
    return was.state().isFault()
        ? was
        : new ResourceStatus(
            was.key(),
            ResourceState.UNVERIFIED,
            false,
            reason,
            was.version(),
            was.intendedVersion(),
            was.live(),
            was.intended(),
            now,
            was.references(),
            was.needs(),
            was.provenance());
  }

  Resolved resolve() {
    Assessment previous = memory.assessment();
    Footing last = memory.footing();
    Footing footing = provenances.footing(singledOut());
    Predicate<ResourceKey> stands =
        last != null
                && previous != null
                && previous.verdict() != Verdict.UNKNOWN
                && provenances.isOfSameProcess()
            ? footing.standsAsOn(last)
            : key -> false;
    List<ResourceKey> changed = new ArrayList<>();
    SortedMap<ResourceKey, ResourceStatus> resources =
        Statuses.of(
            keys(),
            previous == null ? Collections.emptySortedMap() : previous.resources(),
            stands,
            (key, was) -> {
              ResourceStatus status = status(key, was);
              if (Footing.follows(key) && (!status.equals(was) || isLooselyIntended(status))) {
                changed.add(key);
              }
              return status;
            });
    return new Resolved(resources, footing.after(changed));
  }

  private Set<ResourceKey> singledOut() {
    Set<ResourceKey> keys = new HashSet<>(marks.keySet());
    keys.addAll(report.servingOverrides().keySet());
    keys.addAll(report.proofs().keySet());
    keys.addAll(scene.evidence().maybeWarming());
    keys.addAll(memory.keepsake().states().keySet());
    return keys;
  }

  /** Whether the order of two reads, or its hosts, can change whether it is as intended. */
  private boolean isLooselyIntended(ResourceStatus status) {
    Intended intended = scene.intended(status.key());
    Dumped live = intended == null ? null : Intentions.of(scene).live(status.key());
    if (intended == null || live == null) {
      return false;
    }
    // Under a version, that stands once it is known.
    return !status.provenance().asIntended()
        || (intended.version().isEmpty()
            && Comparison.of(status.key().type(), intended.content(), live.content()).likeness()
                != Likeness.SAME);
  }

  private KeyIndex keys() {
    KeyIndex dumped = Ties.in(graph).keys();
    Set<ResourceKey> others = new HashSet<>(marks.keySet());
    Intent intent = scene.intent();
    if (intent != null && !scene.isGrpc()) {
      intent
          .resources()
          .forEach(
              (key, intended) -> {
                if (!dumped.contains(key)
                    && (intended.delivery() != Delivery.ABSENT || !scene.hasAdmin())) {
                  others.add(key);
                }
              });
    }
    others.removeIf(key -> key.equals(ResourceKey.PROXY) || dumped.contains(key));
    return others.isEmpty()
        ? dumped
        : KeyIndex.of(Stream.concat(dumped.stream(), others.stream()).toList());
  }

  private ResourceStatus status(ResourceKey key, @Nullable ResourceStatus before) {
    Node node = graph.node(key);
    Dumped shown = node == null ? null : node.current();
    Intended intended = scene.intended(key);
    Ties ties = Ties.of(graph, key);
    Mark byDump = byDump(key, node, ties, intended);
    Mark marked = marks.get(key);
    // A rule's reason says more than the dump's, so it wins a tie.
    Mark mark = marked == null ? byDump : worse(marked, byDump);
    boolean serving =
        !scene.isStarting() && shown != null && shown.phase().serves() && ties.inUse();
    Content live = shown == null ? null : shown.content();

    return new ResourceStatus(
        key,
        mark.state(),
        report.servingOverrides().getOrDefault(key, serving),
        mark.reason(),
        shown == null ? null : version(key, shown),
        intended == null || intended.version().isEmpty() ? null : intended.version(),
        live,
        intended == null ? null : intended.content(),
        since(key, mark.state(), shown, before),
        ties.references(),
        ties.needsIn(scene),
        provenances.of(key, shown, ties, before));
  }

  private Mark byDump(
      ResourceKey key, @Nullable Node node, Ties ties, @Nullable Intended intended) {
    boolean inUse = ties.inUse();
    if (node == null || node.current() == null) {
      return undumped(key, intended);
    }
    if (scene.isGrpc() && inUse) {
      return new Mark(key, ResourceState.EFFECTIVE, "The application's own CSDS shows it in use.");
    }
    boolean standsAlone = Subscriptions.isWhole(key.type());
    if (standsAlone && node.warming() != null) {
      return new Mark(key, ResourceState.PENDING, "Warming.");
    }
    if (scene.isStarting()) {
      return new Mark(key, ResourceState.PENDING, "Envoy is still starting.");
    }
    if (!inUse && ties.awaited()) {
      return new Mark(key, ResourceState.PENDING, "Only what is still warming refers to it.");
    }
    if (!inUse && graph.knows(ResourceType.LISTENER)) {
      return new Mark(
          key,
          ResourceState.UNVERIFIED,
          "Nothing active refers to it; it can be proven once something does.");
    }
    if (node.active() == null) {
      return new Mark(key, ResourceState.PENDING, "Requested, and not delivered yet.");
    }
    if (!inUse) {
      return new Mark(
          key,
          ResourceState.UNVERIFIED,
          "Only all the listeners can show whether anything uses it.");
    }
    if (key.type() != ResourceType.SECRET && node.isAmbiguous()) {
      return new Mark(
          key,
          ResourceState.UNVERIFIED,
          "Two config sources gave it different contents, and no dump shows which listener has which.");
    }
    if (scene.evidence().maybeWarming().contains(key)) {
      return new Mark(
          key,
          ResourceState.UNVERIFIED,
          "The answer does not say whether it is active or warming; /clusters or a whole dump would.");
    }
    return new Mark(key, ResourceState.EFFECTIVE, report.proofs().getOrDefault(key, "Active."));
  }

  private Mark undumped(ResourceKey key, @Nullable Intended intended) {
    if (scene.isGrpc()) {
      return new Mark(key, ResourceState.UNVERIFIED, "The application does not hold it.");
    }
    if (graph.knows(key.type())) {
      return new Mark(
          key, ResourceState.UNVERIFIED, "Envoy does not hold it, and nothing active needs it.");
    }
    if (intended != null
        && (intended.delivery() == Delivery.SENT || intended.delivery() == Delivery.NOT_SENT)
        && key.type() != ResourceType.RUNTIME) {
      return new Mark(key, ResourceState.PENDING, "The control plane has no answer for it yet.");
    }
    if (key.type() == ResourceType.RUNTIME || key.type() == ResourceType.VIRTUAL_HOST) {
      return new Mark(
          key, ResourceState.UNVERIFIED, "No dump lists a " + key.type().noun() + " by name.");
    }
    return new Mark(
        key,
        ResourceState.UNVERIFIED,
        scene.hasAdmin()
            ? "Its section of /config_dump would tell, and was not read."
            : "Only the proxy's admin API can show whether it is in effect.");
  }

  private @Nullable String version(ResourceKey key, Dumped shown) {
    String version = shown.version();
    if (key.type() == ResourceType.ENDPOINTS && version.isEmpty()) {
      List<String> accepted = Subscriptions.acceptedVersions(scene, key);
      version = accepted.isEmpty() ? "" : accepted.get(0);
    }
    return version.isEmpty() ? null : version;
  }

  private Instant since(
      ResourceKey key,
      ResourceState state,
      @Nullable Dumped shown,
      @Nullable ResourceStatus before) {
    Keepsake.Recorded recorded = memory.keepsake().states().get(key);
    if (recorded != null && recorded.state() == state) {
      return recorded.since();
    }
    if (before != null && before.state() == state) {
      boolean sameContents = Objects.equals(before.live(), shown == null ? null : shown.content());
      return sameContents || state != ResourceState.EFFECTIVE ? before.since() : scene.now();
    }
    Assessment previous = memory.assessment();
    boolean unwatched =
        recorded == null && (previous == null || previous.verdict() == Verdict.UNKNOWN);
    Instant updatedAt = shown == null ? null : shown.updatedAt();
    return unwatched
            && state == ResourceState.EFFECTIVE
            && updatedAt != null
            && updatedAt.isBefore(scene.now())
        ? updatedAt
        : scene.now();
  }
}
