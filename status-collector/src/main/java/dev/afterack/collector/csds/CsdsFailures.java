package dev.afterack.collector.csds;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.afterack.collector.content.Redaction;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.PollFailure.Cause;
import io.grpc.Status;
import io.grpc.netty.shaded.io.netty.channel.ConnectTimeoutException;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Exception;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;

/**
 * Says what a gRPC status means for whoever set up the source.
 *
 * @param application whether the server is a gRPC application, and no control plane
 */
record CsdsFailures(Duration timeout, boolean tls, boolean application) {
  private static final int MAX_DETAIL = 300;
  private static final String NOT_GRPC =
      "does not answer in plaintext gRPC; check the port, and whether it expects TLS";

  private record Explained(Cause cause, String text) {}

  PollFailure of(Status status, String address, Instant at) {
    Explained explained = explain(status);
    return new PollFailure(explained.cause(), "CSDS at " + address + " " + explained.text(), at);
  }

  private Explained explain(Status status) {
    String server = application ? "application" : "control plane";
    String description = String.valueOf(status.getDescription());
    if (causedBy(status, UnknownHostException.class)) {
      return new Explained(Cause.UNREACHABLE, "cannot be reached: the host name is not known");
    }
    if (causedBy(status, ConnectException.class)
        && !causedBy(status, ConnectTimeoutException.class)) {
      return new Explained(Cause.REFUSED, "refuses connections; is the " + server + " running?");
    }
    Throwable cause = status.getCause();
    if (cause != null && causedBy(status, javax.net.ssl.SSLException.class)) {
      String root = String.valueOf(Throwables.getRootCause(cause).getMessage());
      return new Explained(
          Cause.UNREACHABLE,
          root.contains("not an SSL/TLS record") || root.contains("WRONG_VERSION_NUMBER")
              ? "does not answer in TLS; check the port, and whether it expects plaintext"
              : "failed the TLS handshake: " + detail(status.withDescription(root)));
    }
    if (causedBy(status, InvalidProtocolBufferException.class)) {
      return new Explained(Cause.BAD_ANSWER, "sent an answer that is not a ClientStatusResponse");
    }
    if (causedBy(status, Http2Exception.class) || description.contains("invalid content-type")) {
      return new Explained(
          Cause.NOT_ENVOY, tls ? "does not answer in gRPC; check the port" : NOT_GRPC);
    }
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED ->
          new Explained(Cause.TIMEOUT, "did not answer within " + timeout.toMillis() / 1000 + "s");
      case UNIMPLEMENTED ->
          new Explained(
              Cause.NOT_ENVOY,
              "is a gRPC server without envoy.service.status.v3.ClientStatusDiscoveryService;"
                  + " add that service to the "
                  + server
                  + ", or check the port");
      case UNAUTHENTICATED, PERMISSION_DENIED ->
          new Explained(Cause.FORBIDDEN, "denies access: " + detail(status));
      case UNAVAILABLE ->
          new Explained(
              Cause.UNREACHABLE,
              description.contains("Network closed") || status.getCause() != null
                  ? "dropped the connection; is it down, or does it expect "
                      + (tls ? "a client certificate? " : "TLS? ")
                      + detail(status)
                  : "is unavailable: " + detail(status));
      default -> new Explained(Cause.BAD_ANSWER, "failed: " + detail(status));
    };
  }

  private static boolean causedBy(Status status, Class<? extends Throwable> kind) {
    Throwable cause = status.getCause();
    return cause != null && Throwables.getCausalChain(cause).stream().anyMatch(kind::isInstance);
  }

  private static String detail(Status status) {
    String description = status.getDescription();
    if (description == null) {
      return status.getCode().name();
    }
    String line = CharMatcher.javaIsoControl().replaceFrom(Redaction.ofText(description), ' ');
    return status.getCode() + ": " + Ascii.truncate(line, MAX_DETAIL, "...");
  }
}
