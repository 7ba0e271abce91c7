package dev.afterack.model.engine;

import dev.afterack.model.Assessment;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Memory;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Verdict;
import dev.afterack.model.analysis.Deliveries;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Mark;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference;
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
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives every resource its state: what the dumps prove, unless a rule has marked it worse. */
final class States {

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
    SortedMap<ResourceKey, ResourceStatus> resources = new TreeMap<>(before.resources());
    String reason = "Only fresh evidence can tell. " + cause;
    resources.replaceAll(
        (key, was) ->
            was.state().isFault()
                ? was
                : new ResourceStatus(
                    key,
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
                    was.provenance()));
    return Collections.unmodifiableSortedMap(resources);
  }

  SortedMap<ResourceKey, ResourceStatus> resolve() {
    Set<ResourceKey> keys = new HashSet<>(marks.keySet());
    for (ResourceType type : ResourceType.values()) {
      graph.nodes(type).stream()
          .filter(node -> node.current() != null)
          .forEach(node -> keys.add(node.key()));
    }
    graph.referenced().stream().filter(key -> !graph.knows(key.type())).forEach(keys::add);
    Intent intent = scene.intent();
    if (intent != null) {
      intent
          .resources()
          .forEach(
              (key, intended) -> {
                if (!scene.isGrpc()
                    && (intended.delivery() != Delivery.ABSENT || !scene.hasAdmin())) {
                  keys.add(key);
                }
              });
    }
    keys.remove(ResourceKey.PROXY);
    Assessment previous = memory.assessment();
    SortedMap<ResourceKey, ResourceStatus> known =
        previous == null ? Collections.emptySortedMap() : previous.resources();
    Map<ResourceKey, ResourceStatus> changed = new HashMap<>();
    List<ResourceKey> gone = new ArrayList<>();
    known.forEach(
        (key, before) -> {
          if (keys.remove(key)) {
            ResourceStatus status = status(key, before);
            if (!status.equals(before)) {
              changed.put(key, status);
            }
          } else {
            gone.add(key);
          }
        });
    keys.forEach(key -> changed.put(key, status(key, null)));
    if (changed.isEmpty() && gone.isEmpty()) {
      return known;
    }
    // Copying a sorted map compares nothing, and what has not changed stays the same object.
    TreeMap<ResourceKey, ResourceStatus> resources = new TreeMap<>(known);
    gone.forEach(resources::remove);
    resources.putAll(changed);
    return Collections.unmodifiableSortedMap(resources);
  }

  private ResourceStatus status(ResourceKey key, @Nullable ResourceStatus before) {
    Node node = graph.node(key);
    Dumped shown = node == null ? null : node.current();
    Intended intended = scene.intended(key);
    Mark byDump = byDump(key, node, intended);
    Mark marked = marks.get(key);
    // A rule's reason says more than the dump's, so it wins a tie.
    Mark mark = marked == null ? byDump : worse(marked, byDump);
    boolean serving = !scene.isStarting() && graph.active(key) != null && graph.isInUse(key);
    Content live = shown == null ? null : shown.content();
    List<Edge> edges = live == null ? List.of() : graph.edges(key, live);
    List<ResourceKey> references = live == null ? List.of() : graph.targets(key, live);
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
        references,
        needs(edges, references),
        provenances.of(key, shown, before));
  }

  private List<ResourceKey> needs(List<Edge> edges, List<ResourceKey> references) {
    for (Edge edge : edges) {
      if (!isNeeded(edge)) {
        return edges.stream().filter(this::isNeeded).map(Edge::to).distinct().toList();
      }
    }
    return references;
  }

  /** Loggers, mirrors and sources of config are off the path of a request. */
  private boolean isNeeded(Edge edge) {
    Reference reference = edge.reference();
    boolean aside =
        switch (reference.use()) {
          case MIRROR, SOURCE, MEMBER -> true;
          case SERVICE ->
              reference.place().isUnder("access_log") || reference.place().isUnder("tracing");
          case PART, TRAFFIC -> false;
        };
    return !aside
        && graph.isNeeded(edge)
        && (!scene.isGrpc() || GrpcCache.of(scene).asksFor(edge.to()));
  }

  private Mark byDump(ResourceKey key, @Nullable Node node, @Nullable Intended intended) {
    if (node == null || node.current() == null) {
      return undumped(key, intended);
    }
    if (scene.isGrpc() && graph.isInUse(key)) {
      return new Mark(key, ResourceState.EFFECTIVE, "The application's own CSDS shows it in use.");
    }
    boolean standsAlone = Subscriptions.isWhole(key.type());
    if (standsAlone && node.warming() != null) {
      return new Mark(key, ResourceState.PENDING, "Warming.");
    }
    if (scene.isStarting()) {
      return new Mark(key, ResourceState.PENDING, "Envoy is still starting.");
    }
    if (!graph.isInUse(key) && !Deliveries.warmingUsers(scene, key).isEmpty()) {
      return new Mark(key, ResourceState.PENDING, "Only what is still warming refers to it.");
    }
    if (!graph.isInUse(key) && graph.knows(ResourceType.LISTENER)) {
      return new Mark(
          key,
          ResourceState.UNVERIFIED,
          "Nothing active refers to it; it can be proven once something does.");
    }
    if (node.active() == null) {
      return new Mark(key, ResourceState.PENDING, "Requested, and not delivered yet.");
    }
    if (!graph.isInUse(key)) {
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
      List<String> prefixes = Subscriptions.prefixes(scene, key);
      version = prefixes.isEmpty() ? "" : scene.counters().text(prefixes.get(0) + "version_text");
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
