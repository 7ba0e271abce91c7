package dev.afterack.model.rules;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import java.util.HashSet;
import java.util.Set;

/**
 * What the earlier rules have found at fault, gathered once for a rule that asks of every cluster.
 */
final class Blamed {
  private Blamed() {}

  static Set<ResourceKey> in(Report report) {
    Set<ResourceKey> keys = new HashSet<>();
    for (Claim claim : report.claims()) {
      claim.marks().stream()
          .filter(mark -> mark.state().isFault())
          .forEach(mark -> keys.add(mark.key()));
    }
    return keys;
  }
}
