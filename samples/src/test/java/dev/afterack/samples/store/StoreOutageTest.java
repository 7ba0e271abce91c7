package dev.afterack.samples.store;

import static dev.afterack.samples.testbed.Resources.routesTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.history.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A real {@code afterack serve} process, whose store fails while a real Envoy breaks. */
@Execution(ExecutionMode.CONCURRENT)
class StoreOutageTest {
  private static final String GAPS = "/api/v1/history?kind=gap";

  private final TestBed bed = new TestBed(Protocol.DELTA);
  private final Envoy envoy = bed.envoy("edge");
  private final Address listen = bed.freeAddress();
  private final AfterackApi api = new AfterackApi(URI.create("http://" + listen));
  private final AtomicInteger pages = new AtomicInteger();
  private ChildProcess afterack;

  @AfterEach
  void closeBed() {
    bed.close();
  }

  @Test
  void onAFullDisk() throws Exception {
    RealParts.program("prlimit");
    start("");

    // H2's two headers take up this much, so that no data can be written.
    limitFileSize("8192");
    goesOnWithoutItsStore();
    assertThat(addSilence()).isEqualTo(503);
    limitFileSize("unlimited");
    catchesUp();

    limitFileSize("8192");
    recoversUnrecorded();
    stop();
    start();
    awaitText(GAPS, "\"total\":1");
    stop();
    start();
    awaitText("/gates/traffic", "\"pass\":true");
    assertThat(api.items(GAPS)).as("after a stop that lost nothing").hasSize(1);
  }

  @Test
  void onAPostgresThatHangsAndThenIsDown() throws Exception {
    PostgresServer postgres = PostgresServer.shared();
    String database = postgres.newDatabase();
    URI direct = URI.create(database.substring("jdbc:".length()));
    Relay network =
        bed.own(new Relay(bed.freeAddress(), new Address(direct.getHost(), direct.getPort())));
    start(postgres.config("jdbc:postgresql://" + network.address() + direct.getPath()));

    network.freeze();
    goesOnWithoutItsStore();
    network.reset();
    catchesUp();

    postgres.shut(database);
    recoversUnrecorded();
    stop();
    postgres.reopen(database);
    start();
    awaitText(GAPS, "\"total\":1");
  }

  private void goesOnWithoutItsStore() {
    envoy.xds().push(routesTo("routes", "absent")).acked();
    awaitText("/gates/traffic", "\"status\":\"fail\"");
    awaitText("/api/v1/summary", "\"storeError\":\"");
    awaitText("/metrics", "\nafterack_store_healthy 0");
    Await.until("a page", () -> pages.get() > 0);
    assertThat(api.get("/-/ready").status()).isEqualTo(200);
  }

  private void catchesUp() throws Exception {
    awaitText("/api/v1/history?code=reference-missing", "\"total\":1");
    awaitText("/metrics", "\nafterack_store_healthy 1");
    assertThat(api.get("/metrics").body()).contains("\nafterack_store_dropped_transitions_total 0");
    assertThat(api.items(GAPS)).isEmpty();
    Await.until("a silence to be taken", () -> addSilence() == 201);
  }

  private void recoversUnrecorded() {
    envoy.xds().push(routesTo("routes", "app")).acked();
    awaitText("/gates/traffic", "\"pass\":true");
  }

  private void start(String store) throws IOException {
    RealParts.needEnvoy();
    Story.serveShop(envoy, bed.backend("app"));
    envoy.start();
    Address hook = bed.freeAddress();
    HttpServer receiver = HttpServer.create(hook.socketAddress(), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            pages.incrementAndGet();
            exchange.sendResponseHeaders(204, -1);
          }
        });
    receiver.start();
    bed.<AutoCloseable>own(() -> receiver.stop(0));
    bed.write(
        Path.of("afterack.yaml"),
        store
            + """
            alerts:
              for: 1s
              groupWait: 1s
              routes: {code: proxies-unknown, receivers: []}
              receivers: [{name: ops, webhook: {url: 'http://%s/'}}]
            """
                .formatted(hook));
    start();
    awaitText("/api/v1/history?kind=verdict", "\"to\":\"ok\"");
  }

  private void start() {
    Path directory = bed.directory();
    afterack =
        bed.own(
            JavaProcess.start(
                directory.resolve("serve.log"),
                List.of(
                    "dev.afterack.server.Main",
                    "serve",
                    "--config=" + directory.resolve("afterack.yaml"),
                    "--admin=" + envoy.admin().target(),
                    "--listen=" + listen,
                    "--data=" + directory.resolve("data"),
                    "--interval=1s",
                    "--grace=1s")));
  }

  private void stop() {
    ProcessHandle.of(afterack.pid()).orElseThrow().destroy();
    Await.until("Afterack to stop", () -> !afterack.isAlive());
  }

  private void limitFileSize(String bytes) throws IOException, InterruptedException {
    Process prlimit =
        new ProcessBuilder("prlimit", "--pid=" + afterack.pid(), "--fsize=" + bytes + ":").start();
    assertThat(prlimit.waitFor()).isZero();
  }

  private int addSilence() {
    String silence =
        "{\"match\": {\"resource\": \"cluster/old\"}, \"duration\": \"1h\", \"reason\": \"moving\"}";
    return HttpClient.newHttpClient()
        .sendAsync(
            HttpRequest.newBuilder(URI.create("http://" + listen + "/api/v1/silences"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(silence))
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .join()
        .statusCode();
  }

  private void awaitText(String path, String text) {
    Await.value(
        () -> text + " in " + api.get(path).body() + "\n" + afterack.logTail(),
        () -> Optional.of(api.get(path).body()).filter(body -> body.contains(text)));
  }
}
