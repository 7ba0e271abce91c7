package dev.afterack.samples.csds;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.TestBed;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc.ClientStatusDiscoveryServiceImplBase;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLPeerUnverifiedException;

/** A CSDS server behind real TLS, which notes who called and how. It lists one node. */
final class SecuredCsds extends ClientStatusDiscoveryServiceImplBase implements ServerInterceptor {
  final Address address;
  volatile ClientStatusRequest request;
  volatile String clientName = "";
  volatile String token = "";
  private volatile Metadata headers = new Metadata();

  SecuredCsds(TestBed bed, Certificate authority, boolean mutual) throws IOException {
    address = bed.freeAddress();
    Certificate own = authority.issue("csds.test");
    var tls = TlsServerCredentials.newBuilder().keyManager(bytes(own.pem()), bytes(own.keyPem()));
    if (mutual) {
      tls.trustManager(bytes(authority.pem())).clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
    }
    Server server =
        NettyServerBuilder.forAddress(address.socketAddress(), tls.build())
            .addService(this)
            .intercept(this)
            .build()
            .start();
    bed.<AutoCloseable>own(server::shutdownNow);
  }

  String header(String name) {
    return headers.get(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER));
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata sent, ServerCallHandler<Q, R> next) {
    headers = sent;
    try {
      clientName =
          call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION).getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException e) {
      clientName = "";
    }
    if (!("Bearer " + token).equals(header("authorization"))) {
      call.close(
          Status.UNAUTHENTICATED.withDescription(
              "not valid: " + String.valueOf(header("authorization")).replace("Bearer ", "")),
          new Metadata());
      return new ServerCall.Listener<>() {};
    }
    return next.startCall(call, sent);
  }

  @Override
  public void fetchClientStatus(
      ClientStatusRequest asked, StreamObserver<ClientStatusResponse> reply) {
    request = asked;
    ClientStatusResponse.Builder answer = ClientStatusResponse.newBuilder();
    var node = answer.addConfigBuilder();
    node.getNodeBuilder().setId("far-away");
    node.addGenericXdsConfigsBuilder()
        .setTypeUrl("type.googleapis.com/envoy.config.cluster.v3.Cluster")
        .setName("app")
        .setConfigStatus(ConfigStatus.SYNCED);
    reply.onNext(answer.build());
    reply.onCompleted();
  }

  private static InputStream bytes(String text) {
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }
}
