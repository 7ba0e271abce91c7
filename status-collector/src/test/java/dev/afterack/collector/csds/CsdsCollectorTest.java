package dev.afterack.collector.csds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.io.ByteStreams;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure.Cause;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc.ClientStatusDiscoveryServiceImplBase;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Against real gRPC servers. The interval is long, so each later poll is one that was asked for.
 */
class CsdsCollectorTest {
  private static final int LIMIT = 8 << 20;

  private final BlockingQueue<Feed<CsdsSnapshot>> feeds = new LinkedBlockingQueue<>();
  private CsdsCollector collector;
  private Server server;

  @AfterEach
  void stop() {
    if (collector != null) {
      collector.close();
    }
    if (server != null) {
      server.shutdownNow();
    }
  }

  @Test
  void keepsTheLastAnswerThroughAnOutageAndRecoversAtTheNextPoll() throws Exception {
    BindableService large = fetching(reply -> answer(reply, 5 << 20));
    int port = serve(0, large);
    CsdsWatch watch = watch(port, 60);
    CsdsSnapshot first = next().latest();
    assertThat(first.nodes()).containsOnlyKeys("edge");

    server.shutdownNow().awaitTermination();
    watch.pollSoon();
    assertThat(next().latest()).isSameAs(first);
    watch.pollSoon();
    assertThat(next().failure().cause()).isEqualTo(Cause.REFUSED);

    serve(port, large);
    Instant asked = Instant.now();
    watch.pollSoon();
    assertThat(next().latest().readAt()).isAfterOrEqualTo(asked);
  }

  @Test
  void usesTheStreamWhereThereIsNoFetch() throws Exception {
    BindableService streaming =
        new ClientStatusDiscoveryServiceImplBase() {
          @Override
          public StreamObserver<ClientStatusRequest> streamClientStatus(
              StreamObserver<ClientStatusResponse> replies) {
            return new StreamObserver<>() {
              @Override
              public void onNext(ClientStatusRequest request) {
                replies.onNext(response(1));
              }

              @Override
              public void onError(Throwable cancelled) {}

              @Override
              public void onCompleted() {
                replies.onCompleted();
              }
            };
          }
        };
    CsdsWatch watch = watch(serve(0, streaming), 60);

    assertThat(next().latest().nodes()).containsOnlyKeys("edge");
    watch.pollSoon();
    assertThat(next().failure()).isNull();
  }

  @Test
  void namesAServerWithoutCsds() throws Exception {
    watch(serve(0, new ClientStatusDiscoveryServiceImplBase() {}), 60);
    failsWith(Cause.NOT_ENVOY, "without envoy.service.status.v3");
  }

  @Test
  void givesUpOnASilentServer() throws Exception {
    watch(serve(0, fetching(reply -> {})), 1);
    failsWith(Cause.TIMEOUT, "did not answer within 1s");
  }

  @Test
  void refusesAnAnswerAboveTheLimit() throws Exception {
    watch(serve(0, fetching(reply -> answer(reply, LIMIT))), 60);
    failsWith(Cause.BAD_ANSWER, "exceeds maximum size");
  }

  @Test
  void anAnswerThatBreaksOffIsNoAnswer() throws Exception {
    int port = serve(0, fetching(reply -> answer(reply, 200_000)));
    try (ServerSocket front = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      watch(front.getLocalPort(), 60);
      try (Socket client = front.accept();
          Socket real = new Socket(InetAddress.getLoopbackAddress(), port)) {
        new Thread(() -> copy(client, real, Integer.MAX_VALUE)).start();
        copy(real, client, 100_000);
      }
      Feed<CsdsSnapshot> feed = next();
      assertThat(feed.latest()).isNull();
      assertThat(feed.failure().cause()).isEqualTo(Cause.UNREACHABLE);
    }
  }

  @Test
  void aCallThatEndsWellWithoutAnAnswerListsNoEmptyFleet() throws Exception {
    watch(serve(0, fetching(StreamObserver::onCompleted)), 60);
    assertThat(next().latest()).isNull();
  }

  @Test
  void scrubsTheServersOwnWords() throws Exception {
    Status denied = Status.PERMISSION_DENIED.withDescription("token: \"hunter2\"");
    watch(serve(0, fetching(reply -> reply.onError(denied.asException()))), 60);
    failsWith(Cause.FORBIDDEN, "token: \"[redacted]\"");
  }

  @Test
  void namesAPortThatIsNotGrpc() throws Exception {
    try (ServerSocket http = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      watch(http.getLocalPort(), 60);
      try (Socket client = http.accept()) {
        client.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
        failsWith(Cause.NOT_ENVOY, "plaintext gRPC");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "host", "host:0", "http://host:1", "unix:/a", "bob:hunter2@host:1"})
  void refusesWhatIsNotHostAndPort(String address) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CsdsSource.at(address))
        .withMessageContaining("(expected: ")
        .withMessageNotContaining("hunter2");
  }

  private static void copy(Socket from, Socket to, int bytes) {
    try {
      ByteStreams.limit(from.getInputStream(), bytes).transferTo(to.getOutputStream());
    } catch (IOException expected) {
      // The test has closed it.
    }
  }

  private void failsWith(Cause cause, String words) throws InterruptedException {
    Feed<CsdsSnapshot> feed = next();
    assertThat(feed.failure().message()).startsWith("CSDS at 127.0.0.1:").contains(words);
    assertThat(feed.failure().cause()).isEqualTo(cause);
  }

  private Feed<CsdsSnapshot> next() throws InterruptedException {
    return feeds.poll(2, TimeUnit.MINUTES);
  }

  private CsdsWatch watch(int port, int timeoutSeconds) {
    var timing = new CsdsCollector.Timing(Duration.ofHours(1), Duration.ofSeconds(timeoutSeconds));
    collector = new CsdsCollector(new Contents(), timing, InetAddress::getAllByName);
    CsdsSource plain = CsdsSource.at("127.0.0.1:" + port);
    return collector.watch(
        new CsdsSource(
            plain.name(), plain.address(), false, plain.credentials(), null, List.of(), "", LIMIT),
        feeds::add);
  }

  private int serve(int port, BindableService service) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    server = NettyServerBuilder.forAddress(address).addService(service).build().start();
    return server.getPort();
  }

  private static BindableService fetching(Consumer<StreamObserver<ClientStatusResponse>> action) {
    return new ClientStatusDiscoveryServiceImplBase() {
      @Override
      public void fetchClientStatus(
          ClientStatusRequest request, StreamObserver<ClientStatusResponse> reply) {
        action.accept(reply);
      }
    };
  }

  private static void answer(StreamObserver<ClientStatusResponse> reply, int size) {
    reply.onNext(response(size));
    reply.onCompleted();
  }

  private static ClientStatusResponse response(int size) {
    ClientStatusResponse.Builder response = ClientStatusResponse.newBuilder();
    response.addConfigBuilder().setClientScope("x".repeat(size)).getNodeBuilder().setId("edge");
    return response.build();
  }
}
