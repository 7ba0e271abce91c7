package dev.afterack.samples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Clients that scrape, browse, ask gates and add silences, and others that hang up midway. */
final class PassingClients implements AutoCloseable {
  private static final int STEPS_HELD = 3;
  private static final int STEPS_PER_BROWSE = 5;
  private static final int NEW_QUESTIONS = 3;

  /** A proxy or a resource may have left since it was listed, and a gate may be shut. */
  private static final Set<Integer> EXPECTED = Set.of(200, 404, 503);

  /** A request whose answer is read only when it is hung up on. It may not have begun by then. */
  private record Held(Socket socket, String request, String answerBegins) {}

  private final Served afterack;
  private final AfterackApi api;
  private final Supplier<String> release;
  private final Deque<List<Held>> held = new ArrayDeque<>();
  private final Set<String> proxiesSeen = ConcurrentHashMap.newKeySet();
  private final AtomicLong answered = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private int steps;

  PassingClients(Served afterack, Supplier<String> release) {
    this.afterack = afterack;
    this.api = new AfterackApi(afterack.uri());
    this.release = release;
  }

  /** Those that Afterack has shown under their node ids, and so has read. */
  long proxiesSeen() {
    return proxiesSeen.size();
  }

  long answered() {
    return answered.get();
  }

  long dropped() {
    return dropped.get();
  }

  void step() {
    steps++;
    List<String> ids =
        api.items("/api/v1/proxies").stream()
            .map(proxy -> proxy.path("id").asText())
            .filter(id -> !id.contains(":"))
            .toList();
    proxiesSeen.addAll(ids);
    String name = release.get();
    String proxy = ids.isEmpty() ? LargeProxy.NODE_ID : ids.get(steps % ids.size());
    for (int i = 0; i < NEW_QUESTIONS; i++) {
      get(
          "/gates/effective?proxy=%s&resource=cluster/%s&absent=%d-%d"
              .formatted(proxy, name, steps, i));
    }
    get("/gates/traffic?proxy=" + proxy);
    get("/gates/readiness?proxy=" + proxy);
    if (steps % STEPS_PER_BROWSE == 0) {
      browse(proxy, name);
    }
    try {
      held.add(hold(proxy));
      if (held.size() > STEPS_HELD) {
        for (Held one : held.remove()) {
          hangUp(one);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void browse(String proxy, String name) {
    List.of(
            "/metrics",
            "/gates/traffic",
            "/api/v1/summary",
            "/api/v1/problems",
            "/api/v1/alerts",
            "/api/v1/certificates",
            "/api/v1/timeline",
            "/api/v1/history?proxy=" + proxy,
            "/api/v1/proxies/" + proxy + "/chain",
            "/api/v1/rollouts/cluster/" + name,
            "/api/v1/diffs/route/" + name)
        .forEach(this::get);
  }

  private void get(String path) {
    int status = api.get(path).status();
    if (!EXPECTED.contains(status)) {
      throw new TestBedException("Afterack answered " + path + " with " + status);
    }
    answered.incrementAndGet();
  }

  /** A stream, and by turns a wait that runs out, a wait that would not, and a silence. */
  private List<Held> hold(String proxy) throws IOException {
    String never =
        "GET /gates/effective?proxy=%s&resource=cluster/never-%d&intended=true&wait="
            .formatted(proxy, steps);
    String silence =
        """
        {"match": {"resource": "cluster/never-%d"}, "duration": "5s", "reason": "soak"}"""
            .formatted(steps);
    return List.of(
        send("GET /api/v1/events" + (steps % 2 == 0 ? "" : "?proxy=" + proxy), "", 200),
        switch (steps % 3) {
          case 0 -> send(never + "1s", "", 503);
          case 1 -> send(never + "10m", "", 503);
          default -> send("POST /api/v1/silences", silence, 201);
        });
  }

  private Held send(String request, String body, int status) throws IOException {
    Socket socket = new Socket(afterack.uri().getHost(), afterack.uri().getPort());
    socket
        .getOutputStream()
        .write(
            "%s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(request, afterack.uri().getAuthority(), body.length(), body)
                .getBytes(UTF_8));
    return new Held(socket, request, "HTTP/1.1 " + status);
  }

  /** Places that were never freed would show here, as a 429. */
  private void hangUp(Held one) throws IOException {
    try (Socket socket = one.socket()) {
      InputStream in = socket.getInputStream();
      String answer = new String(in.readNBytes(in.available()), UTF_8);
      if (!answer.isEmpty() && !answer.startsWith(one.answerBegins())) {
        throw new TestBedException("Afterack answered " + one.request() + " with " + answer);
      }
      // Half end with a reset, as when a client is killed.
      socket.setSoLinger(steps % 4 < 2, 0);
      (answer.isEmpty() || one.request().contains("/events") ? dropped : answered)
          .incrementAndGet();
    }
  }

  @Override
  public void close() throws IOException {
    for (List<Held> some : held) {
      for (Held one : some) {
        one.socket().close();
      }
    }
  }
}
