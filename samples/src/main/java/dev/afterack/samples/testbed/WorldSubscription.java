package dev.afterack.samples.testbed;

import com.google.protobuf.Message;
import io.envoyproxy.controlplane.cache.Response;
import io.envoyproxy.controlplane.cache.VersionedResource;
import io.envoyproxy.controlplane.cache.XdsRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A state-of-the-world subscription: each response holds everything that is wanted. */
final class WorldSubscription extends Subscription {
  private final Consumer<Response> out;
  private final Set<String> delivered = new HashSet<>();
  private DiscoveryRequest request;
  private String version;

  WorldSubscription(Xds xds, DiscoveryRequest first, Consumer<Response> out) {
    super(xds, ResourceType.ofUrl(first.getTypeUrl()));
    this.out = out;
    request = first;
    version = first.getVersionInfo();
    delivered.addAll(first.getResourceNamesList());
  }

  void update(DiscoveryRequest latest) {
    if (type().isWildcard() && !names.containsAll(latest.getResourceNamesList())) {
      version =
          ""; // gRPC asks for listeners and clusters by name, and forgets those that it drops.
    }
    request = latest;
    names.clear();
    names.addAll(latest.getResourceNamesList());
    delivered.retainAll(names);
  }

  @Override
  void forget(Set<String> resources) {
    version = "";
  }

  @Override
  void respondIfDue(Map<String, VersionedResource<?>> wanted) {
    boolean due =
        type().isWildcard()
            ? !version.equals(shelf.version)
            : !wanted.isEmpty()
                && !(version.equals(shelf.version) && delivered.containsAll(wanted.keySet()));
    if (due) {
      version = shelf.version;
      delivered.clear();
      delivered.addAll(wanted.keySet());
      aboutToSend(wanted.keySet());
      List<Message> resources = wanted.values().stream().<Message>map(r -> r.resource()).toList();
      out.accept(Response.create(XdsRequest.create(request), resources, version));
    }
  }
}
