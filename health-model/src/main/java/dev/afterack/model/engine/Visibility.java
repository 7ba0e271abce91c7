package dev.afterack.model.engine;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.StatsMatcher;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the evidence that is lacking for a proxy, and how to turn it on. */
final class Visibility {
  /** Stands for the counters of every route table, endpoint set, secret and extension config. */
  private static final String ANY_NACK_COUNTER = "http.any.rds.any.update_rejected";

  private static final BlindSpot HIDDEN_NACKS =
      new BlindSpot(
          "subscription stats",
          "Without CSDS, a refused route table, endpoint set, secret or extension config may go unnoticed.",
          "Admit the suffixes update_attempt, update_success, update_rejected, init_fetch_timeout and version_text in"
              + " stats_matcher (in Istio, proxyStatsMatcher.inclusionSuffixes).");

  private Visibility() {}

  static List<BlindSpot> of(Scene scene, Report report) {
    List<BlindSpot> spots = new ArrayList<>();
    if (!scene.evidence().admin().configured()) {
      spots.add(
          new BlindSpot(
              "admin",
              "Only ACKs are known, so no resource can be proven in effect.",
              scene.evidence().saved()
                  ? "Add this proxy's saved /config_dump?include_eds."
                  : "Give this proxy's admin address with --admin or --targets."));
    }
    BlindSpot csds = csds(scene);
    if (csds != null) {
      spots.add(csds);
    }
    if (scene.hasAdmin()
        && scene.admin().stats() != null
        && !StatsMatcher.of(scene.admin().process()).admits(ANY_NACK_COUNTER)) {
      spots.add(HIDDEN_NACKS);
    }
    BlindSpot stretch = scene.evidence().admin().stretch();
    if (stretch != null) {
      spots.add(stretch);
    }
    spots.addAll(scene.admin().gaps());
    spots.addAll(report.blindSpots());
    return List.copyOf(spots);
  }

  private static @Nullable BlindSpot csds(Scene scene) {
    Feed<Intent> feed = scene.evidence().csds();
    String effect =
        scene.isGrpc()
            ? "What is intended is unknown: stale contents and a lost stream go unnoticed."
            : "What is intended is unknown: stale contents go unnoticed, and a NACK's text and culprit often do.";
    Intent intent = scene.intent();
    Intent.Withheld withheld = intent == null ? null : intent.withheld();
    if (withheld != null) {
      return withheld.spot();
    }
    if (intent != null) {
      return intent.resources().values().stream().anyMatch(intended -> intended.content() != null)
          ? null
          : new BlindSpot(
              "csds contents",
              "The control plane reports status without contents, so live contents cannot be compared with it.",
              "Have its CSDS service fill xds_config for each resource.");
    }
    PollFailure failure = feed.failure();
    if (!feed.configured() && failure != null) {
      return new BlindSpot("csds", effect, failure.message());
    }
    if (!feed.configured()) {
      Value bootstrap = scene.admin().process().bootstrapTree();
      boolean isStatic = bootstrap.isPresent() && !bootstrap.has("dynamic_resources");
      return isStatic
          ? null
          : new BlindSpot(
              "csds",
              effect,
              scene.evidence().saved()
                  ? "Add a saved CSDS answer that lists this node."
                  : "Give the control plane's CSDS address with --csds.");
    }
    return new BlindSpot(
        "csds",
        effect,
        failure != null
            ? "Restore the CSDS source: " + failure.message()
            : "No CSDS source lists this node. If it is connected to another control plane replica, add that one.");
  }
}
