package dev.afterack.collector.csds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.Feed;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc.ClientStatusDiscoveryServiceImplBase;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Real servers on two loopback addresses, behind a name whose answer the test decides. */
@EnabledOnOs(OS.LINUX)
class ReplicasTest {
  private final List<Server> servers = new ArrayList<>();
  private final List<InetAddress> named = new ArrayList<>();

  @AfterEach
  void stop() {
    servers.forEach(Server::shutdownNow);
  }

  @Test
  void joinsTheAddressesOfANameAndOutlivesOneOfThem() throws Exception {
    int port = serve("127.0.83.1", 0, "a");
    serve("127.0.83.2", port, "b");
    CsdsSource source =
        new CsdsSource(
            "cp",
            AdminAddress.parse("cp.test:" + port),
            true,
            Credentials.NONE,
            null,
            List.of(),
            "",
            1 << 20);
    var timing = new CsdsCollector.Timing(Duration.ofMinutes(1), Duration.ofMinutes(1));
    try (Replicas replicas =
        new Replicas(source, new Contents(), timing, host -> named.toArray(InetAddress[]::new))) {
      Instant first = Instant.EPOCH;
      Feed<CsdsSnapshot> feed = replicas.poll(Feed.awaited(), first);
      assertThat(feed.latest().nodes()).containsOnlyKeys("a", "b");

      servers.get(1).shutdownNow().awaitTermination();
      Instant second = first.plusSeconds(1);
      feed = replicas.poll(feed, second);
      assertThat(feed.failure().message()).startsWith("CSDS at cp (127.0.83.2)");
      assertThat(feed.latest().nodes().get("a").readAt()).isEqualTo(second);
      assertThat(feed.latest().nodes().get("b").readAt()).isEqualTo(first);

      named.remove(1);
      feed = replicas.poll(feed, second.plusSeconds(1));
      assertThat(feed.failure()).isNull();
      assertThat(feed.latest().nodes()).containsOnlyKeys("a");
    }
  }

  private int serve(String ip, int port, String node) throws IOException {
    var service =
        new ClientStatusDiscoveryServiceImplBase() {
          @Override
          public void fetchClientStatus(
              ClientStatusRequest request, StreamObserver<ClientStatusResponse> reply) {
            ClientStatusResponse.Builder answer = ClientStatusResponse.newBuilder();
            answer.addConfigBuilder().getNodeBuilder().setId(node);
            reply.onNext(answer.build());
            reply.onCompleted();
          }
        };
    named.add(InetAddress.getByName(ip));
    servers.add(
        NettyServerBuilder.forAddress(new InetSocketAddress(ip, port))
            .addService(service)
            .build()
            .start());
    return servers.get(servers.size() - 1).getPort();
  }
}
