package dev.afterack.collector.csds;

import com.google.common.net.HostAndPort;
import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsMaterial;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.PollFailure;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks one CSDS server, by whichever method it has, one request at a time. */
public final class CsdsConnection implements AutoCloseable {
  private final AdminAddress address;
  private final @Nullable InetAddress replica;
  private final Credentials credentials;
  private final Duration timeout;
  private final int maxAnswerBytes;
  private @Nullable ManagedChannel channel;
  private @Nullable TlsMaterial material;
  private boolean closed;
  private volatile boolean streaming;
  private volatile boolean takesKnownContents;
  private volatile List<String> secrets = List.of();

  /** With a {@code replica}, that is dialled, and the host is only its name. */
  public CsdsConnection(
      AdminAddress address,
      @Nullable InetAddress replica,
      Credentials credentials,
      Duration timeout,
      int maxAnswerBytes) {
    this.address = address;
    this.replica = replica;
    this.credentials = credentials;
    this.timeout = timeout;
    // Parsed, an answer takes several times its size.
    this.maxAnswerBytes = (int) Math.min(maxAnswerBytes, Runtime.getRuntime().maxMemory() / 4);
  }

  /** It sends these headers beside those of its credentials. */
  public CompletableFuture<ClientStatusResponse> ask(
      ClientStatusRequest request, Map<String, String> moreHeaders) {
    Map<String, String> headers = new HashMap<>(moreHeaders);
    credentials.forEachHeader(headers::put);
    secrets =
        headers.values().stream()
            .map(value -> value.replaceFirst("^Bearer ", ""))
            .filter(value -> value.length() >= 8)
            .toList();
    return call(request, headers)
        .exceptionallyCompose(
            error -> {
              if (Status.fromThrowable(error).getCode() != Status.Code.UNIMPLEMENTED) {
                return CompletableFuture.failedFuture(error);
              }
              streaming = !streaming;
              return call(request, headers);
            })
        .whenComplete(
            (answer, error) -> {
              if (error != null) {
                // A new channel has no back-off to wait out, no dead connection and no old DNS
                // answer.
                disconnect();
              }
            });
  }

  /** Says why {@link #ask} failed, without any header that the server may have echoed. */
  public PollFailure explain(Throwable error, String name, Instant at) {
    Status status = Status.fromThrowable(error);
    String description = status.getDescription();
    if (description != null) {
      for (String secret : secrets) {
        description = description.replace(secret, "[redacted]");
      }
    }
    return new CsdsFailures(timeout, usesTls(), address.grpc())
        .of(status.withDescription(description), name, at);
  }

  /** Whether the server has said that it can leave out contents that the caller knows. */
  boolean takesKnownContents() {
    return takesKnownContents;
  }

  private boolean usesTls() {
    return credentials.tls() != null || address.tls();
  }

  /** A stream is used for one answer too, so that each answer is known to follow its request. */
  private CompletableFuture<ClientStatusResponse> call(
      ClientStatusRequest request, Map<String, String> headers) {
    boolean onStream = streaming;
    try {
      ClientCall<ClientStatusRequest, ClientStatusResponse> call =
          channel()
              .newCall(
                  onStream
                      ? ClientStatusDiscoveryServiceGrpc.getStreamClientStatusMethod()
                      : ClientStatusDiscoveryServiceGrpc.getFetchClientStatusMethod(),
                  CallOptions.DEFAULT.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS));
      Metadata metadata = new Metadata();
      headers.forEach(
          (name, value) ->
              metadata.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value));
      FirstAnswer listener = new FirstAnswer();
      call.start(listener, metadata);
      call.request(onStream ? 1 : 2);
      call.sendMessage(request);
      if (!onStream) {
        call.halfClose();
        return listener.answer;
      }
      // Ends the stream without an error in the server's log; the deadline ends it otherwise.
      return listener.answer.thenApply(
          answer -> {
            call.halfClose();
            return answer;
          });
    } catch (IOException | IllegalArgumentException e) {
      return CompletableFuture.failedFuture(Status.UNAVAILABLE.withCause(e).asException());
    }
  }

  private synchronized ManagedChannel channel() throws IOException {
    if (closed) {
      throw new IOException("closed");
    }
    Tls tls = credentials.tls();
    TlsMaterial current = tls == null ? null : tls.current();
    if (!Objects.equals(current, material)) {
      disconnect();
      material = current;
    }
    if (channel == null) {
      // gRPC refuses names with an underscore, which container networks hand out.
      boolean oddName = address.host().contains("_");
      InetAddress ip = replica == null && oddName ? InetAddress.getByName(address.host()) : replica;
      NettyChannelBuilder builder =
          NettyChannelBuilder.forAddress(
                  ip == null ? address.host() : ip.getHostAddress(),
                  address.port(),
                  security(current))
              .maxInboundMessageSize(maxAnswerBytes)
              .disableServiceConfigLookUp()
              .userAgent("afterack");
      String serverName = tls == null ? null : tls.settings().serverName();
      if (serverName != null || (ip != null && !oddName)) {
        builder.overrideAuthority(
            HostAndPort.fromParts(
                    Objects.requireNonNullElse(serverName, address.host()), address.port())
                .toString());
      }
      channel = builder.build();
    }
    return channel;
  }

  private ChannelCredentials security(@Nullable TlsMaterial current) {
    if (!usesTls()) {
      return InsecureChannelCredentials.create();
    }
    TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder();
    if (current != null && current.keys() != null) {
      tls.keyManager(current.keys().getKeyManagers());
    }
    if (current != null && current.trust() != null) {
      tls.trustManager(current.trust().getTrustManagers());
    }
    return tls.build();
  }

  private synchronized void disconnect() {
    if (channel != null) {
      channel.shutdownNow();
      channel = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private final class FirstAnswer extends ClientCall.Listener<ClientStatusResponse> {
    final CompletableFuture<ClientStatusResponse> answer = new CompletableFuture<>();

    @Override
    public void onHeaders(Metadata headers) {
      takesKnownContents = KnownContents.isOfferedIn(headers);
    }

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
