package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.server.Runtimes;
import dev.afterack.server.config.Auth;
import dev.afterack.server.config.ListenAddress;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.history.HistoryPage;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Past;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.StoreSettings;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The real HTTP front over a hand-filled view, with a client that sends paths as they are typed.
 */
final class FakeService implements Backend, AutoCloseable {
  record Reply(int status, String headers, String body) {
    JsonNode json() {
      try {
        return new ObjectMapper().readTree(body);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    List<String> each(String field) {
      return json().get("items").valueStream().map(item -> item.get(field).asText()).toList();
    }
  }

  final Set<String> polled = ConcurrentHashMap.newKeySet();
  volatile HistoryQuery historyQuery;
  volatile List<HistoryEntry> history = List.of();

  private final FleetView view = new FleetView();
  private final Vertx vertx = Runtimes.vertx();
  private final HistoryLog log;
  private final HttpFront front;
  private Store store;

  FakeService(Auth auth) {
    this(auth, new CountingLog(0), EventsApi.HEARTBEAT);
  }

  FakeService(Auth auth, HistoryLog log, Duration heartbeat) {
    this.log = log;
    front =
        HttpFront.listen(vertx, ListenAddress.parse("127.0.0.1:0"), null, auth, this, heartbeat);
  }

  List<String> routes() {
    return front.routes();
  }

  void admit(Auth auth) {
    front.admit(auth);
  }

  void show(Watched... proxies) {
    for (Watched proxy : proxies) {
      view.put(proxy.id(), proxy, null);
    }
  }

  Reply get(String path, String... headers) {
    return read(send("GET", path, headers));
  }

  Reply post(String path, String body, String... headers) {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    String[] all = Arrays.copyOf(headers, headers.length + 1);
    all[headers.length] = "Content-Length: " + bytes.length;
    Socket socket = send("POST", path, all);
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return read(socket);
  }

  Socket send(String method, String path, String... headers) {
    String extra = headers.length == 0 ? "" : String.join("\r\n", headers) + "\r\n";
    String host = extra.contains("Host:") ? "" : "Host: localhost:" + front.port() + "\r\n";
    String request =
        method + " " + path + " HTTP/1.1\r\nConnection: close\r\n" + host + extra + "\r\n";
    try {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), front.port());
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      return socket;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String fieldsOf(JsonNode object) {
    return String.join(" ", object.propertyStream().map(Map.Entry::getKey).toList());
  }

  static Reply read(Socket socket) {
    try (socket) {
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
              .split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public FleetView view() {
    return view;
  }

  @Override
  public Duration interval() {
    return Duration.ofSeconds(15);
  }

  @Override
  public String version() {
    return "1.2.3";
  }

  @Override
  public void pollSoon(Set<String> proxyIds) {
    polled.addAll(proxyIds);
  }

  @Override
  public HistoryPage history(HistoryQuery query) {
    historyQuery = query;
    return new HistoryPage(history, history.size(), null);
  }

  @Override
  public HistoryLog log() {
    return log;
  }

  @Override
  public Past past() {
    return store().past();
  }

  /** A real one in memory, opened when it is first needed. */
  synchronized Store store() {
    if (store == null) {
      store =
          Store.open(
              new StoreSettings(
                  Path.of("unused"),
                  "jdbc:h2:mem:" + UUID.randomUUID(),
                  null,
                  null,
                  Duration.ofDays(1)));
    }
    return store;
  }

  @Override
  public String metrics() {
    return "up 1\n";
  }

  @Override
  public String storeTrouble() {
    return null;
  }

  @Override
  public boolean isStalled() {
    return false;
  }

  @Override
  public void close() {
    front.close();
    vertx.close().await();
    if (store != null) {
      store.close();
    }
  }
}
