package dev.afterack.samples.testbed;

import io.envoyproxy.controlplane.cache.DeltaResponse;
import io.envoyproxy.controlplane.cache.DeltaXdsRequest;
import io.envoyproxy.controlplane.cache.VersionedResource;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A delta subscription: each response holds what changed since the one before. */
final class DeltaSubscription extends Subscription {
  private static final String UNKNOWN_VERSION = "";

  private final Consumer<DeltaResponse> out;
  private final Map<String, String> versions = new HashMap<>();
  private DeltaDiscoveryRequest request;
  private boolean owesFirstResponse;

  DeltaSubscription(Xds xds, DeltaDiscoveryRequest first, Consumer<DeltaResponse> out) {
    super(xds, ResourceType.ofUrl(first.getTypeUrl()));
    this.out = out;
    request = first;
    owesFirstResponse =
        (type().isWildcard() || type() == ResourceType.VIRTUAL_HOST)
            && first.getInitialResourceVersionsCount() == 0;
  }

  void update(DeltaDiscoveryRequest latest) {
    request = latest;
    latest.getResourceNamesUnsubscribeList().forEach(names::remove);
    latest.getResourceNamesUnsubscribeList().forEach(versions::remove);
    names.addAll(latest.getResourceNamesSubscribeList());
    latest.getResourceNamesSubscribeList().forEach(versions::remove);
    versions.putAll(latest.getInitialResourceVersionsMap());
  }

  @Override
  void forget(Set<String> resources) {
    resources.forEach(name -> versions.replace(name, UNKNOWN_VERSION));
  }

  @Override
  void respondIfDue(Map<String, VersionedResource<?>> wanted) {
    var changed = new LinkedHashMap<>(wanted);
    changed.entrySet().removeIf(e -> e.getValue().version().equals(versions.get(e.getKey())));
    List<String> removed =
        versions.keySet().stream()
            .filter(name -> !wanted.containsKey(name) && !shelf.withheld.contains(name))
            .toList();
    if (owesFirstResponse || !changed.isEmpty() || !removed.isEmpty()) {
      owesFirstResponse = false;
      changed.forEach((name, resource) -> versions.put(name, resource.version()));
      removed.forEach(versions::remove);
      aboutToSend(changed.keySet());
      out.accept(
          DeltaResponse.create(DeltaXdsRequest.create(request), changed, removed, shelf.version));
    }
  }
}
