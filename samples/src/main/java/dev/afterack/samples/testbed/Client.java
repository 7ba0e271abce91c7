package dev.afterack.samples.testbed;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Sends real traffic to one address. Immutable. */
public final class Client {
  private static final int TIMEOUT_MILLIS = 15_000;

  private final Address address;
  private final @Nullable String serverName;
  private final @Nullable Certificate identity;

  public Client(Address address) {
    this(address, null, null);
  }

  private Client(Address address, @Nullable String serverName, @Nullable Certificate identity) {
    this.address = address;
    this.serverName = serverName;
    this.identity = identity;
  }

  /** Uses TLS with this SNI. Any certificate will do: {@link Reply#serial} says which it was. */
  public Client tls(String serverName) {
    return new Client(address, serverName, identity);
  }

  public Client presenting(Certificate clientCertificate) {
    return new Client(address, serverName, clientCertificate);
  }

  /** One GET on a new connection. Each header is written {@code "name: value"}. */
  public Reply get(String path, String... headers) {
    return send("GET", path, headers);
  }

  /** Opens a connection to keep alive. */
  public Connection connect() {
    try {
      return open();
    } catch (IOException e) {
      throw new TestBedException("cannot connect to " + address + ": " + e.getMessage(), e);
    }
  }

  Reply send(String method, String path, String... headers) {
    try (Connection connection = open()) {
      return connection.send(method, path, headers);
    } catch (IOException e) {
      return Reply.none(e);
    }
  }

  private Connection open() throws IOException {
    var socket = new Socket();
    try {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.connect(address.socketAddress(), TIMEOUT_MILLIS);
      if (serverName == null) {
        return new Connection(
            socket, socket.getInputStream(), socket.getOutputStream(), address.toString(), "");
      }
      SSLSocket tls = handshake(socket, serverName);
      var served = (X509Certificate) tls.getSession().getPeerCertificates()[0];
      return new Connection(
          socket,
          tls.getInputStream(),
          tls.getOutputStream(),
          serverName,
          Certificate.serialOf(served));
    } catch (IOException | GeneralSecurityException e) {
      socket.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  private SSLSocket handshake(Socket socket, String name)
      throws IOException, GeneralSecurityException {
    // A context of its own, since a resumed session would show an earlier certificate.
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        identity == null ? null : identity.keyManagers(),
        new TrustManager[] {new AnyCertificate()},
        null);
    var tls =
        (SSLSocket) context.getSocketFactory().createSocket(socket, name, address.port(), true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setServerNames(List.of(new SNIHostName(name)));
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    return tls;
  }

  private static final class AnyCertificate implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
