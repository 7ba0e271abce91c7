package dev.afterack.samples;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.collector.admin.AdminCollector;
import dev.afterack.collector.admin.AdminWatch;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Feed;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** Updates a real Envoy between two requests of a poll. The evidence must be of one moment. */
class PollRaceTest {
  /** Enough for the gauges and the counters to be read apart. */
  private static final int CLUSTERS = 250;

  private final Map<String, Runnable> beforeRequest = new ConcurrentHashMap<>();
  private final BlockingQueue<Feed<AdminEvidence>> feeds = new LinkedBlockingQueue<>();
  private Envoy envoy;
  private AdminWatch watch;

  @Test
  void anUpdateInMidPollIsSeenWholeOrNotYet() throws IOException {
    RealParts.needEnvoy();
    Vertx vertx = Vertx.vertx();
    HttpServer front =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    front.createContext("/", this::forward);
    front.start();
    try (TestBed bed = new TestBed(Protocol.DELTA);
        AdminCollector collector =
            new AdminCollector(vertx, new Contents(), Duration.ofDays(10_000), "")) {
      envoy = bed.envoy("edge");
      Address original = bed.freeAddress();
      for (int i = 0; i < CLUSTERS; i++) {
        envoy.xds().put(cluster("c" + i), endpoints("c" + i, original));
      }
      envoy.xds().push();
      envoy.start();
      watch =
          collector.watch(
              AdminAddress.parse("127.0.0.1:" + front.getAddress().getPort()), feeds::add);
      take();
      poll();

      anotherClustersVersionWaitsForItsEndpoints(bed.freeAddress());
      theSameClusterIsReadAgain(bed.freeAddress(), bed.freeAddress());
      theGaugesAreAsNewAsTheCounters(bed.freeAddress(), bed.freeAddress());
      aRemovedClusterDoesNotJustLackEndpoints(bed.freeAddress());
    } finally {
      front.stop(0);
      vertx.close().await();
    }
  }

  private void anotherClustersVersionWaitsForItsEndpoints(Address address) {
    move("c1", "first", address);
    beforeRequest.put("TextReadouts", () -> move("c2", "second", address));

    AdminEvidence evidence = poll();

    assertHolds(evidence, "c1", "first", address);
    assertThat(versionOf(evidence, "c2").equals("second"))
        .isEqualTo(holds(evidence, "c2", address));
    assertHolds(poll(), "c2", "second", address);
  }

  private void theSameClusterIsReadAgain(Address first, Address second) {
    move("c3", "third", first);
    beforeRequest.put("TextReadouts", () -> move("c3", "fourth", second));

    assertHolds(poll(), "c3", "fourth", second);
  }

  private void theGaugesAreAsNewAsTheCounters(Address earlier, Address address) {
    move("c4", "fifth", earlier);
    poll();
    beforeRequest.put("type=Counters", () -> move("c4", "sixth", address));

    AdminEvidence evidence = poll();

    assertHolds(evidence, "c4", "sixth", address);
    String time = "cluster.c4.update_time";
    assertThat(envoy.admin().get("/stats?filter=" + time).body())
        .contains(time + ": " + evidence.stats().value(time));
  }

  private void aRemovedClusterDoesNotJustLackEndpoints(Address address) {
    move("c5", "seventh", address);
    beforeRequest.put(
        "include_eds", () -> envoy.xds().remove(ResourceType.CLUSTER, "c5").push().acked());

    assertThat(poll().dumps().get(CLUSTER))
        .extracting(Dumped::name)
        .contains("c4")
        .doesNotContain("c5");
  }

  private void move(String cluster, String version, Address address) {
    envoy.xds().pushAs(version, endpoints(cluster, address)).acked();
  }

  private static void assertHolds(
      AdminEvidence evidence, String cluster, String version, Address address) {
    assertThat(versionOf(evidence, cluster)).isEqualTo(version);
    assertThat(holds(evidence, cluster, address)).as("the endpoints of " + version).isTrue();
    assertThat(evidence.unsettled()).isEmpty();
  }

  private static String versionOf(AdminEvidence evidence, String cluster) {
    return evidence.stats().text("cluster." + cluster + ".version_text");
  }

  private static boolean holds(AdminEvidence evidence, String cluster, Address address) {
    return evidence.dumps().get(ENDPOINTS).stream()
        .anyMatch(
            set ->
                set.name().equals(cluster)
                    && set.content().toString().contains(":" + address.port()));
  }

  private void forward(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().toString();
    beforeRequest.keySet().stream()
        .filter(path::contains)
        .forEach(part -> beforeRequest.remove(part).run());
    Reply reply = envoy.admin().get(path);
    try (exchange) {
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().getBytes(StandardCharsets.UTF_8));
    }
  }

  private AdminEvidence poll() {
    watch.pollSoon();
    AdminEvidence evidence = take();
    assertThat(beforeRequest).as("updates that no request set off").isEmpty();
    return evidence;
  }

  private AdminEvidence take() {
    Feed<AdminEvidence> feed = Await.value(() -> "a poll", () -> Optional.ofNullable(feeds.poll()));
    assertThat(feed.failure()).isNull();
    return feed.latest();
  }
}
