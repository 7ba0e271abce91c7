package dev.afterack.model.engine;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Configuration;
import dev.afterack.model.analysis.Sidecars;
import dev.afterack.model.analysis.StoppedListeners;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Reference;
import dev.afterack.model.graph.Reference.Use;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out readiness. It must never take a fleet down, so once a listener has been loaded it stays
 * so for the life of the process, whatever is pushed later.
 */
final class ReadinessLatch {

  private static final String PREFIX = "ready/";
  private static final String LIVE = PREFIX + "live";
  private static final String LATCHED = PREFIX + "latched";
  private static final String DOWN = PREFIX + "down";
  private static final String LISTENER = PREFIX + "listener/";

  /** Marks a listener that first loaded after the proxy was ready. */
  private static final String LATE = "late";

  private static final int MAX_REMOVED_LISTENERS = 1_000;

  private final Scene scene;
  private final Map<String, String> latches = new HashMap<>();

  /** Loaded with all that it needs, so that listeners which share a table walk it once. */
  private final Set<ResourceKey> wholeAndLoaded = new HashSet<>();

  ReadinessLatch(Scene scene, Map<String, String> notes) {
    this.scene = scene;
    notes.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX)) {
            latches.put(key, value);
          }
        });
  }

  /** Null if Envoy is known to take traffic. */
  @Nullable String whyNotLive() {
    PollFailure failure = scene.evidence().admin().failure();
    if (failure != null && failure.cause() == PollFailure.Cause.REFUSED) {
      return (scene.isGrpc() ? "The application" : "Envoy") + " refuses connections.";
    }
    if (!scene.hasAdmin()) {
      return "Only the admin API can show that the proxy is live.";
    }

    if (scene.admin().state() == ServerState.DRAINING || StoppedListeners.any(scene)) {
      return "Envoy is draining.";
    }
    if (scene.isStarting()) {
      return "Envoy is still starting.";
    }
    return scene.admin().state() == ServerState.LIVE ? null : "/ready could not be read.";
  }

  Readiness update(boolean fresh, Map<ResourceKey, ResourceStatus> resources, Ruling ruling) {
    PollFailure failure = scene.evidence().admin().failure();
    String notLive = whyNotLive();
    boolean answered = fresh && scene.hasAdmin() && failure == null;
    if (answered) {
      latches.remove(DOWN);
    }
    boolean refused = failure != null && failure.cause() == PollFailure.Cause.REFUSED;
    if (refused && scene.isGrpc()) {
      latches.clear(); // gRPC tells no start time, so this is the only sign of a new process.
    }
    if (notLive != null
        && (refused
            || (answered && !scene.isStarting() && scene.admin().state() != ServerState.UNKNOWN))) {
      latches.put(DOWN, notLive);
    }
    String waitingFor = notLive != null ? notLive : "No fresh evidence.";
    if (answered && notLive == null) {
      latches.put(
          LIVE,
          scene.isGrpc()
              ? latches.getOrDefault(LIVE, scene.admin().readAt().toString())
              : scene.admin().processStart().toString());
      waitingFor = latchListeners(resources, unloaded(ruling));
    }
    String live = latches.get(LIVE);
    return new Readiness(
        latches.get(DOWN),
        live == null ? null : Instant.parse(live),
        latches.containsKey(LATCHED),
        new Notes(latches).under(LISTENER).keySet(),
        waitingFor);
  }

  /** What the dumps show as active, though it is not loaded or not yet known to be. */
  private static Set<ResourceKey> unloaded(Ruling ruling) {
    Set<ResourceKey> keys = new HashSet<>(ruling.awaited().keySet());
    for (Finding finding : ruling.findings()) {
      if (finding.code() == FindingCode.WASM_NOT_LOADED) {
        keys.addAll(
            finding.resource().equals(ResourceKey.PROXY)
                ? finding.related()
                : List.of(finding.resource()));
      }
    }
    return keys;
  }

  /** Returns what the proxy as a whole still waits for; empty if nothing. */
  private String latchListeners(
      Map<ResourceKey, ResourceStatus> resources, Set<ResourceKey> unloaded) {
    if (unloaded.contains(ResourceKey.PROXY)) {
      return "A fault on the proxy as a whole is being checked.";
    }
    // Endpoints do not count, and an Envoy before 1.25 dumps no extension configs.
    if (!scene.isGrpc()
        && UnreadPages.sections(scene.graph())
            .anyMatch(type -> type != ResourceType.ENDPOINTS && type != ResourceType.EXTENSION)) {
      return "Its listeners, or what they refer to, could not be read.";
    }
    String waitingFor = Configuration.whyIncomplete(scene);
    boolean sidecar = Sidecars.isSidecar(scene);
    for (ResourceStatus listener : resources.values()) {
      if (listener.key().type() != ResourceType.LISTENER) {
        break;
      }
      String name = LISTENER + listener.key().name();
      String lacks =
          latches.containsKey(name) && latches.containsKey(LATCHED)
              ? ""
              : whyUnloaded(listener, resources, unloaded);
      if (lacks.isEmpty()) {
        latches.putIfAbsent(
            latches.containsKey(name) ? name : name.intern(),
            latches.containsKey(LATCHED) ? LATE : "");
      } else if (waitingFor.isEmpty() && !(sidecar && !Sidecars.isInbound(listener))) {
        waitingFor = lacks;
      }
    }
    if (waitingFor.isEmpty()) {
      latches.put(LATCHED, "");
    }
    forgetChurn(resources);
    return waitingFor;
  }

  /** A removed listener stays latched, unless listeners keep coming and going under new names. */
  private void forgetChurn(Map<ResourceKey, ResourceStatus> resources) {
    List<String> removed =
        latches.entrySet().stream()
            .filter(latch -> latch.getValue().equals(LATE))
            .map(latch -> latch.getKey().substring(LISTENER.length()))
            .filter(name -> !resources.containsKey(new ResourceKey(ResourceType.LISTENER, name)))
            .toList();
    if (removed.size() > MAX_REMOVED_LISTENERS) {
      removed.forEach(name -> latches.remove(LISTENER + name));
    }
  }

  private String whyUnloaded(
      ResourceStatus listener,
      Map<ResourceKey, ResourceStatus> resources,
      Set<ResourceKey> unloaded) {
    Graph graph = scene.graph();
    Set<ResourceKey> parts =
        graph.reachableFrom(
            List.of(listener.key()),
            edge ->
                !wholeAndLoaded.contains(edge.to()) && isForLoading(edge) && graph.isNeeded(edge));
    for (ResourceKey key : parts) {
      ResourceStatus part = resources.get(key);
      if (part == null || !graph.knows(key.type())) {
        continue;
      }
      if (!part.serving() || unloaded.contains(key)) {
        return Sentences.capitalized(key.described())
            + " is "
            + part.state().word()
            + ". "
            + part.reason();
      }
    }
    wholeAndLoaded.addAll(parts);
    return "";
  }

  /** Endpoints, outside services and what a default stands in for do not count. */
  private static boolean isForLoading(Edge edge) {
    Use use = edge.reference().use();
    return edge.to().type() != ResourceType.ENDPOINTS
        && edge.reference().need() != Reference.Need.DEFAULTED
        && (use == Use.PART || use == Use.TRAFFIC);
  }

  void writeNotes(Map<String, String> kept) {
    kept.keySet().removeIf(key -> key.startsWith(PREFIX));
    kept.putAll(latches);
  }
}
