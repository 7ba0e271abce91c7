package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.WasmPlugin;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference;
import dev.afterack.model.graph.References;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A listener or cluster has been warming, with the same contents, for the whole grace period. */
final class StuckWarming implements Rule {
  private static final Function<Scene, Map<String, Set<String>>> MANAGERS_BY_WORD =
      StuckWarming::managersByWord;

  @Override
  public FindingCode code() {
    return FindingCode.STUCK_WARMING;
  }

  @Override
  public List<String> stats() {
    return List.of("\\.warming_state$");
  }

  @Override
  public void check(Scene scene, Report report) {
    Set<ResourceKey> blamed = report.blamed();
    boolean anyWaits = false;
    for (ResourceType type : List.of(ResourceType.CLUSTER, ResourceType.LISTENER)) {
      for (Node node : scene.graph().nodes(type)) {
        Dumped warming = node.warming();
        if (warming != null
            && !blamed.contains(node.key())
            && !isOnlyListed(scene, node, warming)) {
          anyWaits |= check(scene, report, node, warming);
        }
      }
    }
    if (scene.isStarting() && !anyWaits) {
      report.raise(startUp(scene));
    }
  }

  /** While Envoy starts, a cluster that is ready is listed as warming until the slowest is. */
  private static boolean isOnlyListed(Scene scene, Node node, Dumped warming) {
    String gauge = Counters.prefixOf(warming.content()) + "warming_state";
    return scene.isStarting()
        && node.key().type() == ResourceType.CLUSTER
        && scene.counters().has(gauge)
        && scene.counters().value(gauge) == 0;
  }

  /** Returns whether it waits for something of its own. */
  private boolean check(Scene scene, Report report, Node node, Dumped warming) {
    List<String> targets = initTargets(scene, node);
    List<ResourceKey> lacking =
        References.in(warming.content()).stream()
            .filter(reference -> isAwaited(scene, warming, reference, targets))
            .map(Reference::target)
            .distinct()
            .toList();
    String cause = cause(scene, node, warming, lacking, targets);
    if (cause.isEmpty() && scene.isStarting()) {
      return false; // Everything is listed as warming until the slowest is done.
    }
    String waitsFor = cause.isEmpty() ? "something that no dump shows" : cause;
    boolean older = node.active() != null;
    String pending = "Warming: it waits for " + waitsFor + ".";
    Claim claim =
        new Claim(
                code(),
                node.key(),
                node.key().described()
                    + " is stuck warming, waiting for "
                    + waitsFor
                    + "; "
                    + (older
                        ? "an older version still serves."
                        : Consequences.ofAbsent(node.key().type()) + "."))
            .severity(older ? Severity.WARNING : Severity.ERROR)
            .state(ResourceState.PENDING)
            .related(lacking)
            .excerpt(
                "/config_dump",
                "warming since " + warming.updatedAt() + ", version \"" + warming.version() + "\"")
            .excerpt("/init_dump", String.join("\n", targets))
            .fix(
                "Have the control plane send what it waits for, or make that reachable. An initial_fetch_timeout of 0s waits forever.")
            .afterGrace(warming.content().digest(), pending);
    for (ResourceKey key : lacking) {
      if (scene.graph().active(key) == null && !mayHaveArrived(scene, warming, key)) {
        claim.mark(
            key,
            ResourceState.MISSING,
            "Never delivered, and " + node.key().described() + " waits for it.");
      }
    }
    report.raise(claim);
    if (!older && node.key().type() == ResourceType.LISTENER) {
      report.await(node.key(), pending);
    }
    return true;
  }

  private static boolean isAwaited(
      Scene scene, Dumped warming, Reference reference, List<String> targets) {
    ResourceKey key = reference.target();
    Value source = reference.place().value().get("config_discovery");
    if (reference.use() != Reference.Use.PART
        || reference.need() == Reference.Need.IDLE
        || reference.need() == Reference.Need.ON_DEMAND
        || source.get("apply_default_config_without_warming").isTrue()
        || !scene.graph().knows(key.type())) {
      return false;
    }
    if (key.type() == ResourceType.ENDPOINTS) {
      // No dump has the endpoints of a cluster that warms.
      return scene.graph().active(key) == null
          && scene.counters().value(Counters.prefixOf(warming.content()) + "update_success") == 0;
    }
    // A table that others have is awaited anew if its config source is spelled differently.
    return scene.graph().active(key) == null
        || scene.graph().warming(key) != null
        || (key.type() == ResourceType.ROUTE
            && targets.stream()
                .anyMatch(target -> target.contains("Rds") && target.endsWith(" " + key.name())));
  }

  /** With its stats hidden, a cluster that checks health may be past waiting for its endpoints. */
  private static boolean mayHaveArrived(Scene scene, Dumped warming, ResourceKey key) {
    return key.type() == ResourceType.ENDPOINTS
        && warming.content().tree().has("health_checks")
        && !scene.counters().shows(Counters.prefixOf(warming.content()) + "update_success");
  }

  private static String cause(
      Scene scene, Node node, Dumped warming, List<ResourceKey> lacking, List<String> targets) {
    Value tree = warming.content().tree();
    if (!lacking.isEmpty()) {
      boolean unsure = lacking.stream().allMatch(key -> mayHaveArrived(scene, warming, key));
      return Sentences.resources(lacking) + (unsure ? " or its first health checks" : "");
    }
    if (tree.has("health_checks")) {
      return node.active() != null && tree.get("type").text().equals("EDS")
          ? "its first health checks, or its endpoints to be sent again"
          : "its first health checks";
    }
    if (targets.stream().anyMatch(target -> target.contains("RemoteAsyncDataProvider"))) {
      List<String> plugins =
          WasmPlugin.in(warming.content()).stream()
              .filter(WasmPlugin::isRemote)
              .map(plugin -> "the module of " + plugin.described())
              .toList();
      return plugins.isEmpty() ? "a remote file" : Sentences.list(plugins);
    }
    if (!targets.isEmpty()) {
      return Sentences.list(targets);
    }
    if (scene.isStarting() || node.key().type() != ResourceType.CLUSTER) {
      return "";
    }
    String discovery = tree.get("type").text();
    return discovery.equals("EDS")
        ? "its endpoints to be sent again"
        : discovery.endsWith("DNS") ? "its first DNS answer" : "";
  }

  /** A listener's init manager is named {@code Listener-local-init-manager NAME HASH}. */
  private static List<String> initTargets(Scene scene, Node node) {
    if (node.key().type() != ResourceType.LISTENER) {
      return List.of();
    }
    String name = " " + node.key().name() + " ";
    String firstWord = node.key().name().split(" ", -1)[0];
    return scene.shared(MANAGERS_BY_WORD).getOrDefault(firstWord, Set.of()).stream()
        .filter(manager -> (manager + " ").contains(name))
        .flatMap(manager -> scene.admin().initTargets().getOrDefault(manager, List.of()).stream())
        .sorted()
        .toList();
  }

  private static Map<String, Set<String>> managersByWord(Scene scene) {
    Map<String, Set<String>> managers = new HashMap<>();
    for (String manager : scene.admin().initTargets().keySet()) {
      for (String word : manager.split(" ", -1)) {
        managers.computeIfAbsent(word, unused -> new HashSet<>()).add(manager);
      }
    }
    return managers;
  }

  private Claim startUp(Scene scene) {
    String waitsFor =
        scene.admin().state() == ServerState.PRE_INITIALIZING ? "its clusters" : "its listeners";
    return new Claim(
            code(),
            ResourceKey.PROXY,
            "Envoy is stuck starting, waiting for " + waitsFor + "; it takes no traffic.")
        .excerpt("/ready", scene.admin().state().name())
        .fix(
            "Check that Envoy reaches its control plane, and that the control plane has config for this node.")
        .afterGrace(scene.admin().state().word(), "Envoy is still starting.");
  }
}
