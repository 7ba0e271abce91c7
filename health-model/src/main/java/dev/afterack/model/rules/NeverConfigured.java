package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Configuration;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.ServerState;
import java.util.ArrayList;
import java.util.List;

/** Envoy gave up waiting and went live, though its listeners or clusters never arrived. */
final class NeverConfigured implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.NEVER_CONFIGURED;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.admin().state() != ServerState.LIVE) {
      return;
    }
    Counters counters = scene.counters();
    List<String> timedOut = new ArrayList<>();
    boolean refused = false;
    for (ResourceType type : Configuration.neverArrived(scene)) {
      String prefix = Subscriptions.prefixOfWhole(type);
      if (Refusals.of(scene, type)
          .filter(each -> !each.culprits().isEmpty() || !each.heldBack().isEmpty())
          .isPresent()) {
        report.await(
            ResourceKey.PROXY, "Envoy has refused every " + type.noun() + " update so far.");
      } else if (counters.shows(prefix + "update_success")) {
        refused |= counters.value(prefix + "update_rejected") > 0;
        timedOut.add(type.noun() + "s");
      } else {
        report.await(
            ResourceKey.PROXY,
            "It has no dynamic "
                + type.noun()
                + ", and its stats would tell whether that is intended.");
        report.cannotSee(
            new BlindSpot(
                prefix + "update_success",
                "An empty answer about " + type.noun() + "s cannot be told from none.",
                "Admit that stat in the stats_matcher."));
      }
    }
    if (!timedOut.isEmpty()) {
      report.raise(
          new Claim(
                  code(),
                  ResourceKey.PROXY,
                  "Envoy is live, but its "
                      + Sentences.list(timedOut)
                      + (refused ? " were never accepted" : " never arrived")
                      + ", so it serves only what its bootstrap holds.")
              .excerpt(
                  "/stats",
                  counters.excerpt(
                      Subscriptions.LDS + "init_fetch_timeout",
                          Subscriptions.LDS + "update_success",
                      Subscriptions.CDS + "init_fetch_timeout",
                          Subscriptions.CDS + "update_success"))
              .fix(
                  refused
                      ? "Find the reason in Envoy's log or through --csds, then correct it and push again."
                      : "Check that Envoy reaches its control plane, and that the control plane has config for this node id."));
    }
  }
}
