package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.Refusal;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A refused response changed other resources anyway, so the proxy runs a mix of two versions. */
final class PartlyApplied implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.PARTLY_APPLIED;
  }

  @Override
  public void check(Scene scene, Report report) {
    List<Refusal> partial =
        Refusals.of(scene).stream()
            .filter(each -> !each.applied().isEmpty() || !each.removed().isEmpty())
            .toList();
    if (partial.isEmpty()) {
      return;
    }
    List<ResourceKey> refused =
        collect(
            partial,
            each ->
                Stream.concat(each.culprits().keySet().stream(), each.heldBack().stream())
                    .toList());
    List<ResourceKey> applied = collect(partial, Refusal::applied);
    List<ResourceKey> removed = collect(partial, Refusal::removed);
    List<String> changes = new ArrayList<>();
    if (!applied.isEmpty()) {
      changes.add("applied " + Sentences.resources(applied));
    }
    if (!removed.isEmpty()) {
      changes.add("removed " + Sentences.resources(removed));
    }
    String what =
        refused.isEmpty()
            ? "a " + partial.get(0).type().noun() + " update"
            : Sentences.resources(refused);
    Claim claim =
        new Claim(
                code(),
                ResourceKey.PROXY,
                "Envoy refused "
                    + what
                    + " but "
                    + String.join(" and ", changes)
                    + " from the same response, so traffic gets a mix of two versions.")
            .related(refused)
            .impact(applied)
            .impact(removed)
            .excerpt(
                "/config_dump",
                "not in effect: " + refused + "\napplied: " + applied + "\nremoved: " + removed)
            .fix(
                "Push a corrected response under a new version. To roll back, resend the old contents: the control plane may believe that nothing changed.");
    partial.forEach(refusal -> refusal.support(claim));
    report.raise(claim);
  }

  private static List<ResourceKey> collect(
      List<Refusal> refusals, Function<Refusal, List<ResourceKey>> part) {
    return refusals.stream().flatMap(refusal -> part.apply(refusal).stream()).toList();
  }
}
