package dev.afterack.samples.testbed;

import io.envoyproxy.controlplane.cache.ConfigWatcher;
import io.envoyproxy.controlplane.cache.DeltaResponse;
import io.envoyproxy.controlplane.cache.DeltaWatch;
import io.envoyproxy.controlplane.cache.DeltaXdsRequest;
import io.envoyproxy.controlplane.cache.Response;
import io.envoyproxy.controlplane.cache.Watch;
import io.envoyproxy.controlplane.cache.XdsRequest;
import io.envoyproxy.controlplane.server.DiscoveryServerCallbacks;
import io.envoyproxy.controlplane.server.V3DiscoveryServer;
import io.envoyproxy.envoy.service.discovery.v3.AggregatedDiscoveryServiceGrpc.AggregatedDiscoveryServiceImplBase;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryResponse;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * ADS on java-control-plane's server, with {@link Subscription}s in place of its snapshot cache,
 * which can neither withhold nor resend. The server calls back on the calling thread, so under the
 * lock the "latest" stream id and responder belong to the caller.
 */
final class AdsService extends AggregatedDiscoveryServiceImplBase {
  final Object lock;

  private final Function<String, Xds> nodes;
  private final DiscoveryServerCallbacks callbacks;
  private final Latest latest = new Latest();
  private final AggregatedDiscoveryServiceImplBase handlers;

  AdsService(Object lock, Function<String, Xds> nodes, DiscoveryServerCallbacks callbacks) {
    this.lock = lock;
    this.nodes = nodes;
    this.callbacks = callbacks;
    handlers =
        new V3DiscoveryServer(List.of(callbacks, latest), latest)
            .getAggregatedDiscoveryServiceImpl();
  }

  @Override
  public StreamObserver<DiscoveryRequest> streamAggregatedResources(
      StreamObserver<DiscoveryResponse> client) {
    return new WorldStream(this, quietOnceCancelled(client));
  }

  @Override
  public StreamObserver<DeltaDiscoveryRequest> deltaAggregatedResources(
      StreamObserver<DeltaDiscoveryResponse> client) {
    return new DeltaStream(this, quietOnceCancelled(client));
  }

  Xds node(String id) {
    return nodes.apply(id);
  }

  DiscoveryServerCallbacks callbacks() {
    return callbacks;
  }

  AggregatedDiscoveryServiceImplBase handlers() {
    return handlers;
  }

  long latestStreamId() {
    return latest.streamId;
  }

  Consumer<Response> latestResponder() {
    return latest.responder;
  }

  Consumer<DeltaResponse> latestDeltaResponder() {
    return latest.deltaResponder;
  }

  private static <R> StreamObserver<R> quietOnceCancelled(StreamObserver<R> client) {
    // Without a cancel handler, gRPC throws on a write to a cancelled call.
    ((ServerCallStreamObserver<R>) client).setOnCancelHandler(() -> {});
    return client;
  }

  private static final class Latest implements ConfigWatcher, DiscoveryServerCallbacks {
    private long streamId;
    private Consumer<Response> responder = response -> {};
    private Consumer<DeltaResponse> deltaResponder = response -> {};

    @Override
    public void onStreamOpen(long id, String typeUrl) {
      streamId = id;
    }

    @Override
    public void onV3StreamRequest(long id, DiscoveryRequest request) {}

    @Override
    public void onV3StreamDeltaRequest(long id, DeltaDiscoveryRequest request) {}

    @Override
    public Watch createWatch(
        boolean ads,
        XdsRequest request,
        Set<String> known,
        Consumer<Response> consumer,
        boolean clusterChanged,
        boolean allowEmptyEds) {
      responder = consumer;
      return new Watch(ads, allowEmptyEds, request, consumer);
    }

    @Override
    public DeltaWatch createDeltaWatch(
        DeltaXdsRequest request,
        String version,
        Map<String, String> versions,
        Set<String> pending,
        boolean wildcard,
        Consumer<DeltaResponse> consumer,
        boolean clusterChanged) {
      deltaResponder = consumer;
      return new DeltaWatch(request, versions, pending, version, wildcard, consumer);
    }
  }
}
