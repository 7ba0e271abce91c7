package dev.afterack.collector.admin;

import dev.afterack.collector.targets.AdminAddress;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An admin API on loopback with one listener and one route table, for injecting faults. */
final class FakeAdmin {
  final List<String> requests = new CopyOnWriteArrayList<>();
  final Map<String, Long> stats = new ConcurrentHashMap<>();
  final Set<Object> connections = ConcurrentHashMap.newKeySet();
  volatile int generation;
  volatile int routeVersion;
  volatile int minorVersion = 40;
  volatile boolean ignoresQueries;

  /** Sees each request first, and returns whether it dealt with it. */
  volatile Predicate<HttpServerRequest> interceptor = request -> false;

  private final HttpServer server;
  private final long startedNanos = System.nanoTime();

  FakeAdmin(Vertx vertx) {
    stats.put("server.state", 0L);
    updateRoutes();
    server = vertx.createHttpServer().requestHandler(this::handle).listen(0, "127.0.0.1").await();
  }

  AdminAddress address(String prefix) {
    return AdminAddress.parse("http://127.0.0.1:" + server.actualPort() + prefix);
  }

  synchronized void updateRoutes() {
    routeVersion = stats.merge("http.web.rds.routes.update_attempt", 1L, Long::sum).intValue();
  }

  synchronized void restart() {
    generation = generation + 1;
  }

  void stop() {
    server.close().await();
  }

  private void handle(HttpServerRequest request) {
    requests.add(request.uri());
    connections.add(request.connection());
    if (interceptor.test(request)) {
      return;
    }
    String page = request.path().substring(request.path().lastIndexOf('/'));
    request
        .response()
        .end(
            switch (page) {
              case "/config_dump" -> dump(ignoresQueries ? null : request.getParam("mask"));
              case "/ready" -> "LIVE\n";
              case "/stats" ->
                  new TreeMap<>(stats)
                      .entrySet().stream()
                          .map(stat -> stat.getKey() + ": " + stat.getValue() + "\n")
                          .collect(Collectors.joining());
              case "/server_info" ->
                  """
                  {"version": "abc/1.%d.0/Clean", "state": "LIVE", "uptime_current_epoch": "%ds",
                   "node": {"id": "edge"}, "command_line_options": {"concurrency": 2}}
                  """
                      .formatted(
                          minorVersion,
                          Duration.ofNanos(System.nanoTime() - startedNanos).toSeconds());
              case "/certs" -> "{\"certificates\": []}";
              default -> "{}";
            });
  }

  private String dump(String mask) {
    Map<String, String> sections =
        Map.of(
            "bootstrap",
            "{\"bootstrap\": {\"node\": {\"id\": \"edge\"}}, \"last_updated\": \"%s\"}"
                .formatted(Instant.ofEpochSecond(generation)),
            "dynamic_listeners",
            "{\"dynamic_listeners\": [{\"active_state\": {\"listener\": {\"name\": \"web%d\"}}}]}"
                .formatted(generation),
            "dynamic_route_configs",
            """
            {"dynamic_route_configs": [{"version_info": "%d", "route_config": {"name": "routes%d"}}]}
            """
                .formatted(routeVersion, generation));
    return sections.entrySet().stream()
        .filter(section -> mask == null || mask.contains(section.getKey()))
        .map(Map.Entry::getValue)
        .collect(Collectors.joining(",", "{\"configs\": [", "]}"));
  }
}
