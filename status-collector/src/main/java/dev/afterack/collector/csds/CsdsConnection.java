package dev.afterack.collector.csds;

import dev.afterack.collector.targets.AdminAddress;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks one CSDS server for all its nodes, by whichever method it has. For one thread. */
final class CsdsConnection implements AutoCloseable {
  static final int MAX_ANSWER_BYTES = 256 << 20;

  private final AdminAddress address;
  private final Duration timeout;
  private final int maxAnswerBytes;
  private @Nullable ManagedChannel channel;
  private boolean streaming;

  CsdsConnection(AdminAddress address, Duration timeout, int maxAnswerBytes) {
    this.address = address;
    this.timeout = timeout;
    this.maxAnswerBytes = maxAnswerBytes;
  }

  ClientStatusResponse ask() throws StatusException, InterruptedException {
    try {
      return askEitherWay();
    } catch (StatusException e) {
      // A new channel has no back-off to wait out, no dead connection and no old DNS answer.
      close();
      throw e;
    }
  }

  private ClientStatusResponse askEitherWay() throws StatusException, InterruptedException {
    try {
      return call();
    } catch (StatusException e) {
      if (e.getStatus().getCode() != Status.Code.UNIMPLEMENTED) {
        throw e;
      }
      streaming = !streaming;
      return call();
    }
  }

  /** A stream is used for one answer too, so that each answer is known to follow its request. */
  private ClientStatusResponse call() throws StatusException, InterruptedException {
    ClientCall<ClientStatusRequest, ClientStatusResponse> call =
        channel()
            .newCall(
                streaming
                    ? ClientStatusDiscoveryServiceGrpc.getStreamClientStatusMethod()
                    : ClientStatusDiscoveryServiceGrpc.getFetchClientStatusMethod(),
                CallOptions.DEFAULT.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS));
    FirstAnswer listener = new FirstAnswer();
    call.start(listener, new Metadata());
    call.request(streaming ? 1 : 2);
    call.sendMessage(ClientStatusRequest.getDefaultInstance());
    if (!streaming) {
      call.halfClose();
    }
    try {
      ClientStatusResponse answer = listener.answer.get();
      if (streaming) {
        // Ends the stream without an error in the server's log; the deadline ends it otherwise.
        call.halfClose();
      }
      return answer;
    } catch (ExecutionException e) {
      throw Status.fromThrowable(e).asException();
    }
  }

  private ManagedChannel channel() throws StatusException {
    if (channel == null) {
      channel =
          NettyChannelBuilder.forAddress(host(), address.port())
              .usePlaintext()
              .maxInboundMessageSize(maxAnswerBytes)
              .disableServiceConfigLookUp()
              .userAgent("afterack")
              .build();
    }
    return channel;
  }

  /** gRPC refuses names with an underscore, which container networks hand out. */
  private String host() throws StatusException {
    try {
      return address.host().contains("_")
          ? InetAddress.getByName(address.host()).getHostAddress()
          : address.host();
    } catch (UnknownHostException e) {
      throw Status.UNAVAILABLE.withCause(e).asException();
    }
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.shutdownNow();
      channel = null;
    }
  }

  private static final class FirstAnswer extends ClientCall.Listener<ClientStatusResponse> {
    final CompletableFuture<ClientStatusResponse> answer = new CompletableFuture<>();

    @Override
    public void onMessage(ClientStatusResponse message) {
      answer.complete(message);
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      Status failure =
          status.isOk() ? Status.DATA_LOSS.withDescription("the call ended unanswered") : status;
      answer.completeExceptionally(failure.asException());
    }
  }
}
