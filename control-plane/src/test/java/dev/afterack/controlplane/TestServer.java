package dev.afterack.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.afterack.controlplane.ScriptedClient.Protocol;
import io.envoyproxy.controlplane.cache.NodeGroup;
import io.envoyproxy.controlplane.cache.v3.SimpleCache;
import io.envoyproxy.controlplane.cache.v3.Snapshot;
import io.envoyproxy.controlplane.server.DiscoveryServerCallbacks;
import io.envoyproxy.controlplane.server.V3DiscoveryServer;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.config.endpoint.v3.ClusterLoadAssignment;
import io.envoyproxy.envoy.config.listener.v3.Listener;
import io.envoyproxy.envoy.config.route.v3.RouteConfiguration;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.Secret;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryResponse;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A real java-control-plane server with CSDS, on loopback. All nodes share one snapshot. */
final class TestServer implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final NodeGroup<String> ONE_GROUP = node -> "all";

  final SimpleCache<String> cache = new SimpleCache<>(ONE_GROUP);
  final AtomicInteger handledRequests = new AtomicInteger();
  final AtomicInteger responses = new AtomicInteger();
  final List<String> answeredVersions = new CopyOnWriteArrayList<>();
  final ClientStatus status;
  final ManagedChannel channel;
  private final Server server;

  TestServer() {
    this(false);
  }

  TestServer(boolean holdRejected) {
    this(cache -> ClientStatus.builder(cache, ONE_GROUP).holdRejected(holdRejected));
  }

  TestServer(Function<SimpleCache<String>, ClientStatus.Builder> builder) {
    status = builder.apply(cache).build();
    V3DiscoveryServer xds =
        new V3DiscoveryServer(
            List.of(status.callbacks(), new CountResponses()), status.configWatcher());
    try {
      server =
          NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
              .addService(xds.getAggregatedDiscoveryServiceImpl())
              .addService(xds.getRouteDiscoveryServiceImpl())
              .addService(status.service())
              .intercept(new CountXdsRequests())
              .build()
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    channel =
        Grpc.newChannelBuilderForAddress(
                InetAddress.getLoopbackAddress().getHostAddress(),
                server.getPort(),
                InsecureChannelCredentials.create())
            .build();
  }

  void publish(String version, Message... resources) {
    cache.setSnapshot(
        "all",
        Snapshot.create(
            only(Cluster.class, resources),
            only(ClusterLoadAssignment.class, resources),
            only(Listener.class, resources),
            only(RouteConfiguration.class, resources),
            only(Secret.class, resources),
            version));
  }

  ScriptedClient connect(Protocol protocol) {
    return new ScriptedClient(this, protocol, Node.newBuilder().setId("edge-1").build(), true);
  }

  ClientStatusResponse fetch(ClientStatusRequest request) {
    return ClientStatusDiscoveryServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(PATIENCE)
        .fetchClientStatus(request);
  }

  List<ClientConfig> nodes() {
    return fetch(ClientStatusRequest.getDefaultInstance()).getConfigList();
  }

  List<GenericXdsConfig> resources() {
    List<ClientConfig> nodes = nodes();
    assertThat(nodes).hasSize(1);
    return nodes.get(0).getGenericXdsConfigsList();
  }

  GenericXdsConfig resource(String name) {
    return resources().stream()
        .filter(each -> each.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** The only node's resources, each as "name config_status client_status". */
  List<String> statuses() {
    return resources().stream()
        .map(each -> each.getName() + " " + each.getConfigStatus() + " " + each.getClientStatus())
        .toList();
  }

  @Override
  public void close() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  private static <T> List<T> only(Class<T> type, Message[] resources) {
    return Arrays.stream(resources).filter(type::isInstance).map(type::cast).toList();
  }

  private final class CountResponses implements DiscoveryServerCallbacks {
    @Override
    public void onV3StreamRequest(long id, DiscoveryRequest request) {}

    @Override
    public void onV3StreamDeltaRequest(long id, DeltaDiscoveryRequest request) {}

    @Override
    public void onV3StreamResponse(long id, DiscoveryRequest request, DiscoveryResponse response) {
      answeredVersions.add(request.getVersionInfo());
      responses.incrementAndGet();
    }

    @Override
    public void onV3StreamDeltaResponse(
        long id, DeltaDiscoveryRequest request, DeltaDiscoveryResponse response) {
      responses.incrementAndGet();
    }
  }

  /** The server responds while it handles a request, so silence is proven without waiting. */
  private final class CountXdsRequests implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
        @Override
        public void onMessage(Q message) {
          super.onMessage(message);
          if (!(message instanceof ClientStatusRequest)) {
            handledRequests.incrementAndGet();
          }
        }
      };
    }
  }
}
