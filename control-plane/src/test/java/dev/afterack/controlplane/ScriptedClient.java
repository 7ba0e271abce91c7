package dev.afterack.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.Message;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.service.discovery.v3.AggregatedDiscoveryServiceGrpc;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryResponse;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import io.envoyproxy.envoy.service.route.v3.RouteDiscoveryServiceGrpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** An xDS client that does only what a test says. Each call returns once the server handled it. */
final class ScriptedClient {
  enum Protocol {
    STATE_OF_THE_WORLD,
    DELTA
  }

  record Received(
      String typeUrl, String version, String nonce, Map<String, String> resourceVersions) {}

  private final TestServer server;
  private final Protocol protocol;
  private final Node node;
  private final BlockingQueue<Received> inbox = new LinkedBlockingQueue<>();
  private final Map<String, List<String>> names = new HashMap<>();
  private final Map<String, String> versions = new HashMap<>();
  private final Map<String, String> nonces = new HashMap<>();
  private StreamObserver<DiscoveryRequest> requests;
  private StreamObserver<DeltaDiscoveryRequest> deltaRequests;

  /** Without {@code ads}, it speaks to the route discovery service. */
  ScriptedClient(TestServer server, Protocol protocol, Node node, boolean ads) {
    this.server = server;
    this.protocol = protocol;
    this.node = node;
    var aggregated = AggregatedDiscoveryServiceGrpc.newStub(server.channel);
    var routes = RouteDiscoveryServiceGrpc.newStub(server.channel);
    if (protocol == Protocol.DELTA) {
      StreamObserver<DeltaDiscoveryResponse> responses =
          into(
              response -> {
                Map<String, String> carried = new HashMap<>();
                response
                    .getResourcesList()
                    .forEach(each -> carried.put(each.getName(), each.getVersion()));
                return new Received(
                    response.getTypeUrl(),
                    response.getSystemVersionInfo(),
                    response.getNonce(),
                    carried);
              });
      deltaRequests =
          ads ? aggregated.deltaAggregatedResources(responses) : routes.deltaRoutes(responses);
    } else {
      StreamObserver<DiscoveryResponse> responses =
          into(
              response ->
                  new Received(
                      response.getTypeUrl(),
                      response.getVersionInfo(),
                      response.getNonce(),
                      Map.of()));
      requests =
          ads ? aggregated.streamAggregatedResources(responses) : routes.streamRoutes(responses);
    }
  }

  ScriptedClient holding(String typeUrl, String version) {
    versions.put(typeUrl, version);
    return this;
  }

  /** Asks for just these names from now on. */
  ScriptedClient subscribe(String typeUrl, String... wanted) {
    List<String> before = names.getOrDefault(typeUrl, List.of());
    List<String> after = List.of(wanted);
    names.put(typeUrl, after);
    if (protocol == Protocol.DELTA) {
      send(
          delta(typeUrl)
              .addAllResourceNamesSubscribe(
                  after.stream().filter(name -> !before.contains(name)).toList())
              .addAllResourceNamesUnsubscribe(
                  before.stream().filter(name -> !after.contains(name)).toList()));
    } else {
      send(request(typeUrl));
    }
    return this;
  }

  Received receive() {
    return eventually(inbox);
  }

  void ack() {
    ack(receive());
  }

  void ack(Received response) {
    versions.put(response.typeUrl(), response.version());
    ignore(response);
  }

  /** Echoes the nonce and keeps the old version, which on delta is an ACK. */
  void ignore(Received response) {
    nonces.put(response.typeUrl(), response.nonce());
    if (protocol == Protocol.DELTA) {
      send(delta(response.typeUrl()).setResponseNonce(response.nonce()));
    } else {
      send(request(response.typeUrl()));
    }
  }

  void nack(String text) {
    Received response = receive();
    var error = com.google.rpc.Status.newBuilder().setCode(13).setMessage(text);
    nonces.put(response.typeUrl(), response.nonce());
    if (protocol == Protocol.DELTA) {
      send(delta(response.typeUrl()).setResponseNonce(response.nonce()).setErrorDetail(error));
    } else {
      send(request(response.typeUrl()).setErrorDetail(error));
    }
  }

  void close() {
    (protocol == Protocol.DELTA ? deltaRequests : requests).onCompleted();
  }

  void cancel() {
    (protocol == Protocol.DELTA ? deltaRequests : requests).onError(Status.CANCELLED.asException());
  }

  static <T> T eventually(BlockingQueue<T> queue) {
    try {
      T next = queue.poll(TestServer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
      assertThat(next).as("the next message").isNotNull();
      return next;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private DiscoveryRequest.Builder request(String typeUrl) {
    return DiscoveryRequest.newBuilder()
        .setNode(node)
        .setTypeUrl(typeUrl)
        .addAllResourceNames(names.get(typeUrl))
        .setVersionInfo(versions.getOrDefault(typeUrl, ""))
        .setResponseNonce(nonces.getOrDefault(typeUrl, ""));
  }

  private DeltaDiscoveryRequest.Builder delta(String typeUrl) {
    return DeltaDiscoveryRequest.newBuilder().setNode(node).setTypeUrl(typeUrl);
  }

  private void send(Message.Builder request) {
    int before = server.handledRequests.get();
    if (request.build() instanceof DeltaDiscoveryRequest delta) {
      deltaRequests.onNext(delta);
    } else {
      requests.onNext((DiscoveryRequest) request.build());
    }
    await()
        .atMost(TestServer.PATIENCE)
        .pollInterval(Duration.ofMillis(2))
        .until(() -> server.handledRequests.get() > before);
  }

  private <T> StreamObserver<T> into(Function<T, Received> summary) {
    return new StreamObserver<>() {
      @Override
      public void onNext(T response) {
        inbox.add(summary.apply(response));
      }

      @Override
      public void onError(Throwable error) {}

      @Override
      public void onCompleted() {}
    };
  }
}
