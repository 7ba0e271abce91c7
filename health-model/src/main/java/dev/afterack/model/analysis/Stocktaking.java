package dev.afterack.model.analysis;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.check.Scene;
import dev.afterack.model.inventory.Inventory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lists what a proxy holds, from the analyses and what the rules made of them.
 *
 * @param doubted what is involved in a fault that awaits its second read
 */
public record Stocktaking(
    Scene scene,
    Map<ResourceKey, ResourceStatus> resources,
    List<Finding> findings,
    Set<ResourceKey> doubted) {

  /** It is the last one itself if nothing has changed, so that a quiet poll keeps nothing new. */
  public Inventory inventory(@Nullable Assessment last, @Nullable String whyUnknown) {
    Inventory before = last == null ? Inventory.EMPTY : last.inventory();
    Inventory now =
        whyUnknown != null
            ? before.withoutEvidence(whyUnknown)
            : scene.hasAdmin()
                ? new Inventory(new CertificateStock(this).items(), new PluginStock(this).items())
                : Inventory.EMPTY;
    return now.equals(before) ? before : now;
  }

  /** The worst of these codes on each subject. */
  Map<ResourceKey, Finding> findingsOf(FindingCode... codes) {
    List<FindingCode> wanted = List.of(codes);
    return findings.stream()
        .filter(finding -> wanted.contains(finding.code()))
        .collect(Collectors.toMap(Finding::resource, Function.identity(), (worse, other) -> worse));
  }
}
