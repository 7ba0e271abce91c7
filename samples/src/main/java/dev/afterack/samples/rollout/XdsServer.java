package dev.afterack.samples.rollout;

import dev.afterack.controlplane.ClientStatus;
import io.envoyproxy.controlplane.cache.NodeGroup;
import io.envoyproxy.controlplane.cache.v3.SimpleCache;
import io.envoyproxy.controlplane.cache.v3.Snapshot;
import io.envoyproxy.controlplane.server.V3DiscoveryServer;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** A plain java-control-plane server, with CSDS added so that Afterack knows what is intended. */
public final class XdsServer implements AutoCloseable {
  private static final NodeGroup<String> BY_ID = Node::getId;

  private final SimpleCache<String> cache = new SimpleCache<>(BY_ID);
  private final Server server;

  public XdsServer(InetSocketAddress address) throws IOException {
    ClientStatus status = ClientStatus.builder(cache, BY_ID).holdRejected(true).build();
    var xds = new V3DiscoveryServer(status.callbacks(), status.configWatcher());
    server =
        NettyServerBuilder.forAddress(address)
            .addService(xds.getAggregatedDiscoveryServiceImpl())
            .addService(status.service())
            .build()
            .start();
  }

  public void publish(String proxy, Release release) {
    cache.setSnapshot(
        proxy,
        Snapshot.create(
            release.clusters(),
            List.of(),
            List.of(release.listenerOf().apply(proxy)),
            List.of(),
            List.of(),
            release.version()));
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
