package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Intended;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which proxies some resources concern: those that hold them, refer to them or are meant to. */
final class Concern {
  private final List<ResourceKey> resources;
  private final Collection<Proxy> fleet;
  private @Nullable Instant inFleetSince;

  Concern(List<ResourceKey> resources, Collection<Proxy> fleet) {
    this.resources = resources;
    this.fleet = fleet;
  }

  /** Says that there is none, so that a misspelt name is seen. */
  String nobody() {
    return resources.isEmpty() || fleet.isEmpty()
        ? "No proxy matches."
        : "No proxy has or awaits " + Sentences.resources(resources) + ".";
  }

  /** By its latest evidence. One that refuses a page may hold more than it shows. */
  boolean includes(Assessment assessment) {
    return resources.isEmpty()
        || assessment.lacksPage()
        || resources.stream().anyMatch(key -> includes(assessment, key));
  }

  private static boolean includes(Assessment assessment, ResourceKey key) {
    ResourceStatus status = assessment.resources().get(key);
    Map<ResourceKey, Intended> intended = assessment.intended();
    // What nothing uses may be meant for it all the same, and a silent CSDS cannot say.
    boolean csdsIsSilent = intended == null && assessment.csdsReadAt() != null;
    return (intended != null && intended.containsKey(key))
        || (status != null
            && (!status.provenance().leftOver() || status.state().isFault() || csdsIsSilent));
  }

  /**
   * For a proxy without fresh evidence. It is left out only if its control plane does not mean it
   * to have them, or it was last seen without them while others had them all.
   */
  boolean mayInclude(Assessment silent) {
    Instant seenAt = silent.evidenceAt();
    return includes(silent)
        || seenAt == null
        || silent.resources().isEmpty()
        || !(isIntentKnown(silent) || seenAt.isAfter(inFleetSince()));
  }

  private boolean isIntentKnown(Assessment assessment) {
    Map<ResourceKey, Intended> intended = assessment.intended();
    return intended != null
        && resources.stream()
            .allMatch(
                key -> intended.keySet().stream().anyMatch(other -> other.type() == key.type()));
  }

  private Instant inFleetSince() {
    if (inFleetSince == null) {
      inFleetSince =
          resources.stream()
              .map(this::inFleetSince)
              .max(Comparator.naturalOrder())
              .orElse(Instant.MAX);
    }
    return inFleetSince;
  }

  private Instant inFleetSince(ResourceKey key) {
    return fleet.stream()
        .flatMap(proxy -> Stream.ofNullable(proxy.assessment().resources().get(key)))
        .map(status -> status.provenance().knownSince())
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }
}
