package dev.afterack.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Reads the event stream as a browser does, keeping the last id. */
final class EventLines implements AutoCloseable {
  record Event(String name, String data) {}

  private final HttpURLConnection connection;
  private final BufferedReader lines;
  private String lastId;

  EventLines(URI server, String lastId) throws IOException {
    this.lastId = lastId;
    connection = (HttpURLConnection) server.resolve("/api/v1/events").toURL().openConnection();
    connection.setRequestProperty("Last-Event-ID", lastId);
    connection.setReadTimeout(60_000);
    lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
  }

  String lastId() {
    return lastId;
  }

  Event next() throws IOException {
    Instant deadline = Instant.now().plusSeconds(60);
    Map<String, String> fields = new HashMap<>();
    for (String line = lines.readLine();
        line != null && Instant.now().isBefore(deadline);
        line = lines.readLine()) {
      if (!line.isEmpty()) {
        String[] field = line.split(": ", 2);
        fields.put(field[0], field[1]);
      } else {
        lastId = fields.getOrDefault("id", lastId);
        if (fields.containsKey("data")) {
          return new Event(fields.getOrDefault("event", "message"), fields.get("data"));
        }
      }
    }
    throw new AssertionError("no event after " + lastId);
  }

  @Override
  public void close() {
    connection.disconnect();
  }
}
