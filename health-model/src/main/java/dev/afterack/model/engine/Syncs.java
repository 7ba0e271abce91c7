package dev.afterack.model.engine;

import dev.afterack.model.Sync;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.analysis.Nacks;
import dev.afterack.model.analysis.Outages;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What ACKs alone would tell: from CSDS where there is any, and otherwise from Envoy's counters.
 */
final class Syncs {
  private static final String CONNECTED = "control_plane.connected_state";
  static final List<String> STATS = List.of("^control_plane\\.connected_state$");

  private Syncs() {}

  static Sync of(Scene scene, boolean adminIsFresh) {
    Intent listed = scene.evidence().csds().latest();
    boolean byAdmin = adminIsFresh && scene.hasAdmin();
    if (byAdmin && scene.isGrpc()) {
      // The application knows its own NACKs; only the control plane knows what it has yet to send.
      Sync own = GrpcCache.of(scene).sync();
      Intent intent = scene.intent();
      return own == Sync.ACKED && intent != null && byControlPlane(intent) == Sync.PENDING
          ? Sync.PENDING
          : own;
    }
    Counters counters = scene.counters();
    if (listed != null && scene.isFresh(listed.readAt())) {
      if (listed.connected()) {
        return byControlPlane(listed);
      }
      // It may be connected to a control plane that we do not poll.
      if (!byAdmin || counters.value(CONNECTED) == 0) {
        return byAdmin && !scene.admin().process().bootstrapTree().has("dynamic_resources")
            ? Sync.UNKNOWN
            : Sync.DISCONNECTED;
      }
    }
    return byAdmin ? byCounters(scene, counters) : Sync.UNKNOWN;
  }

  private static Sync byControlPlane(Intent intent) {
    Set<Delivery> seen = EnumSet.noneOf(Delivery.class);
    intent.resources().values().forEach(intended -> seen.add(intended.delivery()));
    // A whole type that was never sent is one that the proxy does not use.
    intent.types().values().stream()
        .map(Intended::delivery)
        .filter(delivery -> delivery != Delivery.NOT_SENT)
        .forEach(seen::add);
    if (seen.contains(Delivery.NACKED)) {
      return Sync.NACKED;
    }
    if (seen.contains(Delivery.SENT) || seen.contains(Delivery.NOT_SENT)) {
      return Sync.PENDING;
    }
    return seen.contains(Delivery.ACKED) ? Sync.ACKED : Sync.UNKNOWN;
  }

  private static Sync byCounters(Scene scene, Counters counters) {
    if (!Outages.of(scene).all().isEmpty()) {
      return Sync.DISCONNECTED;
    }
    if (!scene.admin().listenerErrors().isEmpty() || Nacks.of(scene).anyStands()) {
      return Sync.NACKED;
    }
    boolean accepted =
        counters.value(Subscriptions.CDS + "update_success")
                + counters.value(Subscriptions.LDS + "update_success")
            > 0;
    return accepted ? Sync.ACKED : scene.isStarting() ? Sync.PENDING : Sync.UNKNOWN;
  }
}
