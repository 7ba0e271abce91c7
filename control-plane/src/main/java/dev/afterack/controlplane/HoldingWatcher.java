package dev.afterack.controlplane;

import io.envoyproxy.controlplane.cache.ConfigWatcher;
import io.envoyproxy.controlplane.cache.DeltaResponse;
import io.envoyproxy.controlplane.cache.DeltaWatch;
import io.envoyproxy.controlplane.cache.DeltaXdsRequest;
import io.envoyproxy.controlplane.cache.Response;
import io.envoyproxy.controlplane.cache.Watch;
import io.envoyproxy.controlplane.cache.XdsRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Shows the cache a NACK as if the client held what it refused, so that the cache waits for
 * something new. All other requests pass unchanged.
 */
final class HoldingWatcher implements ConfigWatcher {
  private final ConfigWatcher cache;
  private final OpenStreams streams;

  HoldingWatcher(ConfigWatcher cache, OpenStreams streams) {
    this.cache = cache;
    this.streams = streams;
  }

  @Override
  public Watch createWatch(
      boolean ads,
      XdsRequest request,
      Set<String> knownResourceNames,
      Consumer<Response> responseConsumer,
      boolean hasClusterChanged,
      boolean allowDefaultEmptyEdsUpdate) {
    TypeLedger ledger = streams.takeRequested();
    TypeLedger.Refused refused =
        ledger != null && request.hasErrorDetail()
            ? ledger.refused(request.getResourceNamesList())
            : null;
    if (refused == null) {
      return cache.createWatch(
          ads,
          request,
          knownResourceNames,
          responseConsumer,
          hasClusterChanged,
          allowDefaultEmptyEdsUpdate);
    }
    return cache.createWatch(
        ads,
        XdsRequest.create(
            request.v3Request().toBuilder().setVersionInfo(refused.version()).build()),
        // The cache resends any name that was never ACKed, whatever the version.
        refused.names(),
        // The server's other callbacks must see the request that the client made.
        response ->
            responseConsumer.accept(
                Response.create(request, response.resources(), response.version())),
        hasClusterChanged,
        allowDefaultEmptyEdsUpdate);
  }

  /** On delta only pending names loop: those subscribed to and never ACKed. */
  @Override
  public DeltaWatch createDeltaWatch(
      DeltaXdsRequest request,
      String requesterVersion,
      Map<String, String> resourceVersions,
      Set<String> pendingResources,
      boolean isWildcard,
      Consumer<DeltaResponse> responseConsumer,
      boolean hasClusterChanged) {
    TypeLedger ledger = streams.takeRequested();
    Map<String, String> versions = resourceVersions;
    Set<String> pending = pendingResources;
    if (ledger != null && request.hasErrorDetail()) {
      Map<String, String> held = ledger.rejectedVersions(pendingResources);
      request.getResourceNamesSubscribeList().forEach(held::remove);
      versions = new HashMap<>(resourceVersions);
      versions.putAll(held);
      pending = new HashSet<>(pendingResources);
      pending.removeAll(held.keySet());
    }
    return cache.createDeltaWatch(
        request,
        requesterVersion,
        versions,
        pending,
        isWildcard,
        responseConsumer,
        hasClusterChanged);
  }
}
