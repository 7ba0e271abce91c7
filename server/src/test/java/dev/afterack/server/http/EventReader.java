package dev.afterack.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;

/** Reads server-sent events from a socket, block by block. */
final class EventReader implements AutoCloseable {
  /** A field that the block lacks is null. */
  record Block(String event, Long id, String data, boolean comment) {}

  final String headers;
  private final Socket socket;
  private final BufferedReader lines;

  EventReader(FakeService service, String query, String... requestHeaders) throws IOException {
    socket = service.send("GET", "/api/v1/events" + query, requestHeaders);
    InputStream in = new BufferedInputStream(socket.getInputStream());
    StringBuilder head = new StringBuilder();
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      head.append(line).append('\n');
    }
    headers = head.toString();
    lines = new BufferedReader(new InputStreamReader(new Dechunked(in), UTF_8));
  }

  /** Null at the end of the stream. */
  Block block() throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.isEmpty()) {
        Long id = fields.containsKey("id") ? Long.valueOf(fields.get("id")) : null;
        return new Block(fields.get("event"), id, fields.get("data"), fields.containsKey(""));
      }
      String[] field = line.split(": ", 2);
      assertThat(fields.put(field[0], field[1])).as("a second " + field[0]).isNull();
    }
    return null;
  }

  /** The next block that is no heartbeat. */
  Block next() throws IOException {
    Block block = block();
    while (block != null && block.comment()) {
      block = block();
    }
    return block;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new EOFException("cut off in a line");
      }
      line.append((char) c);
    }
    return line.toString().strip();
  }

  private static final class Dechunked extends InputStream {
    private final InputStream in;
    private InputStream chunk = InputStream.nullInputStream();

    Dechunked(InputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      return filled().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return filled().read(into, offset, length);
    }

    private InputStream filled() throws IOException {
      if (chunk.available() == 0) {
        chunk = new ByteArrayInputStream(in.readNBytes(Integer.parseInt(line(in), 16)));
        line(in);
      }
      return chunk;
    }
  }
}
