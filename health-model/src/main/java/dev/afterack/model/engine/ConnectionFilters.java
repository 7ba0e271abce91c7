package dev.afterack.model.engine;

import dev.afterack.model.Provenance;
import dev.afterack.model.Provenance.Era;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.ProbePlan;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Reference;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Follows extension configs that are read once for each connection: network and listener filters.
 * Their update drains nothing, so old connections bypass it for as long as they like.
 */
final class ConnectionFilters {
  static final List<String> STATS = List.of("^listener\\..*\\.downstream_cx_active$");

  private static final Set<String> FIELDS = Set.of("filters", "listener_filters");

  private ConnectionFilters() {}

  /** Empty for a config that old connections get with their next request. */
  static List<Era> follow(Scene scene, ResourceKey key, Dumped live, Provenance before) {
    List<Edge> uses =
        scene.graph().edgesTo(key).stream()
            .filter(edge -> edge.from().type() == ResourceType.LISTENER)
            .filter(
                edge ->
                    edge.reference()
                        .place()
                        .nearest(
                            place ->
                                FIELDS.contains(place.field())
                                    || place.field().equals("http_filters"))
                        .filter(place -> FIELDS.contains(place.field()))
                        .isPresent())
            .toList();
    if (uses.isEmpty()) {
      return List.of();
    }
    boolean over =
        (before.eras().contains(new Era(live.content(), null))
                && Objects.equals(before.receivedAt(), live.updatedAt()))
            || isFirstDelivery(scene, key, uses)
            || uses.stream().allMatch(use -> isIdle(scene, use.from()));
    return List.of(new Era(live.content(), over ? null : Instant.MAX));
  }

  /** Until then connections were closed, unless a default stood in. */
  private static boolean isFirstDelivery(Scene scene, ResourceKey key, List<Edge> uses) {
    return Subscriptions.total(scene, key, "config_reload") == 1
        && uses.stream().allMatch(use -> use.reference().need() == Reference.Need.REQUIRED);
  }

  private static boolean isIdle(Scene scene, ResourceKey listener) {
    Content content = scene.graph().content(listener);
    return content != null
        && scene.counters().isKnownZero(ProbePlan.statPrefix(content.tree()) + "cx_active");
  }
}
