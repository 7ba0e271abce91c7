package dev.afterack.samples.replicas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.history.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;

/** Real Envoys, a real PostgreSQL, and a receiver that keeps every page, repeated or not. */
final class Deployment implements AutoCloseable {
  final TestBed bed = new TestBed(Protocol.DELTA);
  final PostgresServer postgres = PostgresServer.shared();
  final String database = postgres.newDatabase();
  final List<Envoy> envoys = new ArrayList<>();
  final List<JsonNode> pages = new CopyOnWriteArrayList<>();
  private final HttpServer receiver;
  private final Path config;

  Deployment(int proxies) throws IOException {
    Address hook = bed.freeAddress();
    receiver = HttpServer.create(hook.socketAddress(), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            pages.add(new ObjectMapper().readTree(exchange.getRequestBody()));
            exchange.sendResponseHeaders(204, -1);
          }
        });
    receiver.start();
    Backend app = bed.backend("app");
    for (int i = 0; i < proxies; i++) {
      Envoy envoy = bed.envoy("edge-" + i);
      Story.serveShop(envoy, app);
      envoy.start();
      envoys.add(envoy);
    }
    // On a busy machine a proxy may be unknown for a moment, so that alone does not notify.
    config =
        bed.write(
            Path.of("afterack.yaml"),
            postgres.config(database)
                + """
                alerts:
                  for: 1s
                  groupWait: 1s
                  routes: {code: [proxies-unknown, control-plane-disconnected], receivers: []}
                  receivers: [{name: ops, webhook: {url: 'http://%s/'}}]
                """
                    .formatted(hook));
  }

  /** What follows {@code afterack serve}, the same for every replica. */
  List<String> arguments(String listen, String interval) {
    List<String> arguments =
        new ArrayList<>(
            List.of("--config=" + config, "--listen=" + listen, "--interval=" + interval));
    envoys.forEach(envoy -> arguments.add("--admin=" + envoy.admin().target()));
    return arguments;
  }

  void routeTo(String cluster) {
    envoys.stream()
        .map(envoy -> envoy.xds().push(Resources.routesTo("routes", cluster)))
        .toList()
        .forEach(push -> push.acked());
  }

  List<String> column(String query) {
    try (Handle sql = PostgresServer.open(database)) {
      return sql.select(query).mapTo(String.class).list();
    }
  }

  /** The proxies that a replica has metrics of. */
  static List<String> measuredBy(AfterackApi replica) {
    return Pattern.compile("(?m)^xds_proxy_verdict\\{proxy=\"(.*?)\".* 1(\\.0)?$")
        .matcher(replica.get("/metrics").body())
        .results()
        .map(line -> line.group(1))
        .toList();
  }

  void awaitVerdicts(AfterackApi replica, String verdict) {
    Await.value(
        () -> "all to be " + verdict + " in " + replica.get("/api/v1/proxies").body(),
        () ->
            Optional.of(replica.items("/api/v1/proxies?verdict=" + verdict))
                .filter(items -> items.size() == envoys.size()));
  }

  /** Until each proxy has its metrics on exactly one of them. */
  void awaitDivision(List<AfterackApi> replicas) {
    List<String> ids = IntStream.range(0, envoys.size()).mapToObj(i -> "edge-" + i).toList();
    Await.value(
        () -> "one owner each: " + replicas.stream().map(Deployment::measuredBy).toList(),
        () ->
            Optional.of(replicas.stream().map(Deployment::measuredBy).toList())
                .filter(
                    shares -> shares.stream().flatMap(List::stream).sorted().toList().equals(ids)));
  }

  @Override
  public void close() {
    bed.close();
    receiver.stop(0);
  }
}
