package dev.afterack.model.engine;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.Intentions;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.Stats;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which versions a resource's live contents stand for. Its own version in the dump will not do: an
 * unchanged resource keeps an older one, and so does a listener that was updated in place.
 */
final class Versions {
  static final List<String> STATS =
      List.of("\\.update_time$", "_manager\\.[lc]ds\\.update_failure$");

  /** The time of the last accepted response before the stream broke, on Envoy's clock. */
  private static final String BROKE_AFTER = "versions/broke-after";

  private final Scene scene;
  private final Counters counters;
  private final boolean delta;
  private final long brokeAfter;
  private final Set<ResourceKey> appliedThoughRefused = new HashSet<>();

  Versions(Scene scene) {
    this.scene = scene;
    this.counters = scene.counters();
    this.delta = scene.usesDelta();
    this.brokeAfter = followReconnects();
    Refusals.of(scene).forEach(refusal -> appliedThoughRefused.addAll(refusal.applied()));
  }

  /** A control plane that restarted may reuse a version for other contents, and send nothing. */
  private long followReconnects() {
    String noted = scene.notes().get(BROKE_AFTER);
    long time = noted == null ? -1 : Long.parseLong(noted);
    AdminEvidence earlier = scene.earlier();
    Stats before = earlier == null ? null : earlier.stats();
    if (before != null
        && counters.rise(Subscriptions.LDS + "update_failure")
                + counters.rise(Subscriptions.CDS + "update_failure")
            > 0) {
      time =
          before.names("").stream()
              .filter(name -> name.endsWith(".update_time"))
              .mapToLong(before::value)
              .max()
              .orElse(0);
    }
    if (time >= 0) {
      scene.notes().keep(BROKE_AFTER, Long.toString(time));
    }
    return time;
  }

  /**
   * Where contents cannot be compared, an ACK must have come before the admin API was read, or what
   * that shows may be older.
   */
  boolean isAsIntended(ResourceKey key, Dumped live, Intended intended) {
    Intent intent = scene.intent();
    return switch (Intentions.of(scene).compare(key, intended).likeness()) {
      case SAME -> true;
      case DIFFERENT -> false;
      case INCOMPARABLE ->
          intent != null
              && intended.delivery() == Intended.Delivery.ACKED
              && ((!live.version().isEmpty() && live.version().equals(intended.version()))
                  || scene.admin().readAt().isAfter(intent.readAt()));
    };
  }

  List<String> of(ResourceKey key, Dumped live, boolean asIntended) {
    Intended intended = scene.intended(key);
    if (intended != null && !intended.version().isEmpty()) {
      // On delta, CSDS gives each resource's own version, and users know the whole response's.
      return !asIntended
          ? List.of()
          : delta
              ? Stream.concat(Stream.of(intended.version()), accepted(key).stream())
                  .distinct()
                  .toList()
              : List.of(intended.version());
    }
    List<String> accepted = accepted(key);
    boolean hidden =
        prefixes(key).stream().noneMatch(prefix -> counters.shows(prefix + "update_time"));
    boolean ownCounts =
        appliedThoughRefused.contains(key) || hidden || (delta && acceptedAt(key) > brokeAfter);
    return ownCounts && !live.version().isEmpty()
        ? Stream.concat(accepted.stream(), Stream.of(live.version())).distinct().toList()
        : accepted;
  }

  /**
   * The version of the last response that this resource's subscriptions accepted, if they agree.
   */
  private List<String> accepted(ResourceKey key) {
    List<String> texts =
        prefixes(key).stream()
            .map(prefix -> counters.text(prefix + "version_text"))
            .filter(text -> !text.isEmpty())
            .distinct()
            .toList();
    return texts.size() == 1 && acceptedAt(key) > brokeAfter && !appliedThoughRefused.contains(key)
        ? texts
        : List.of();
  }

  /** In milliseconds on Envoy's clock; zero if unknown. */
  long acceptedAt(ResourceKey key) {
    return prefixes(key).stream()
        .mapToLong(prefix -> counters.value(prefix + "update_time"))
        .max()
        .orElse(0);
  }

  private List<String> prefixes(ResourceKey key) {
    return Subscriptions.isWhole(key.type())
        ? List.of(Subscriptions.prefixOfWhole(key.type()))
        : Subscriptions.prefixes(scene, key);
  }
}
