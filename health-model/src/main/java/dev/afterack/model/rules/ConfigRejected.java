package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.Deliveries;
import dev.afterack.model.analysis.Intentions;
import dev.afterack.model.analysis.Nacks;
import dev.afterack.model.analysis.Refusal;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A resource's newest version was refused. */
final class ConfigRejected implements Rule {
  private static final int MAX_REASON = 240;

  /** More culprits than this are one problem on the proxy, not one each. */
  private static final int MAX_SUBJECTS = 20;

  @Override
  public FindingCode code() {
    return FindingCode.CONFIG_REJECTED;
  }

  @Override
  public List<String> stats() {
    return Stream.concat(Subscriptions.STATS.stream(), Refusals.STATS.stream()).toList();
  }

  @Override
  public void check(Scene scene, Report report) {
    Set<ResourceKey> blamed = report.blamed();
    boolean secretsExplained = blamed.stream().anyMatch(key -> key.type() == ResourceType.SECRET);
    for (Refusal refusal : Refusals.of(scene)) {
      if (refusal.type() == ResourceType.SECRET
          && report.hasClaim(FindingCode.SECRET_NOT_LOADED, ResourceKey.PROXY)) {
        continue; // A NACK falls on whichever secret came last, so it narrows nothing down.
      }
      if (refusal.culprits().size() > MAX_SUBJECTS) {
        report.raise(refusal.support(manyCulprits(refusal)));
      } else if (!refusal.culprits().isEmpty()) {
        refusal
            .culprits()
            .forEach(
                (key, why) -> {
                  if (!blamed.contains(key)) {
                    report.raise(refusal.support(culprit(scene, refusal, key, why)));
                  }
                });
      } else if (!(refusal.type() == ResourceType.SECRET && secretsExplained)) {
        report.raise(refusal.support(unnamed(refusal)));
      }
    }
    ExtensionsRejected.check(scene, report);
    noteUnresolved(scene, report);
    noteHiddenCounters(scene, report);
  }

  private Claim culprit(Scene scene, Refusal refusal, ResourceKey key, String why) {
    String since = refusal.forgotten().contains(key) ? ", and has since ACKed only others" : "";
    Claim claim =
        new Claim(
                code(),
                key,
                "Envoy refused "
                    + key.described()
                    + reason(why)
                    + since
                    + "; "
                    + outcome(scene, key)
                    + ".")
            .state(ResourceState.REJECTED)
            .impact(refusal.heldBack())
            .fix(
                why.isEmpty()
                    ? "Find the reason in Envoy's log or through --csds, then correct it and push again."
                    : "Correct it or roll it back, and push again.");
    for (ResourceKey other : refusal.heldBack()) {
      claim.mark(
          other,
          ResourceState.REJECTED,
          "Refused along with " + key.described() + "; " + outcome(scene, other) + ".");
    }
    return claim;
  }

  private static String outcome(Scene scene, ResourceKey key) {
    if (!scene.graph().knows(key.type())) {
      return "whatever it had before stays in use";
    }
    Dumped active = scene.graph().active(key);
    if (active != null && !Deliveries.isAbsent(scene, key)) {
      return "an older version still serves";
    }
    return "no older version serves, so " + Consequences.ofAbsent(key.type());
  }

  private Claim manyCulprits(Refusal refusal) {
    Set<ResourceKey> keys = refusal.culprits().keySet();
    String message =
        "Envoy refused "
            + Sentences.count(keys.size(), refusal.type().noun())
            + reason(refusal.nackText())
            + "; older versions serve where there are any.";
    Claim claim =
        new Claim(code(), ResourceKey.PROXY, message)
            .related(keys)
            .fix("Correct the response or roll it back, and push again.");
    Stream.concat(keys.stream(), refusal.heldBack().stream())
        .forEach(key -> claim.mark(key, ResourceState.REJECTED, message));
    return claim;
  }

  private Claim unnamed(Refusal refusal) {
    String which =
        refusal.suspects().isEmpty()
            ? "nothing shows which " + refusal.type().noun()
            : "the culprit is among " + Sentences.resources(refusal.suspects());
    Claim claim =
        new Claim(
                code(),
                ResourceKey.PROXY,
                "Envoy refused the latest "
                    + refusal.type().noun()
                    + " update"
                    + reason(refusal.nackText())
                    + ", and "
                    + which
                    + "; traffic gets the older version of what was refused.")
            .severity(Severity.WARNING)
            .related(refusal.suspects())
            .fix(
                "Envoy's log names the culprit, and so does Afterack with both --admin and --csds. Correct it and push again.");
    for (ResourceKey suspect : refusal.suspects()) {
      claim.mark(
          suspect,
          ResourceState.UNVERIFIED,
          "It may be what Envoy refused; comparing live contents with CSDS would tell.");
    }
    return claim;
  }

  /** The first line of Envoy's text; all of it is in the evidence. */
  private static String reason(String text) {
    String line =
        text.strip()
            .lines()
            .findFirst()
            .orElse("")
            .replaceFirst("^Error adding/updating \\w+\\(s\\) ", "");
    return line.isEmpty() ? "" : " (" + Sentences.shortened(line, MAX_REASON) + ")";
  }

  private static void noteHiddenCounters(Scene scene, Report report) {
    if (scene.admin().stats() == null || scene.intent() != null) {
      return;
    }
    Value sources = scene.admin().process().bootstrapTree().get("dynamic_resources");
    // One name stands for its whole type: a matcher seldom picks single resources.
    boolean hidden =
        Stream.of(Subscriptions.CDS, "cluster.any.", "http.any.rds.any.")
            .anyMatch(prefix -> !scene.counters().shows(prefix + "update_rejected"));
    if (sources.isPresent() && hidden) {
      report.cannotSee(
          new BlindSpot(
              "NACK stats",
              "The stats_matcher hides NACKs, so a refused cluster, route table or endpoint set can go unnoticed.",
              "Admit the suffixes update_rejected, update_success and update_time, or give --csds."));
    }
  }

  private static void noteUnresolved(Scene scene, Report report) {
    List<String> nouns =
        Arrays.stream(ResourceType.values())
            .filter(
                type ->
                    Nacks.of(scene).standing(type).unresolved()
                        && !Intentions.of(scene).reportsOn(type))
            .map(ResourceType::noun)
            .toList();
    if (!nouns.isEmpty()) {
      report.cannotSee(
          new BlindSpot(
              "earlier NACK",
              "Envoy has refused a "
                  + Sentences.list(nouns)
                  + " update, and its counters cannot tell whether that still stands"
                  + (scene.usesDelta()
                      ? ": on delta xDS, a later ACK may be about another resource."
                      : "."),
              "Give the control plane's CSDS address with --csds."));
    }
  }
}
