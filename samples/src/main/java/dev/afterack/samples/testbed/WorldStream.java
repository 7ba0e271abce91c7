package dev.afterack.samples.testbed;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Any;
import io.envoyproxy.controlplane.cache.Response;
import io.envoyproxy.controlplane.server.exception.RequestException;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import io.grpc.stub.StreamObserver;

/** A state-of-the-world ADS stream. */
final class WorldStream extends AdsStream<DiscoveryRequest, DiscoveryResponse, WorldSubscription> {
  WorldStream(AdsService service, StreamObserver<DiscoveryResponse> client) {
    super(service, client);
  }

  @Override
  StreamObserver<DiscoveryRequest> openHandler(StreamObserver<DiscoveryResponse> responses) {
    return service.handlers().streamAggregatedResources(responses);
  }

  @Override
  void handle(DiscoveryRequest request, StreamObserver<DiscoveryRequest> handler)
      throws RequestException {
    String type = request.getTypeUrl();
    if (handlerKnows(type)) {
      handler.onNext(request);
    } else {
      service.callbacks().onV3StreamRequest(id(), request);
    }
    WorldSubscription subscription = subscriptions.get(type);
    if (subscription == null) {
      Xds xds = xds(request.getNode());
      subscription =
          new WorldSubscription(
              xds, request, handlerKnows(type) ? service.latestResponder() : this::answer);
      subscriptions.put(type, subscription);
      xds.subscribe(subscription);
    }
    subscription.update(request);
    var error = request.hasErrorDetail() ? request.getErrorDetail() : null;
    respond(subscription, subscription.answered(request.getResponseNonce(), error));
  }

  @Override
  void noteSent(DiscoveryResponse response) {
    requireNonNull(subscriptions.get(response.getTypeUrl())).sent(response.getNonce());
  }

  private void answer(Response contents) {
    DiscoveryResponse response =
        DiscoveryResponse.newBuilder()
            .setTypeUrl(contents.request().getTypeUrl())
            .setVersionInfo(contents.version())
            .setNonce(ownNonce())
            .addAllResources(contents.resources().stream().map(Any::pack).toList())
            .build();
    service.callbacks().onV3StreamResponse(id(), contents.request().v3Request(), response);
    send(response);
  }
}
