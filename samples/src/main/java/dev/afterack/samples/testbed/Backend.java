package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** An HTTP server that answers with its name or with files, and can fail, hang or stop. */
public final class Backend implements AutoCloseable {
  static final String NAME_HEADER = "x-backend";

  static {
    // Without this, every answer waits 40 ms for a delayed TCP ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final String name;
  private final Address address;
  private final @Nullable Certificate certificate;
  private final Map<String, byte[]> files = new HashMap<>();
  private final List<HttpExchange> held = new ArrayList<>();
  private @Nullable HttpServer server;
  private int status = 200;
  private boolean hanging;
  private int requests;
  private Headers lastHeaders = new Headers();

  Backend(String name, Address address, @Nullable Certificate certificate) {
    this.name = name;
    this.address = address;
    this.certificate = certificate;
  }

  public String name() {
    return name;
  }

  public Address address() {
    return address;
  }

  /** Answers {@code path} with this body from now on. */
  public synchronized void serve(String path, byte[] body) {
    files.put(path, body.clone());
  }

  /** Answers every request with this status, until {@link #recover}. */
  public synchronized void failWith(int status) {
    this.status = status;
  }

  /** Accepts requests and leaves them unanswered, until {@link #recover}. */
  public synchronized void hang() {
    hanging = true;
  }

  /** Ends failing and hanging, and answers the requests that hung. */
  public synchronized void recover() {
    status = 200;
    hanging = false;
    held.forEach(this::answer);
    held.clear();
  }

  public synchronized int requests() {
    return requests;
  }

  /** A header of the latest request, or empty. */
  public synchronized String lastHeader(String header) {
    return String.join(",", lastHeaders.getOrDefault(header, List.of()));
  }

  /** Listens, or listens again on the same port after {@link #stop}. */
  public synchronized void start() {
    try {
      server = certificate == null ? HttpServer.create() : tlsServer(certificate);
      server.bind(address.socketAddress(), 0);
    } catch (IOException | GeneralSecurityException e) {
      throw new TestBedException("backend " + name + " cannot listen on " + address, e);
    }
    server.createContext("/", this::handle);
    server.start();
  }

  /** Closes its connections and refuses new ones. */
  public void stop() {
    HttpServer stopping;
    synchronized (this) {
      stopping = server;
      server = null;
    }
    if (stopping != null) {
      stopping.stop(0);
    }
  }

  @Override
  public void close() {
    stop();
  }

  private static HttpServer tlsServer(Certificate certificate)
      throws IOException, GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(certificate.keyManagers(), null, null);
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    return server;
  }

  private synchronized void handle(HttpExchange exchange) {
    requests++;
    lastHeaders = exchange.getRequestHeaders();
    if (hanging) {
      held.add(exchange);
    } else {
      answer(exchange);
    }
  }

  private void answer(HttpExchange exchange) {
    byte[] file = status == 200 ? files.get(exchange.getRequestURI().getPath()) : null;
    byte[] body = file == null ? ("hello from " + name + "\n").getBytes(UTF_8) : file;
    try (exchange) {
      exchange.getResponseHeaders().set(NAME_HEADER, name);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    } catch (IOException expected) {
      // The caller gave up waiting.
    }
  }
}
