package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.Deliveries;
import dev.afterack.model.analysis.Intentions;
import dev.afterack.model.analysis.NackTexts;
import dev.afterack.model.analysis.Nacks;
import dev.afterack.model.analysis.Refusal;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Mark;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Dumped;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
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
    List<Claim> onProxy = new ArrayList<>();
    for (Refusal refusal : Refusals.of(scene)) {
      if (refusal.type() == ResourceType.SECRET
          && (report.hasClaim(FindingCode.SECRET_NOT_LOADED, ResourceKey.PROXY)
              || (secretsExplained && refusal.culprits().isEmpty()))) {
        continue; // A NACK falls on whichever secret came last, so it narrows nothing down.
      }
      if (refusal.culprits().size() > MAX_SUBJECTS
          || (refusal.culprits().isEmpty() && !refusal.heldBack().isEmpty())) {
        onProxy.add(judged(refusal, several(refusal)));
      } else if (!refusal.culprits().isEmpty()) {
        refusal
            .culprits()
            .forEach(
                (key, why) -> {
                  if (!blamed.contains(key)) {
                    report.raise(judged(refusal, culprit(scene, refusal, key, why)));
                  }
                });
      } else {
        onProxy.add(judged(refusal, unnamed(refusal)));
      }
    }
    raiseAsOne(onProxy, report);
    ExtensionsRejected.check(scene, report);
    noteUnresolved(scene, report);
  }

  /** A runtime layer never blocks a gate. */
  private static Claim judged(Refusal refusal, Claim claim) {
    return refusal.support(
        refusal.type() == ResourceType.RUNTIME ? claim.severity(Severity.WARNING) : claim);
  }

  /** The proxy has one finding of a code, which must speak for the refusals of every type. */
  private static void raiseAsOne(List<Claim> claims, Report report) {
    if (claims.isEmpty()) {
      return;
    }
    claims.sort(Comparator.comparing(Claim::severity));
    Claim worst = claims.get(0);
    for (Claim other : claims.subList(1, claims.size())) {
      worst.excerpt("another refusal", other.message());
      worst.related(other.marks().stream().map(Mark::key).toList());
      other.marks().forEach(mark -> worst.mark(mark.key(), mark.state(), mark.reason()));
    }
    report.raise(worst);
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

  private Claim several(Refusal refusal) {
    Collection<ResourceKey> keys =
        refusal.culprits().isEmpty() ? refusal.heldBack() : refusal.culprits().keySet();
    String message =
        "Envoy refused an update of "
            + Sentences.resources(keys)
            + reason(refusal.nackText())
            + "; older versions serve where there are any.";
    Claim claim =
        new Claim(code(), ResourceKey.PROXY, message)
            .related(keys)
            .fix("Correct the response or roll it back, and push again.");
    Stream.concat(refusal.culprits().keySet().stream(), refusal.heldBack().stream())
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

  /** All of Envoy's text is in the evidence. */
  private static String reason(String text) {
    String line = NackTexts.gist(text);
    return line.isEmpty() ? "" : " (" + Sentences.shortened(line, MAX_REASON) + ")";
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
