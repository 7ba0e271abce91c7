package dev.afterack.collector.csds;

import dev.afterack.model.evidence.Intended.Delivery;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import java.util.List;

/** Reads an entry's two statuses. Control planes fill one, gRPC clients the other, some both. */
final class Deliveries {
  private static final List<Delivery> BEST_TO_WORST =
      List.of(
          Delivery.UNKNOWN,
          Delivery.ACKED,
          Delivery.SENT,
          Delivery.NOT_SENT,
          Delivery.ABSENT,
          Delivery.NACKED);

  private Deliveries() {}

  static Delivery of(GenericXdsConfig entry) {
    ClientResourceStatus client = entry.getClientStatus();
    boolean nacked = client == ClientResourceStatus.NACKED;
    return switch (entry.getConfigStatus()) {
      case ERROR -> Delivery.NACKED;
      case SYNCED -> nacked ? Delivery.NACKED : Delivery.ACKED;
      // A refused version that is being sent again is still refused. A newer one is on its way.
      case STALE -> nacked && !refusedAnotherVersion(entry) ? Delivery.NACKED : Delivery.SENT;
      case NOT_SENT ->
          client == ClientResourceStatus.DOES_NOT_EXIST ? Delivery.ABSENT : Delivery.NOT_SENT;
      case UNKNOWN, UNRECOGNIZED -> asTheClientSeesIt(entry);
    };
  }

  private static Delivery asTheClientSeesIt(GenericXdsConfig entry) {
    return switch (entry.getClientStatus()) {
      case ACKED -> Delivery.ACKED;
      case NACKED -> Delivery.NACKED;
      case REQUESTED -> Delivery.NOT_SENT;
      case DOES_NOT_EXIST -> Delivery.ABSENT;
      case UNKNOWN -> entry.hasErrorState() ? Delivery.NACKED : Delivery.UNKNOWN;
      default -> Delivery.UNKNOWN;
    };
  }

  static boolean refusedAnotherVersion(GenericXdsConfig entry) {
    String refused = entry.getErrorState().getVersionInfo();
    String listed = entry.getVersionInfo();
    return !refused.isEmpty() && !listed.isEmpty() && !refused.equals(listed);
  }

  static boolean isWorse(Delivery one, Delivery other) {
    return BEST_TO_WORST.indexOf(one) > BEST_TO_WORST.indexOf(other);
  }
}
