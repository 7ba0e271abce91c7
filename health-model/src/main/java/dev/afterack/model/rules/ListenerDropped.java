package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Drops;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.graph.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A listener was ACKed, and then lost to a socket failure. */
final class ListenerDropped implements Rule {
  private static final String FIX =
      "Free the port or correct the socket options, then have the control plane send the listener again. Envoy's log has the error.";

  @Override
  public FindingCode code() {
    return FindingCode.LISTENER_DROPPED;
  }

  @Override
  public List<String> stats() {
    return Drops.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (!scene.graph().knows(ResourceType.LISTENER)) {
      return;
    }
    Drops drops = new Drops(scene);
    Map<ResourceKey, Intended> intended = intendedListeners(scene);
    for (ResourceKey key : drops.named()) {
      if ((intended.isEmpty() || intended.containsKey(key)) && !report.isBlamed(key)) {
        report.raise(named(scene, key));
      }
    }
    if (!intended.isEmpty()) {
      if (drops.everHappened()) {
        intended.forEach((key, wish) -> checkIntended(scene, report, key, wish));
      }
    } else if (drops.hasUnnamed()) {
      report.raise(unnamed(scene, drops.suspects()));
    } else if (drops.named().isEmpty()) {
      noteBlindSpots(scene, report, drops);
    }
  }

  /** Empty where the control plane does not list listeners by name. */
  private static Map<ResourceKey, Intended> intendedListeners(Scene scene) {
    Map<ResourceKey, Intended> listeners = new TreeMap<>();
    Intent intent = scene.intent();
    if (intent != null) {
      intent.resources().entrySet().stream()
          .filter(entry -> entry.getKey().type() == ResourceType.LISTENER)
          .forEach(entry -> listeners.put(entry.getKey(), entry.getValue()));
    }
    return listeners;
  }

  private void checkIntended(Scene scene, Report report, ResourceKey key, Intended wish) {
    Node node = scene.graph().node(key);
    if (wish.delivery() == Intended.Delivery.ACKED
        && (node == null || node.current() == null)
        && !report.isBlamed(key)) {
      report.raise(
          named(scene, key)
              .excerpt(Claim.CSDS, "version \"" + wish.version() + "\": acked")
              .fromIntent());
    }
  }

  private Claim named(Scene scene, ResourceKey key) {
    return new Claim(
            code(),
            key,
            key.described()
                + " was ACKed and then dropped, since its socket could not listen, so Envoy takes no connections on its port.")
        .state(ResourceState.FAILED)
        .excerpt("/stats", scene.counters().excerpt(Drops.FAILURES, Drops.REMOVALS))
        .fix(FIX);
  }

  private Claim unnamed(Scene scene, Set<ResourceKey> suspects) {
    String which =
        suspects.isEmpty() ? "nothing shows which" : "it may be " + Sentences.resources(suspects);
    Claim claim =
        new Claim(
                code(),
                ResourceKey.PROXY,
                "A listener was ACKed and then dropped, since its socket could not listen, and "
                    + which
                    + "; Envoy takes no connections on its port.")
            .related(suspects)
            .excerpt("/stats", scene.counters().excerpt(Drops.FAILURES, Drops.REMOVALS))
            .fix(FIX + " With --csds, Afterack names the listener.");
    for (ResourceKey suspect : suspects) {
      claim.mark(
          suspect, ResourceState.UNVERIFIED, "It was removed or dropped; CSDS would tell which.");
    }
    return claim;
  }

  private static void noteBlindSpots(Scene scene, Report report, Drops drops) {
    if (drops.everHappened()) {
      report.cannotSee(
          new BlindSpot(
              "earlier listener drop",
              "Envoy has dropped a listener, and its counters cannot tell whether that is back.",
              "Give the control plane's CSDS address with --csds."));
    } else if (scene.admin().stats() != null
        && !scene.counters().shows(Drops.FAILURES)
        && scene.admin().process().bootstrapTree().get("dynamic_resources").has("lds_config")) {
      report.cannotSee(
          new BlindSpot(
              Drops.FAILURES,
              "A listener that is dropped looks like one that was removed on purpose.",
              "Admit the prefix \"listener_manager.\" in stats_matcher, or give --csds."));
    }
  }
}
