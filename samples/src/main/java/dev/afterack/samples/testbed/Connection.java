package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Exactly one HTTP/1.1 connection. Unlike a pooling client it never retries or reconnects, so a
 * scenario knows which connection an answer came on.
 */
public final class Connection implements AutoCloseable {
  private final Closeable socket;
  private final InputStream in;
  private final OutputStream out;
  private final String host;
  private final String serial;

  Connection(Closeable socket, InputStream in, OutputStream out, String host, String serial) {
    this.socket = socket;
    this.in = new BufferedInputStream(in);
    this.out = out;
    this.host = host;
    this.serial = serial;
  }

  /** Sends a GET. Each header is written {@code "name: value"}. */
  public Reply get(String path, String... headers) {
    return send("GET", path, headers);
  }

  Reply send(String method, String path, String... headers) {
    Map<String, String> fields = new TreeMap<>(Map.of("host", host));
    for (String header : headers) {
      putField(fields, header);
    }
    var request = new StringBuilder(method + " " + path + " HTTP/1.1\r\n");
    fields.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
    try {
      out.write((request + "\r\n").getBytes(UTF_8));
      out.flush();
      return readReply();
    } catch (IOException e) {
      return Reply.none(e);
    }
  }

  private Reply readReply() throws IOException {
    String statusLine = readLine();
    if (!statusLine.matches("HTTP/1\\.. \\d{3}.*")) {
      throw new IOException("the answer is not HTTP");
    }
    Map<String, String> headers = new HashMap<>();
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      putField(headers, line);
    }
    byte[] body =
        headers.containsKey("transfer-encoding")
            ? readChunks()
            : in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
    int status = Integer.parseInt(statusLine.substring(9, 12));
    return new Reply(status, Map.copyOf(headers), new String(body, UTF_8), serial);
  }

  private byte[] readChunks() throws IOException {
    var body = new ByteArrayOutputStream();
    int size;
    do {
      size = Integer.parseInt(readLine(), 16);
      body.write(in.readNBytes(size));
      readLine();
    } while (size > 0);
    return body.toByteArray();
  }

  private String readLine() throws IOException {
    var line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new EOFException("the connection was closed");
      }
      line.append((char) c);
    }
    return line.toString().strip();
  }

  private static void putField(Map<String, String> fields, String line) {
    int colon = line.indexOf(':');
    fields.put(
        line.substring(0, colon).toLowerCase(Locale.ROOT), line.substring(colon + 1).strip());
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
