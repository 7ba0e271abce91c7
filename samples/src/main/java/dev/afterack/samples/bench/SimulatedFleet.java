package dev.afterack.samples.bench;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.afterack.samples.testbed.Admin;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Many proxies, played from one real Envoy. Each request is put to it once after each change, and
 * its answer is then told by every proxy with that one's node id, clock and amount of traffic. So
 * the fleet answers whatever is asked, as Envoy would.
 */
public final class SimulatedFleet implements AutoCloseable {
  private static final Pattern PATH = Pattern.compile("/proxy-(\\d+)(?=/)");

  private static final Pattern NAMES = Pattern.compile("(?<=filter|name_regex)=[^&]*");

  private final Vertx vertx = Vertx.vertx();
  private final int size;
  private final int stuckPercent;
  private final int port;
  private final Admin real;
  private final long startNanos = System.nanoTime();
  private final long[] lastPollNanos;
  private final long[] longestGapNanos;
  private final Map<String, LongAdder> bytes = new ConcurrentHashMap<>();
  private volatile LoadingCache<String, Recording> recordings;

  /** Of every hundred, {@code stuckPercent} proxies hang or trickle, by turns. */
  public SimulatedFleet(Admin real, int size, int stuckPercent) {
    this.real = real;
    this.size = size;
    this.stuckPercent = stuckPercent;
    lastPollNanos = new long[size];
    longestGapNanos = new long[size];
    recordings = record(real);
    HttpServerOptions options =
        new HttpServerOptions().setMaxInitialLineLength(60_000).setAcceptBacklog(4096);
    port =
        vertx
            .createHttpServer(options)
            .requestHandler(this::answer)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  private static LoadingCache<String, Recording> record(Admin real) {
    return CacheBuilder.newBuilder().build(CacheLoader.from(path -> new Recording(real.get(path))));
  }

  /** Call it once the real Envoy has taken a change. */
  public void recordAnew() {
    recordings = record(real);
  }

  public int size() {
    return size;
  }

  public String url(int proxy) {
    return "http://127.0.0.1:" + port + "/proxy-" + proxy;
  }

  public int answering() {
    return (int) IntStream.range(0, size).filter(proxy -> !isStuck(proxy)).count();
  }

  boolean isStuck(int proxy) {
    return proxy % 100 < stuckPercent;
  }

  /** By kind of request, since the last call. */
  Map<String, Long> takeBytesSent() {
    Map<String, Long> sent = new TreeMap<>();
    bytes.forEach((kind, sum) -> sent.put(kind, sum.sumThenReset()));
    return sent;
  }

  /** How many proxies went unpolled for longer than this, since the last call. */
  synchronized long leftAloneOver(Duration limit) {
    long now = System.nanoTime();
    long count =
        IntStream.range(0, size)
            .filter(
                proxy ->
                    !isStuck(proxy)
                        && Math.max(longestGapNanos[proxy], now - lastPollNanos[proxy])
                            > limit.toNanos())
            .count();
    Arrays.fill(longestGapNanos, 0);
    return count;
  }

  private synchronized void notePoll(int proxy) {
    long now = System.nanoTime();
    longestGapNanos[proxy] = Math.max(longestGapNanos[proxy], now - lastPollNanos[proxy]);
    lastPollNanos[proxy] = now;
  }

  private void answer(HttpServerRequest request) {
    Matcher path = PATH.matcher(request.uri());
    if (!path.lookingAt()) {
      request.response().setStatusCode(404).end();
      return;
    }
    int proxy = Integer.parseInt(path.group(1));
    String page = request.uri().substring(path.end());
    if (isStuck(proxy)) {
      if (proxy % 2 == 0) {
        trickle(request.response());
      }
      return;
    }
    if (page.equals("/ready")) {
      notePoll(proxy);
    }
    LoadingCache<String, Recording> current = recordings;
    Recording known = current.getIfPresent(page);
    if (known != null) {
      tell(known, page, proxy, request.response());
    } else {
      vertx
          .executeBlocking(() -> current.get(page), false)
          .onSuccess(recording -> tell(recording, page, proxy, request.response()))
          .onFailure(cause -> request.response().setStatusCode(502).end());
    }
  }

  private void tell(Recording recording, String page, int proxy, HttpServerResponse response) {
    long seconds = Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
    Buffer body =
        recording.toldBy(
            new Recording.Teller("proxy-" + proxy, -proxy, 1 + seconds * (1 + proxy % 7)));
    bytes
        .computeIfAbsent(NAMES.matcher(page).replaceAll(""), kind -> new LongAdder())
        .add(body.length());
    response.setStatusCode(recording.status()).setChunked(true).end(body);
  }

  private void trickle(HttpServerResponse response) {
    response.setChunked(true);
    long timer = vertx.setPeriodic(1_000, id -> response.write(" "));
    response.closeHandler(closed -> vertx.cancelTimer(timer));
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
