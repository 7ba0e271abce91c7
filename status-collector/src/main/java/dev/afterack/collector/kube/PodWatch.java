package dev.afterack.collector.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists and watches one namespace, or all. An informer would hide the times when its list is out of
 * date, and gates must know of them. So each watch is short, and one that outlasts its time is
 * dead.
 */
final class PodWatch implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PodWatch.class);
  private static final int PAGE = 250;
  private static final int GONE = 410;

  /** The bookmark that keeps a quiet list from expiring is sent two seconds before the end. */
  private static final Duration SHORTEST_WATCH = Duration.ofSeconds(4);

  private static final Duration LONGEST_WATCH = Duration.ofSeconds(30);
  private static final Duration SLACK = Duration.ofSeconds(5);
  private static final long FIRST_PAUSE_MILLIS = 250;

  private final ApiServer api;
  private final PodQuery query;
  private final @Nullable String namespace;
  private final Duration watchTime;
  private final Consumer<PodList> listener;
  private final Thread thread = new Thread(this::run, "afterack-pods");
  private volatile boolean closed;

  // The rest belongs to the thread.
  private Map<String, Pod> byUid = new LinkedHashMap<>();
  private String version = "";
  private long pauseMillis = FIRST_PAUSE_MILLIS;

  PodWatch(
      ApiServer api,
      PodQuery query,
      @Nullable String namespace,
      Duration interval,
      Consumer<PodList> listener) {
    this.api = api;
    this.query = query;
    this.namespace = namespace;
    this.watchTime =
        Collections.min(List.of(LONGEST_WATCH, Collections.max(List.of(SHORTEST_WATCH, interval))));
    this.listener = listener;
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  private void run() {
    try {
      while (!closed) {
        follow();
        // Spread, so that replicas do not all list at once after an outage.
        Thread.sleep(ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis));
        pauseMillis = Math.min(2 * pauseMillis, watchTime.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns when the list has to be read again. */
  private void follow() throws InterruptedException {
    try {
      list();
      while (!closed) {
        long began = System.nanoTime();
        watch();
        pauseMillis = FIRST_PAUSE_MILLIS;
        // Something on the way may end every watch at once.
        TimeUnit.NANOSECONDS.sleep(began + TimeUnit.SECONDS.toNanos(1) - System.nanoTime());
      }
    } catch (KubeException e) {
      publish(false, e.status() == GONE ? null : e.getMessage());
      Thread.sleep(e.retryAfter().toMillis());
    } catch (RuntimeException e) {
      if (!closed) {
        log.error("Failed to read pods", e);
        publish(false, "Afterack failed to read the pods (" + e.getClass().getName() + ").");
      }
    }
  }

  private void list() throws InterruptedException {
    Map<String, Pod> listed = new LinkedHashMap<>();
    String next = "";
    do {
      JsonNode page = api.get(path("limit=" + PAGE + "&continue=" + encode(next)), right("list"));
      if (!page.path("kind").asText().equals("PodList")) {
        throw new KubeException(
            "The answer is no list of pods. Is the kubeconfig's server a Kubernetes API server?");
      }
      for (JsonNode item : page.path("items")) {
        Pod pod = PodReader.read(item, query);
        if (pod != null) {
          listed.put(pod.uid(), pod);
        }
      }
      version = page.at("/metadata/resourceVersion").asText();
      next = page.at("/metadata/continue").asText();
    } while (!next.isEmpty());
    byUid = listed;
  }

  private void watch() throws InterruptedException {
    String parameters =
        "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + watchTime.toSeconds()
            + "&resourceVersion="
            + encode(version);
    api.watch(
        path(parameters),
        right("watch"),
        watchTime.plus(SLACK),
        () -> publish(true, null),
        this::apply);
  }

  private void apply(JsonNode event) {
    String type = event.path("type").asText();
    JsonNode object = event.path("object");
    if (type.equals("ERROR")) {
      throw new KubeException(
          object.path("code").asInt(),
          "The Kubernetes API server ended the watch: "
              + KubeException.quote(object.path("message").asText())
              + ".");
    }
    version = object.at("/metadata/resourceVersion").asText(version);
    if (type.equals("BOOKMARK")) {
      return;
    }
    String uid = object.at("/metadata/uid").asText();
    Pod pod = type.equals("DELETED") ? null : PodReader.read(object, query);
    Pod before = pod == null ? byUid.remove(uid) : byUid.put(uid, pod);
    if (!Objects.equals(before, pod)) {
      publish(true, null);
    }
  }

  private void publish(boolean current, @Nullable String error) {
    if (!closed) {
      listener.accept(new PodList(namespace, List.copyOf(byUid.values()), current, error));
    }
  }

  private String path(String parameters) {
    String scope = namespace == null ? "" : "/namespaces/" + encode(namespace);
    return "/api/v1" + scope + "/pods?labelSelector=" + encode(query.selector()) + "&" + parameters;
  }

  private ApiServer.Right right(String verb) {
    return new ApiServer.Right(verb, "pods", namespace);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  /** Its request must have been given up before Vert.x stops, or Netty logs an error. */
  void awaitEnd() {
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(1));
  }
}
