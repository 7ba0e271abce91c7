package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.model.ResourceKey;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jdbi.v3.core.Handle;

/**
 * The store that the first release wrote, with what its API said of it. Neither file may change.
 * Only two things are adapted on loading: the day, and the proxy's address.
 */
final class ReleasedHistory implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String WRITTEN_ON = "2026-12-25";

  private final String day = LocalDate.now(ZoneOffset.UTC).minusDays(2).toString();
  private final List<String> pages = new CopyOnWriteArrayList<>();

  /** Stands for the proxy, which no longer answers, and for the receiver, which now does. */
  private final HttpServer outside =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  private final String address = "127.0.0.1:" + outside.getAddress().getPort();

  ReleasedHistory() throws IOException {
    outside.createContext(
        "/",
        exchange -> {
          try (exchange) {
            boolean isPage = exchange.getRequestMethod().equals("POST");
            if (isPage) {
              pages.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            }
            exchange.sendResponseHeaders(isPage ? 204 : 404, -1);
          }
        });
    outside.start();
  }

  void loadInto(Handle sql) throws IOException, SQLException {
    try (Statement script = sql.getConnection().createStatement()) {
      script.execute(resource("history.sql"));
    }
    String stored = sql.select("SELECT source_key FROM keepsake").mapTo(String.class).one();
    assertThat(
            sql.execute(
                "UPDATE keepsake SET source_key = ?, source_digest = ? WHERE source_digest = ?",
                address,
                Columns.digest(address),
                Columns.digest(stored)))
        .isOne();
  }

  /** {@code store} is the config file's line for it, or empty for H2. */
  AfterackServer serve(Path data, String store) throws IOException {
    Path config =
        Files.writeString(
            Files.createDirectories(data).resolve("afterack.yaml"),
            store
                + "alerts: {receivers: [{name: ops, webhook: {url: 'http://"
                + address
                + "/'}}]}\n");
    return AfterackServer.start(
        "--config=" + config,
        "--data=" + data,
        "--admin=" + address,
        "--listen=127.0.0.1:0",
        "--interval=1s");
  }

  /** Each answer still says all that it did, and the messages that waited go out. */
  void assertWholeIn(AfterackServer server) throws IOException {
    JsonNode released = JSON.readTree(resource("answers.json"));
    for (Map.Entry<String, JsonNode> route : released.path("answers").properties()) {
      URI uri = server.uri().resolve("api/v1/" + route.getKey());
      eventually(
          () ->
              assertHolds(
                  JSON.readTree(Resources.toString(uri.toURL(), UTF_8)),
                  route.getValue(),
                  route.getKey()));
    }
    for (JsonNode id : released.path("waitingMessages")) {
      eventually(() -> assertThat(pages).anyMatch(page -> page.contains(id.asText())));
    }
  }

  /** What the API shows only beside a proxy that answers, or mixed with the present run. */
  void assertLastGoodAndRunIn(StoreSettings settings) {
    try (Store store = Store.open(settings)) {
      LastGood good =
          store.past().lastGood("edge", ResourceKey.parse("route/routes")).orElseThrow();
      assertThat(good.version()).isEqualTo("1");
      assertThat(good.json()).contains("\"route\":{\"cluster\":\"app\"}");
      assertThat(store.past().gaps(at("16:34:00"), at("17:00:00")))
          .containsExactly(new Gap(at("16:34:38.791954"), at("17:00:00"), Gap.Reason.NOT_RUNNING));
    }
  }

  @Override
  public void close() {
    outside.stop(0);
  }

  /** Later versions may add fields. */
  private static void assertHolds(JsonNode actual, JsonNode expected, String place) {
    if (expected.isObject()) {
      expected.forEachEntry(
          (name, value) -> assertHolds(actual.path(name), value, place + " ." + name));
    } else if (expected.isArray()) {
      assertThat(actual).as(place).hasSameSizeAs(expected);
      for (int i = 0; i < expected.size(); i++) {
        assertHolds(actual.path(i), expected.get(i), place + "[" + i + "]");
      }
    } else {
      assertThat(actual.toString()).as(place).isEqualTo(expected.toString());
    }
  }

  private Instant at(String time) {
    return Instant.parse(day + "T" + time + "Z");
  }

  private String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(getClass(), "released/" + name), UTF_8)
        .replace(WRITTEN_ON, day);
  }
}
