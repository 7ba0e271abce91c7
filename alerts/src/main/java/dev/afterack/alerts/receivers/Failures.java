package dev.afterack.alerts.receivers;

import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.proxy.ProxyConnectException;
import io.netty.handler.ssl.NotSslRecordException;
import io.vertx.core.http.HttpClosedException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Says why there was no answer, by the kind of exception: libraries' messages quote the URL. */
final class Failures {
  private static final String UNTRUSTED =
      "its certificate is not from a trusted authority (see caFile)";

  /** The most telling first. */
  private static final List<Map.Entry<Class<? extends Throwable>, String>> WORDS =
      List.of(
          Map.entry(ProxyConnectException.class, "the HTTP proxy did not connect to it"),
          Map.entry(UnknownHostException.class, "its host name does not resolve"),
          Map.entry(TimeoutException.class, "no answer within the timeout"),
          Map.entry(ConnectTimeoutException.class, "no answer within the timeout"),
          Map.entry(NoRouteToHostException.class, "no route to its host"),
          Map.entry(ConnectException.class, "connection refused"),
          Map.entry(NotSslRecordException.class, "it does not speak TLS, and the URL says https"),
          Map.entry(CertificateExpiredException.class, "its certificate has expired"),
          Map.entry(CertPathBuilderException.class, UNTRUSTED),
          Map.entry(CertPathValidatorException.class, UNTRUSTED),
          Map.entry(CertificateException.class, "its certificate is not valid for the URL's host"),
          Map.entry(SSLException.class, "the TLS handshake failed"),
          Map.entry(HttpClosedException.class, "it closed the connection without a full answer"),
          Map.entry(IOException.class, "the connection failed"));

  private static final int MAX_CAUSES = 10;

  private Failures() {}

  static String describe(Throwable failure) {
    if (failure instanceof SettingException) {
      return String.valueOf(failure.getMessage());
    }
    List<Throwable> causes =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList();
    return WORDS.stream()
        .filter(kind -> causes.stream().anyMatch(kind.getKey()::isInstance))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("no HTTP answer (" + failure.getClass().getSimpleName() + ")");
  }
}
