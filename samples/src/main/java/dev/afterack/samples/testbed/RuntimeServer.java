package dev.afterack.samples.testbed;

import com.google.protobuf.Any;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import io.envoyproxy.envoy.service.runtime.v3.Runtime;
import io.envoyproxy.envoy.service.runtime.v3.RuntimeDiscoveryServiceGrpc.RuntimeDiscoveryServiceImplBase;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;

/** A config source apart from ADS: it serves one empty runtime layer over RTDS. */
public final class RuntimeServer implements AutoCloseable {
  private final Server server;

  public RuntimeServer(Address address) {
    try {
      server =
          NettyServerBuilder.forAddress(address.socketAddress())
              .addService(new Layers())
              .build()
              .start();
    } catch (IOException e) {
      throw new TestBedException("the runtime server cannot listen on " + address, e);
    }
  }

  @Override
  public void close() {
    server.shutdownNow();
  }

  private static final class Layers extends RuntimeDiscoveryServiceImplBase {
    @Override
    public StreamObserver<DiscoveryRequest> streamRuntime(StreamObserver<DiscoveryResponse> out) {
      return new StreamObserver<>() {
        @Override
        public void onNext(DiscoveryRequest request) {
          if (request.getVersionInfo().isEmpty() && !request.hasErrorDetail()) {
            out.onNext(
                DiscoveryResponse.newBuilder()
                    .setTypeUrl(request.getTypeUrl())
                    .setVersionInfo("1")
                    .addResources(
                        Any.pack(Runtime.newBuilder().setName(request.getResourceNames(0)).build()))
                    .build());
          }
        }

        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onCompleted() {
          out.onCompleted();
        }
      };
    }
  }
}
