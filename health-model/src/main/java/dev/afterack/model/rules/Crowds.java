package dev.afterack.model.rules;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;

/** Keeps one line of a template from becoming a finding on each of thousands of clusters. */
final class Crowds {
  private static final int MAX_SUBJECTS = 20;

  private Crowds() {}

  /** Raises one claim for each subject, or one on the proxy if they are many. */
  static void raise(Report report, Collection<Claim> claims, String fix) {
    if (claims.size() <= MAX_SUBJECTS) {
      claims.forEach(claim -> report.raise(claim.fix(fix)));
      return;
    }
    Claim worst = Collections.min(claims, Comparator.comparing(Claim::severity));
    String message = worst.message().replaceFirst("\\.$", "");
    Claim all =
        new Claim(
                worst.problem().code(),
                ResourceKey.PROXY,
                message + "; the like holds for " + (claims.size() - 1) + " more resources.")
            .severity(worst.severity())
            .related(claims.stream().map(claim -> claim.problem().resource()).toList())
            .fix(fix);
    claims.forEach(
        claim -> claim.marks().forEach(mark -> all.mark(mark.key(), mark.state(), mark.reason())));
    report.raise(all);
  }
}
