package dev.afterack.collector.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ProbeRound.Reach;
import dev.afterack.model.evidence.ProbeRound.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * One probe's connection. It sends a TLS handshake or nothing, and ends when its socket is closed.
 */
final class Visit {
  private Visit() {}

  static Result make(Probe probe, Socket socket, InetAddress host) {
    try {
      socket.connect(new InetSocketAddress(host, probe.port()));
    } catch (IOException e) {
      return new Result(probe, Reach.UNREACHABLE, null);
    }
    Observer observer = new Observer();
    try {
      if (probe.isHandshake()) {
        shakeHands(socket, probe, observer);
      } else {
        // Once the peer has closed its side too, it has counted the connection.
        socket.shutdownOutput();
        socket.getInputStream().read();
      }
    } catch (IOException expected) {
      // A listener that wants a client certificate hangs up, after it has shown its own.
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has TLS", e);
    }
    return new Result(probe, Reach.CONNECTED, observer.served);
  }

  private static void shakeHands(Socket socket, Probe probe, Observer observer)
      throws IOException, GeneralSecurityException {
    String serverName = probe.serverName();
    // A context of its own, since a resumed session shows no certificate.
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[0], new TrustManager[] {observer}, null);
    String peer = socket.getInetAddress().getHostAddress();
    try (SSLSocket tls =
        (SSLSocket) context.getSocketFactory().createSocket(socket, peer, socket.getPort(), true)) {
      SSLParameters parameters = tls.getSSLParameters();
      // SNIHostName refuses the underscores in a mesh's names.
      parameters.setServerNames(
          serverName.isEmpty()
              ? List.of()
              : List.of(
                  new SNIServerName(
                      StandardConstants.SNI_HOST_NAME, serverName.getBytes(UTF_8)) {}));
      if (probe.rsaOnly()) {
        // Only up to TLS 1.2 does the cipher suite decide the kind of key.
        parameters.setProtocols(new String[] {"TLSv1.2"});
        parameters.setCipherSuites(
            Arrays.stream(parameters.getCipherSuites())
                .filter(suite -> suite.contains("_RSA_"))
                .toArray(String[]::new));
      }
      tls.setSSLParameters(parameters);
      tls.startHandshake();
    }
  }

  /** Accepts any certificate, since the model judges it and nothing is sent over the connection. */
  private static final class Observer implements X509TrustManager {
    @Nullable Certificate served;

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      X509Certificate leaf = chain[0];
      served =
          new Certificate(
              leaf.getSerialNumber().toString(16),
              Hashing.sha256().hashBytes(leaf.getEncoded()).toString(),
              leaf.getNotBefore().toInstant(),
              leaf.getNotAfter().toInstant(),
              List.of());
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      throw new CertificateException("a probe is never the server");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
