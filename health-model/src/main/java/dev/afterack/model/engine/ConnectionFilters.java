package dev.afterack.model.engine;

import dev.afterack.model.Provenance;
import dev.afterack.model.Provenance.Era;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.ProbePlan;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Reference;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Follows what a listener reads once for each connection: the configs of network and listener
 * filters, and CA bundles. Their update drains nothing, so old connections bypass it for as long as
 * they like.
 */
final class ConnectionFilters {
  static final List<String> STATS = List.of("^listener\\..*\\.downstream_cx_active$");

  private static final Set<String> FIELDS = Set.of("filters", "listener_filters");

  private ConnectionFilters() {}

  /** Empty for what old connections get with their next request, or have no need of. */
  static List<Era> follow(Scene scene, ResourceKey key, Dumped live, Provenance before) {
    boolean isBundle = key.type() == ResourceType.SECRET;
    if (isBundle && !live.content().tree().has("validation_context")) {
      return List.of();
    }
    List<Edge> uses =
        scene.graph().edgesTo(key).stream()
            .filter(edge -> edge.from().type() == ResourceType.LISTENER)
            .filter(
                edge ->
                    isBundle
                        ? edge.reference().place().isUnder("transport_socket")
                        : isPerConnection(edge))
            .toList();
    if (uses.isEmpty()) {
      return List.of();
    }
    Predicate<Content> admitsNoMore =
        old ->
            isBundle
                ? admitsAllOf(live.content(), old)
                : old.equals(live.content())
                    && Objects.equals(before.receivedAt(), live.updatedAt());
    boolean over =
        before.eras().stream()
                .anyMatch(era -> era.bypassUntil() == null && admitsNoMore.test(era.content()))
            || (isFirstDelivery(scene, key, uses) && !(isBundle && wasSeenOtherwise(before, live)))
            || uses.stream().allMatch(use -> isIdle(scene, use.from()));
    return List.of(new Era(live.content(), over ? null : Instant.MAX));
  }

  private static boolean isPerConnection(Edge edge) {
    return edge.reference()
        .place()
        .nearest(place -> FIELDS.contains(place.field()) || place.field().equals("http_filters"))
        .filter(place -> FIELDS.contains(place.field()))
        .isPresent();
  }

  /** Whether a bundle only gained authorities, so that it shuts out nobody who is connected. */
  private static boolean admitsAllOf(Content bundle, Content earlier) {
    Value now = bundle.tree().get("validation_context");
    Value was = earlier.tree().get("validation_context");
    List<Certificate> trusted = Certificate.in(was.get("trusted_ca"));
    return now.equals(was)
        || (!trusted.isEmpty()
            && Certificate.in(now.get("trusted_ca")).containsAll(trusted)
            && Stream.concat(now.fields().stream(), was.fields().stream())
                .allMatch(
                    field -> field.equals("trusted_ca") || now.get(field).equals(was.get(field))));
  }

  /** Until then connections were closed, unless a default stood in. */
  private static boolean isFirstDelivery(Scene scene, ResourceKey key, List<Edge> uses) {
    String deliveries = key.type() == ResourceType.SECRET ? "update_success" : "config_reload";
    return Subscriptions.total(scene, key, deliveries) == 1
        && uses.stream().allMatch(use -> use.reference().need() == Reference.Need.REQUIRED);
  }

  /** The files behind a secret change without a delivery. */
  private static boolean wasSeenOtherwise(Provenance before, Dumped live) {
    return before.eras().stream()
        .anyMatch(era -> era.bypassUntil() != null || !era.content().equals(live.content()));
  }

  /** A stat that is absent proves nothing here, since its name is made from the address. */
  private static boolean isIdle(Scene scene, ResourceKey listener) {
    Content content = scene.graph().content(listener);
    if (content == null || content.tree().has("additional_addresses")) {
      return false;
    }
    String stat = ProbePlan.statPrefix(content.tree()) + "cx_active";
    return scene.counters().has(stat) && scene.counters().value(stat) == 0;
  }
}
