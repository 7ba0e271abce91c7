package dev.afterack.collector.admin;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Tunnel;
import dev.afterack.model.evidence.PollFailure.Cause;
import io.vertx.core.http.HttpClosedException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Puts what went wrong below HTTP into words. */
final class NetworkErrors {
  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

  private NetworkErrors() {}

  static PollException whileConnecting(AdminAddress address, Throwable error) {
    if (error instanceof Tunnel.Failure broken) {
      return new PollException(
          broken.refused() ? Cause.REFUSED : Cause.UNREACHABLE,
          String.valueOf(broken.getMessage()));
    }
    List<Throwable> chain = Throwables.getCausalChain(error);
    String reason = String.valueOf(Throwables.getRootCause(error).getMessage());
    String lowerCase = reason.toLowerCase(Locale.ROOT);
    if (has(chain, UnknownHostException.class)) {
      return new PollException(Cause.UNREACHABLE, "The host name of " + address + " is unknown.");
    }
    if (has(chain, TimeoutException.class) || lowerCase.contains("timed out")) {
      return new PollException(Cause.TIMEOUT, "Connecting to " + address + " timed out.");
    }
    if (has(chain, SSLException.class)) {
      // Netty quotes, in hex, whatever answered instead of TLS.
      String detail = lowerCase.contains("not an ssl") ? "it does not speak TLS" : tls(reason);
      return new PollException(
          Cause.UNREACHABLE, "The TLS handshake with " + address + " failed: " + detail + ".");
    }
    if (has(chain, FileNotFoundException.class) || lowerCase.contains("no such file")) {
      return new PollException(Cause.REFUSED, "The socket file of " + address + " is not there.");
    }
    if (has(chain, ConnectException.class) && lowerCase.contains("refused")) {
      return new PollException(
          Cause.REFUSED,
          "Nothing listens on " + address + ". Is Envoy running, with its admin API there?");
    }
    return new PollException(
        Cause.UNREACHABLE, "Cannot connect to " + address + ": " + brief(reason) + ".");
  }

  static boolean isTls(Throwable error) {
    return has(Throwables.getCausalChain(error), SSLException.class);
  }

  /** Whether the peer hung up, as it may on any idle connection. */
  static boolean isHangUp(Throwable error) {
    return error instanceof HttpClosedException
        || error instanceof IOException
        || error instanceof IllegalStateException;
  }

  private static boolean has(List<Throwable> chain, Class<? extends Throwable> kind) {
    return chain.stream().anyMatch(kind::isInstance);
  }

  private static String tls(String reason) {
    if (reason.contains("certification path") || reason.contains("trust anchors")) {
      return "its certificate is from an unknown authority; set tls.caFile";
    }
    if (reason.contains("No subject alternative") || reason.contains("No name matching")) {
      return "its certificate is for another name; set tls.serverName";
    }
    if (reason.matches("(?s).*Received fatal alert: \\w*(certificate|unknown_ca).*")) {
      return "it wants a client certificate that it trusts; set tls.certFile";
    }
    return brief(reason);
  }

  private static String brief(String reason) {
    String printable = PRINTABLE.retainFrom(reason);
    return printable.substring(0, Math.min(printable.length(), 200));
  }
}
