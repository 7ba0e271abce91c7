package dev.afterack.samples.testbed;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Any;
import io.envoyproxy.controlplane.cache.DeltaResponse;
import io.envoyproxy.controlplane.server.exception.RequestException;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryResponse;
import io.grpc.stub.StreamObserver;

/** A delta ADS stream. */
final class DeltaStream
    extends AdsStream<DeltaDiscoveryRequest, DeltaDiscoveryResponse, DeltaSubscription> {
  DeltaStream(AdsService service, StreamObserver<DeltaDiscoveryResponse> client) {
    super(service, client);
  }

  @Override
  StreamObserver<DeltaDiscoveryRequest> openHandler(
      StreamObserver<DeltaDiscoveryResponse> responses) {
    return service.handlers().deltaAggregatedResources(responses);
  }

  @Override
  void handle(DeltaDiscoveryRequest request, StreamObserver<DeltaDiscoveryRequest> handler)
      throws RequestException {
    String type = request.getTypeUrl();
    if (handlerKnows(type)) {
      handler.onNext(request);
    } else {
      service.callbacks().onV3StreamDeltaRequest(id(), request);
    }
    DeltaSubscription subscription = subscriptions.get(type);
    if (subscription == null) {
      Xds xds = xds(request.getNode());
      subscription =
          new DeltaSubscription(
              xds, request, handlerKnows(type) ? service.latestDeltaResponder() : this::answer);
      subscriptions.put(type, subscription);
      xds.subscribe(subscription);
    }
    subscription.update(request);
    var error = request.hasErrorDetail() ? request.getErrorDetail() : null;
    respond(subscription, subscription.answered(request.getResponseNonce(), error));
  }

  @Override
  void noteSent(DeltaDiscoveryResponse response) {
    requireNonNull(subscriptions.get(response.getTypeUrl())).sent(response.getNonce());
  }

  private void answer(DeltaResponse contents) {
    String type = contents.request().getTypeUrl();
    DeltaDiscoveryResponse.Builder builder =
        DeltaDiscoveryResponse.newBuilder()
            .setTypeUrl(type)
            .setSystemVersionInfo(contents.version())
            .setNonce(ownNonce())
            .addAllRemovedResources(contents.removedResources());
    contents
        .resources()
        .forEach(
            (name, resource) -> {
              var entry =
                  builder
                      .addResourcesBuilder()
                      .setName(name)
                      .setVersion(resource.version())
                      .setResource(Any.pack(resource.resource()));
              if (type.equals(ResourceType.VIRTUAL_HOST.url())) {
                // A request that waits for an on-demand host resumes only on its alias.
                entry.addAliases(name);
              }
            });
    DeltaDiscoveryResponse response = builder.build();
    service.callbacks().onV3StreamDeltaResponse(id(), contents.request().v3Request(), response);
    send(response);
  }
}
