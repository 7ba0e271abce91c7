package dev.afterack.samples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Asks one path at a steady rate. A late answer counts against the requests that it delays. */
final class GateLoad {
  private static final int PER_SECOND = 1_000;
  private static final int CONNECTIONS = 8;

  private GateLoad() {}

  /** In microseconds. */
  static LongStream latencies(URI server, String path, Duration duration) {
    long start = System.nanoTime() + Duration.ofMillis(100).toNanos();
    long gap = Duration.ofSeconds(1).toNanos() / PER_SECOND;
    int each = (int) (duration.toSeconds() * PER_SECOND / CONNECTIONS);
    ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
    try {
      return IntStream.range(0, CONNECTIONS)
          .mapToObj(
              i ->
                  CompletableFuture.supplyAsync(
                      () -> ask(server, path, start + i * gap, CONNECTIONS * gap, each), threads))
          .toList()
          .stream()
          .flatMapToLong(done -> Arrays.stream(done.join()));
    } finally {
      threads.shutdown();
    }
  }

  private static long[] ask(URI server, String path, long start, long gap, int count) {
    byte[] request =
        ("GET " + path + " HTTP/1.1\r\nHost: " + server.getAuthority() + "\r\n\r\n")
            .getBytes(UTF_8);
    long[] micros = new long[count];
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (int i = 0; i < count; i++) {
        long due = start + i * gap;
        LockSupport.parkNanos(due - System.nanoTime());
        socket.getOutputStream().write(request);
        skipAnswer(in);
        micros[i] = (System.nanoTime() - due) / 1_000;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return micros;
  }

  private static void skipAnswer(InputStream in) throws IOException {
    long length = 0;
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      if (line.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
        length = Long.parseLong(line.substring(line.indexOf(':') + 1).strip());
      }
    }
    in.skipNBytes(length);
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new IOException("the connection ended");
      }
      line.append((char) c);
    }
    return line.toString().strip();
  }
}
