package example;

import dev.afterack.controlplane.ClientStatus;
import io.envoyproxy.controlplane.cache.NodeGroup;
import io.envoyproxy.controlplane.cache.v3.SimpleCache;
import io.envoyproxy.controlplane.cache.v3.Snapshot;
import io.envoyproxy.controlplane.server.V3DiscoveryServer;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Gives every node one cluster, and reports on it over CSDS. Its arguments are HOST and PORT. */
public final class ControlPlane {
  private ControlPlane() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    NodeGroup<String> everyone = node -> "everyone";
    SimpleCache<String> cache = new SimpleCache<>(everyone);
    List<Cluster> clusters = List.of(Cluster.newBuilder().setName("shop").build());
    cache.setSnapshot(
        "everyone", Snapshot.create(clusters, List.of(), List.of(), List.of(), List.of(), "1"));

    ClientStatus status = ClientStatus.builder(cache, everyone).build();
    V3DiscoveryServer xds = new V3DiscoveryServer(status.callbacks(), status.configWatcher());
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(args[0], Integer.parseInt(args[1])))
            .addService(xds.getAggregatedDiscoveryServiceImpl())
            .addService(status.service())
            .build()
            .start();
    System.out.println("xDS and CSDS on port " + server.getPort());
    server.awaitTermination();
  }
}
