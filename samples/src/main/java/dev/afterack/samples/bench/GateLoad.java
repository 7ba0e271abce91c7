package dev.afterack.samples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.samples.testbed.TestBedException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Asks two paths by turns, request by request, so that both meet the same pauses. Each is asked
 * 1,000 times a second, and a late answer counts against the requests that it delays.
 */
final class GateLoad {
  private static final long GAP_NANOS = Duration.ofMillis(1).toNanos();
  private static final int CONNECTIONS = 8;

  /**
   * Of one path.
   *
   * @param micros sorted
   * @param refused how many answers were 503, as a gate's are while it does not pass
   */
  record Latencies(List<Long> micros, long refused) {
    double millisAt(int percentile) {
      return (double) micros.get(micros.size() * percentile / 100) / 1e3;
    }
  }

  private record Answer(long micros, boolean refused) {}

  private GateLoad() {}

  /** In the order of the paths, each of which has its own connections. */
  static List<Latencies> of(URI server, List<String> paths, Duration duration) {
    long start = System.nanoTime() + Duration.ofMillis(100).toNanos();
    int each = (int) (duration.toNanos() / GAP_NANOS / CONNECTIONS);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<List<CompletableFuture<List<Answer>>>> asked = new ArrayList<>();
      for (String path : paths) {
        long first = start + asked.size() * GAP_NANOS / paths.size();
        asked.add(
            IntStream.range(0, CONNECTIONS)
                .mapToObj(
                    i ->
                        CompletableFuture.supplyAsync(
                            () -> ask(server, path, first + i * GAP_NANOS, each), threads))
                .toList());
      }
      // None is summed up while another is still being asked.
      asked.forEach(connections -> connections.forEach(CompletableFuture::join));
      return asked.stream().map(GateLoad::summed).toList();
    } finally {
      threads.shutdown();
    }
  }

  private static Latencies summed(List<CompletableFuture<List<Answer>>> connections) {
    List<Answer> answers = connections.stream().flatMap(done -> done.join().stream()).toList();
    return new Latencies(
        answers.stream().map(Answer::micros).sorted().toList(),
        answers.stream().filter(Answer::refused).count());
  }

  private static List<Answer> ask(URI server, String path, long start, int count) {
    byte[] request =
        ("GET " + path + " HTTP/1.1\r\nHost: " + server.getAuthority() + "\r\n\r\n")
            .getBytes(UTF_8);
    List<Answer> answers = new ArrayList<>(count);
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (int i = 0; i < count; i++) {
        long due = start + i * GAP_NANOS * CONNECTIONS;
        while (due - System.nanoTime() > 0) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
        socket.getOutputStream().write(request);
        String status = line(in);
        skipRest(in);
        boolean refused = status.contains(" 503 ");
        answers.add(new Answer((System.nanoTime() - due) / 1_000, refused));
        if (!refused && !status.contains(" 200 ")) {
          throw new TestBedException("Afterack answered " + path + " with " + status);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return answers;
  }

  private static void skipRest(InputStream in) throws IOException {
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
