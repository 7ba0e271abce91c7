package dev.afterack.samples;

import static dev.afterack.samples.scenario.AfterackApi.encode;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import dev.afterack.server.AfterackServer;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.SchemaRepository;
import io.vertx.openapi.contract.OpenAPIVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The OpenAPI document, against what Afterack says of real Envoys. */
class ApiContractTest {
  @TempDir Path data;

  @Test
  void itIsValidOpenApiAndTheCheckOfAnswersIsStrict() {
    Vertx vertx = Vertx.vertx();
    try (AfterackServer server = serveNothing()) {
      ApiContract api = new ApiContract(server.uri());
      JsonObject document = new JsonObject(api.document().toString());
      SchemaRepository official = OpenAPIVersion.V3_1.getRepository(vertx, "app://").await();
      OutputUnit result = OpenAPIVersion.V3_1.validateContract(vertx, official, document).await();
      assertThat(result.getValid()).as(result.toString()).isTrue();
      assertThat(api.document().findValuesAsText("operationId")).doesNotHaveDuplicates();
      assertThat(api.document().findValuesAsText("$ref"))
          .allMatch(ref -> api.document().at(ref.substring(1)).isObject());

      JsonNode schema =
          api.document()
              .at("/paths/~1api~1v1~1summary/get/responses/200/content/application~1json/schema");
      ObjectNode summary = (ObjectNode) api.get("/api/v1/summary", 200);
      summary.put("evidenceAt", "noon").remove("storeError");
      summary.withObject("/verdicts").put("surplus", 1);
      assertThat(api.violations(schema, summary).toString())
          .contains("evidenceAt", "storeError", "surplus");
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void everyOperationAnswersAsDocumented() throws IOException {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.STATE_OF_THE_WORLD)) {
      Certificate certificate = Certificate.authority("test CA").issue("shop.test");
      Backend app = bed.backend("app");
      Envoy good = bed.envoy("good");
      Envoy bad = bed.envoy("bad");
      String plugin = WasmPlugin.inline("stamp", WasmModule.stamping("v1")).httpFilter();
      // So many that its chain is folded.
      IntStream.range(0, 20).forEach(i -> bad.xds().put(staticCluster("c" + i, app.address())));
      for (Envoy envoy : List.of(good, bad)) {
        Story.serveShop(envoy, app);
        envoy
            .xds()
            .push(
                envoy.listener("web", "routes").withTls("cert").withFilter(plugin),
                secret("cert", certificate));
        envoy.start();
      }
      Path config =
          Files.writeString(
              data.resolve("afterack.yaml"),
              "{reload: {http: true}, alerts: {for: 0, groupWait: 0, receivers: {name: ops, webhook: {url: 'http://%s/'}}}}"
                  .formatted(bed.backend("hook").address()));
      List<Envoy> targets = List.of(good, bad, bed.envoy("never-started"));
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "--interval=3s",
                  "--listen=127.0.0.1:0",
                  "--config=" + config,
                  "--data=" + bed.directory().resolve("data"),
                  "--csds=" + bed.controlPlane().address()));
      targets.forEach(envoy -> arguments.add("--admin=" + envoy.admin().target()));
      AfterackServer afterack = bed.own(AfterackServer.start(arguments.toArray(String[]::new)));
      ApiContract api = new ApiContract(afterack.uri());
      api.get("/gates/traffic?proxy=good&wait=60s", 200);
      api.get("/gates/traffic?proxy=bad&wait=60s", 200);

      try (EventLines events = new EventLines(afterack.uri(), "1")) {
        bad.xds().push(routesTo("routes", "absent")).acked();
        Set<String> names = new HashSet<>();
        for (JsonNode data = MissingNode.getInstance();
            !data.path("code").asText().equals("reference-missing"); ) {
          EventLines.Event event = events.next();
          names.add(event.name());
          data = api.event(event.name(), event.data());
        }
        assertThat(names).containsExactlyInAnyOrder("ready", "gap", "message");
      }
      assertThat(api.get("/gates/traffic?proxy=bad", 503).path("status").asText())
          .as("asked on the event")
          .isEqualTo("fail");
      assertThat(api.get("/api/v1/proxies", 200).findValuesAsText("verdict"))
          .contains("ok", "failing", "unknown");
      readEverything(api);

      for (String gate :
          List.of(
              "traffic?",
              "readiness?",
              "effective?resource=route/routes&contains=app&",
              "certificate?secret=cert&serial=" + certificate.serial() + "&")) {
        api.get("/gates/" + gate + "proxy=good&wait=60s", 200);
        api.get("/gates/" + gate, 503);
        api.get("/gates/" + gate + "failStatus=412", 412);
        api.post("/gates/" + gate, "{\"metadata\": {\"proxy\": \"good\", \"wait\": \"60s\"}}", 200);
        api.post("/gates/" + gate, "{", 400);
      }
      silenceAnAlert(api);
      api.post("/-/reload", "", 200);
      Files.writeString(config, "alert: {}");
      api.post("/-/reload", "", 422);
      assertThat(api.get("/api/v1/summary", 200).at("/config/error").asText())
          .contains("did you mean alerts?");
      api.get("/api/v1/proxies/nobody", 404);
      api.get("/api/v1/resources/cluster/nothing", 404);
      api.get("/api/v1/events?after=x", 400);
      api.get("/api/v1/summary?" + "x".repeat(17_000), 414);
      assertThat(api.untried()).isEmpty();
      assertThat(api.unseen()).as("fields that no answer had").isEmpty();
    }
  }

  private static void silenceAnAlert(ApiContract api) {
    Await.until(
        "an alert that fires",
        () ->
            !api.get("/api/v1/alerts?state=firing&code=reference-missing", 200)
                .get("items")
                .isEmpty());
    String body =
        "{\"match\": {\"resource\": \"*\"}, \"duration\": \"1h\", \"reason\": \"a test\"}";
    api.post("/api/v1/silences", body, 415);
    api.postJson("/api/v1/silences", "{}", 400);
    String id = api.postJson("/api/v1/silences", body, 201).get("id").asText();
    Await.until(
        "a silenced alert",
        () ->
            api.get("/api/v1/alerts?state=silenced&code=reference-missing", 200)
                .toString()
                .contains(id));
    assertThat(api.get("/api/v1/silences", 200).at("/items/0/alerts").asInt()).isPositive();
    assertThat(api.get("/gates/traffic?proxy=bad", 503).path("status").asText())
        .as("a silence opens no gate")
        .isEqualTo("fail");
    api.delete("/api/v1/silences/" + id, 200);
    api.delete("/api/v1/silences/none", 404);
  }

  private static void readEverything(ApiContract api) {
    Stream.of(
            "summary",
            "problems",
            "sources",
            "history?limit=1000",
            "history?limit=1",
            "openapi.json")
        .forEach(route -> api.get("/api/v1/" + route, 200));
    Stream.of("/", "/metrics", "/-/healthy", "/-/ready").forEach(route -> api.get(route, 200));
    for (JsonNode proxy : api.get("/api/v1/proxies", 200).get("items")) {
      String route = "/api/v1/proxies/" + encode(proxy.get("id").asText());
      api.get(route, 200);
      for (JsonNode resource : api.get(route + "/resources", 200).get("items")) {
        String key = resource.get("type").asText() + "/" + encode(resource.get("name").asText());
        api.get(route + "/resources/" + key, 200);
        api.get("/api/v1/resources/" + key, 200);
      }
    }
    for (String operation : api.untried()) {
      if (operation.startsWith("get /api/")) {
        String route = operation.substring("get ".length());
        api.get(route.replace("{id}", "bad").replace("{type}/{name}", "route/routes"), 200);
      }
    }
  }

  private AfterackServer serveNothing() {
    try {
      Path targets = Files.writeString(data.resolve("targets.json"), "[]");
      return AfterackServer.start(
          "--targets", targets.toString(), "--data", data.toString(), "--listen", "127.0.0.1:0");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
