package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.ExtensionCounts;
import dev.afterack.model.analysis.ExtensionLoads;
import dev.afterack.model.analysis.ExtensionLoads.Build;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Reference;
import java.util.ArrayList;
import java.util.List;

/** The part of {@link ConfigRejected} for extension configs, whose dump and ACK prove nothing. */
final class ExtensionsRejected {
  private static final int MAX_REASON = 240;
  private static final String FIX =
      "Correct it or roll it back, and push again. Envoy's log has the reason.";

  private final Scene scene;
  private final Report report;
  private final ExtensionLoads loads;
  private final List<ResourceKey> suspects = new ArrayList<>();

  private ExtensionsRejected(Scene scene, Report report) {
    this.scene = scene;
    this.report = report;
    this.loads = ExtensionLoads.of(scene);
  }

  static void check(Scene scene, Report report) {
    new ExtensionsRejected(scene, report).check();
  }

  private void check() {
    loads
        .nacks()
        .differing()
        .forEach(
            (key, why) -> {
              Claim claim = refused(key, reason(why)).excerpt(Claim.CSDS, why);
              report.raise(loads.isUnbuilt(key) ? claim : claim.fromIntent());
            });
    loads.builds().forEach(this::judge);
    List<ResourceKey> counted = loads.nacks().suspects();
    if (counted.size() == 1) {
      report.raise(refused(counted.get(0), ""));
    } else {
      suspects.addAll(counted);
    }
    if (!suspects.isEmpty()) {
      report.raise(oneOfSeveral());
    }
  }

  private void judge(ResourceKey key, Build build) {
    switch (build) {
      case BUILT -> {}
      case FAILED, FAILED_FIRST -> {
        Intended intended = scene.intended(key);
        String why = intended == null ? "" : intended.error();
        report.raise(
            refused(key, reason(why) + ", though its dump shows it and a retry is ACKed")
                .excerpt(Claim.CSDS, why));
      }
      case SUSPECT -> suspects.add(key);
      case AWAITED ->
          report.mark(
              key, ResourceState.PENDING, "It came amid NACKs; the next poll tells if they ended.");
      case UNKNOWN -> {
        report.mark(
            key,
            ResourceState.UNVERIFIED,
            "Envoy has refused an extension config, and dumps a refused one as if it ran; an accepted change to this one would prove it.");
        report.cannotSee(
            new BlindSpot(
                "earlier ECDS NACK",
                "Envoy has refused an extension config, and neither its dump nor an ACK tells whether that still stands.",
                "Push a change to each unverified extension config while Afterack runs."));
      }
      case HIDDEN -> {
        report.mark(
            key,
            ResourceState.UNVERIFIED,
            "Envoy dumps a refused extension config as if it ran; its extension_config_discovery stats would tell.");
        report.cannotSee(
            new BlindSpot(
                "extension_config_discovery stats",
                "An extension config that Envoy refused and then ACKed looks like one that runs.",
                "Admit the prefix \"extension_config_discovery.\" in stats_matcher, and allow /stats."));
      }
    }
  }

  private Claim refused(ResourceKey key, String detail) {
    boolean known = scene.graph().knows(key.type());
    boolean older =
        scene.graph().active(key) != null && loads.builds().get(key) != Build.FAILED_FIRST;
    if (known && !older) {
      report.serving(key, false);
    }
    String outcome =
        !known
            ? "whatever it had before stays in use"
            : older ? "an older version still serves" : "no older version serves" + without(key);
    return new Claim(
            FindingCode.CONFIG_REJECTED,
            key,
            "Envoy refused " + key.described() + detail + "; " + outcome + ".")
        .state(ResourceState.REJECTED)
        .excerpt("/stats", ExtensionCounts.excerpt(scene, key))
        .fix(FIX);
  }

  private String without(ResourceKey key) {
    List<String> outcomes =
        scene.graph().edgesTo(key).stream().map(ExtensionsRejected::without).toList();
    return outcomes.isEmpty() ? "" : ", so " + Sentences.list(outcomes);
  }

  private static String without(Edge edge) {
    if (edge.reference().need() == Reference.Need.DEFAULTED) {
      return "its default config runs";
    }
    return edge.reference().place().field().endsWith("filters")
            && !edge.reference().place().field().contains("http")
        ? "connections are closed"
        : "requests get 500";
  }

  private Claim oneOfSeveral() {
    Claim claim =
        new Claim(
                FindingCode.CONFIG_REJECTED,
                ResourceKey.PROXY,
                "Envoy refused one of "
                    + Sentences.resources(suspects)
                    + "; traffic gets the older version of what was refused.")
            .severity(Severity.WARNING)
            .related(suspects)
            .excerpt("/stats", ExtensionCounts.excerpt(scene, suspects.get(0)))
            .fix(FIX);
    for (ResourceKey key : suspects) {
      String reason = "It may be what Envoy refused; Envoy's log would tell.";
      claim.mark(key, ResourceState.UNVERIFIED, reason);
    }
    return claim;
  }

  private static String reason(String text) {
    String line = text.strip().lines().findFirst().orElse("");
    return line.isEmpty() ? "" : " (" + Sentences.shortened(line, MAX_REASON) + ")";
  }
}
