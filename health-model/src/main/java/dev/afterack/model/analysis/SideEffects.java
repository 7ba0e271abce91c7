package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.graph.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the refused responses of one type changed anyway. */
record SideEffects(Set<ResourceKey> applied, Set<ResourceKey> removed) {
  private static final String REMOVED = "";

  /** How far the control plane's clock may run ahead of Envoy's. */
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(1);

  /** Call it at every poll while a NACK may stand: most of this shows only as it happens. */
  static SideEffects follow(Scene scene, ResourceType type) {
    SideEffects effects = new SideEffects(new TreeSet<>(), new TreeSet<>());
    String prefix = "refusal/" + type.word() + "/";
    Map<String, String> changes = new TreeMap<>(scene.notes().under(prefix));
    changes.putAll(changesWithNack(scene, type));
    if (isDated(scene, type)) {
      List<ResourceKey> dated = sinceLastAccepted(scene, type);
      effects.applied.addAll(dated);
      if (type == ResourceType.LISTENER && scene.usesDelta()) {
        // An unrelated success moves the date, and leaves the mix of versions in place.
        dated.forEach(key -> changes.put(key.name(), digest(scene, key)));
      }
    } else if (type != ResourceType.SECRET) {
      effects.applied.addAll(withRefusedVersion(scene, type));
    }
    changes.forEach(
        (name, digest) -> {
          ResourceKey key = new ResourceKey(type, name);
          if (digest(scene, key).equals(digest)) {
            scene.notes().keep(prefix + name, digest);
            if (digest.equals(REMOVED)) {
              effects.removed.add(key);
            } else if (Subscriptions.isWhole(type) || wasInRefusedResponse(scene, key)) {
              effects.applied.add(key);
            }
          }
        });
    return effects;
  }

  /** Whether the time of the last accepted response is known, which beats comparing versions. */
  private static boolean isDated(Scene scene, ResourceType type) {
    return Subscriptions.isWhole(type)
        && scene.counters().shows(Subscriptions.prefixOfWhole(type) + "update_time");
  }

  /** The listeners or clusters that changed after the last accepted response. */
  static List<ResourceKey> sinceLastAccepted(Scene scene, ResourceType type) {
    String prefix = Subscriptions.prefixOfWhole(type);
    if (!isDated(scene, type) || scene.counters().value(prefix + "update_rejected") == 0) {
      return List.of();
    }
    long acceptedAt = scene.counters().value(prefix + "update_time");
    List<ResourceKey> changed = new ArrayList<>();
    for (Node node : scene.graph().nodes(type)) {
      Dumped newest = node.newest();
      if (newest != null
          && newest.updatedAt() != null
          && newest.updatedAt().toEpochMilli() > acceptedAt
          && Origins.isFromSubscription(scene, type, newest)) {
        changed.add(node.key());
      }
    }
    return changed;
  }

  /** An unchanged resource keeps its older version, so one with the refused version changed. */
  private static List<ResourceKey> withRefusedVersion(Scene scene, ResourceType type) {
    Intentions intentions = Intentions.of(scene);
    List<ResourceKey> changed = new ArrayList<>();
    for (Map.Entry<ResourceKey, Intended> entry : intentions.ofType(type).entrySet()) {
      Intended intended = entry.getValue();
      Dumped live = intentions.live(entry.getKey());
      if (intended.delivery() != Delivery.NACKED
          || live == null
          || live.version().isEmpty()
          || !live.version().equals(intended.version())) {
        continue;
      }
      if (intentions.compare(entry.getKey(), intended).likeness() == Likeness.DIFFERENT) {
        return List.of(); // The version was used before, so it dates nothing.
      }
      Instant sentAt = intended.sentAt();
      Instant updatedAt = live.updatedAt();
      if (sentAt == null || updatedAt == null || updatedAt.isAfter(sentAt.minus(CLOCK_SKEW))) {
        changed.add(entry.getKey());
      }
    }
    return changed;
  }

  /** The new digests of what changed since the poll before, where only NACKs can have done it. */
  private static Map<String, String> changesWithNack(Scene scene, ResourceType type) {
    AdminEvidence earlier = scene.earlier();
    Map<String, String> changes = new HashMap<>();
    if (earlier != null && scene.graph().knows(type)) {
      for (Dumped was : earlier.dumps().getOrDefault(type, List.of())) {
        ResourceKey key = new ResourceKey(type, was.name());
        String digest = digest(scene, key);
        if (was.phase() == Dumped.Phase.ACTIVE
            && !digest.equals(was.content().digest())
            && cameWithNack(scene, key, digest.equals(REMOVED))) {
          changes.put(was.name(), digest);
        }
      }
    }
    return changes;
  }

  private static boolean cameWithNack(Scene scene, ResourceKey key, boolean isRemoval) {
    Counters counters = scene.counters();
    if (Subscriptions.isWhole(key.type())) {
      String prefix = Subscriptions.prefixOfWhole(key.type());
      return isRemoval
          && counters.rise(prefix + "update_rejected") > 0
          && counters.rise(prefix + "update_success") == 0;
    }
    // The dump of a secret or extension config shows what was received, not what was applied.
    return (key.type() == ResourceType.ROUTE || key.type() == ResourceType.ENDPOINTS)
        && !isRemoval
        && Subscriptions.prefixes(scene, key).stream()
            .anyMatch(
                prefix ->
                    counters.rise(prefix + "update_rejected")
                        >= Math.max(1, counters.rise(prefix + "update_success")));
  }

  /** On delta, a change in the same poll as a NACK may have come in a response of its own. */
  private static boolean wasInRefusedResponse(Scene scene, ResourceKey key) {
    Intended intended = scene.intended(key);
    return intended == null ? !scene.usesDelta() : intended.delivery() == Delivery.NACKED;
  }

  /** Empty for what the proxy does not hold. */
  static String digest(Scene scene, ResourceKey key) {
    Dumped live = Intentions.of(scene).live(key);
    return live == null ? REMOVED : live.content().digest();
  }
}
