package dev.afterack.samples;

import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.afterack.model.Durations;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Sends what Argo Rollouts and Flagger make of the files in {@code rollouts/}, about real Envoy.
 */
class RolloutToolsTest {
  private static final String SAMPLE_SERVER = "http://afterack.afterack.svc:9480";
  private static final String TOKEN = "for-argo";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The one form of expression that the sample uses. */
  private static final Pattern CONDITION = Pattern.compile("result\\.(\\w+) == \"(\\w+)\"");

  private final HttpClient http = HttpClient.newHttpClient();
  private final JsonNode template = read("argo-analysis-template.yaml").get("spec");
  private final JsonNode canary = read("flagger-canary.yaml");
  private final JsonNode hooks = canary.at("/spec/analysis/webhooks");

  @Test
  void theSamplesTellNotYetFromPassAndFail() {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("shop-canary");
      Backend app = bed.backend("app");
      envoy.xds().withhold(LISTENER);
      Story.serveShop(envoy, app);
      envoy.launch();
      String guarded = serve(bed, envoy, "guarded", "{token: " + TOKEN + "}");
      String open = serve(bed, envoy, "open", "none");
      awaitOutcomes(guarded, open, "Inconclusive", "412 pending");

      envoy.xds().release(LISTENER);
      awaitOutcomes(guarded, open, "Successful", "200 pass");
      assertThat(envoy.client("web").get("/").isFrom(app)).isTrue();
      assertThat(flagger(hooks.get(0), guarded).join())
          .as("Flagger has no token")
          .isEqualTo("401 401");

      envoy.xds().push(routesTo("routes", "ap")).acked();
      awaitOutcomes(guarded, open, "Failed", "412 fail");
      assertThat(envoy.client("web").get("/").status()).isEqualTo(503);
    }
  }

  @Test
  void theirLimitsFitTogether() {
    JsonNode metric = template.at("/metrics/0");
    // Argo calls a run successful that reaches its count within both limits.
    assertThat(metric.get("inconclusiveLimit").asInt() + metric.get("failureLimit").asInt())
        .isLessThan(metric.get("count").asInt());
    JsonNode web = metric.at("/provider/web");
    assertThat(Durations.parse(web.at("/jsonBody/metadata/wait").asText()))
        .isLessThan(Duration.ofSeconds(web.get("timeoutSeconds").asInt()));
    assertThat(hooks).isNotEmpty();
    for (JsonNode hook : hooks) {
      assertThat(Durations.parse(hook.at("/metadata/wait").asText()))
          .isLessThan(Durations.parse(hook.get("timeout").asText()));
      assertThat(hook.get("metadata"))
          .as("Flagger's schema takes strings only")
          .allMatch(JsonNode::isTextual);
    }
  }

  private void awaitOutcomes(String guarded, String open, String ofArgo, String ofFlagger) {
    List<String> wanted = new ArrayList<>(List.of(ofArgo));
    wanted.addAll(Collections.nCopies(hooks.size(), ofFlagger));
    List<String> got = new ArrayList<>();
    Await.value(
        () -> wanted + ", but got " + got,
        () -> {
          List<CompletableFuture<String>> calls = new ArrayList<>(List.of(argo(guarded)));
          hooks.forEach(hook -> calls.add(flagger(hook, open)));
          got.clear();
          calls.forEach(call -> got.add(call.join()));
          return Optional.of(got).filter(wanted::equals);
        });
  }

  /** One measurement of the web metric, and its phase. */
  private CompletableFuture<String> argo(String server) {
    Map<String, String> given = Map.of("server", server, "token", TOKEN, "selector", "app=shop");
    String resolved = template.at("/metrics/0").toString();
    for (JsonNode argument : template.get("args")) {
      String name = argument.get("name").asText();
      resolved = resolved.replace("{{args." + name + "}}", given.get(name));
    }
    JsonNode metric = parse(resolved);
    JsonNode web = metric.at("/provider/web");
    HttpRequest.Builder request =
        request(web.get("method").asText(), web.get("url").asText(), web.get("jsonBody"));
    web.get("headers")
        .forEach(
            header -> request.header(header.get("key").asText(), header.get("value").asText()));
    return send(request)
        .thenApply(
            response -> {
              if (response.statusCode() / 100 != 2) {
                return "Error " + response.body();
              }
              JsonNode result = parse(response.body());
              if (holds(metric.get("failureCondition"), result)) {
                return "Failed";
              }
              return holds(metric.get("successCondition"), result) ? "Successful" : "Inconclusive";
            });
  }

  private static boolean holds(JsonNode condition, JsonNode result) {
    Matcher parts = CONDITION.matcher(condition.asText());
    assertThat(parts.matches()).as("the form of " + condition).isTrue();
    return result.get(parts.group(1)).asText().equals(parts.group(2));
  }

  /** One call of a hook: the status code that Flagger goes by, and the status in the body. */
  private CompletableFuture<String> flagger(JsonNode hook, String server) {
    JsonNode payload =
        JSON.createObjectNode()
            .put("name", canary.at("/metadata/name").asText())
            .put("namespace", canary.at("/metadata/namespace").asText())
            .put("phase", "Progressing")
            .put("checksum", "85d557f47b")
            .set("metadata", hook.get("metadata"));
    assertThat(hook.get("url").asText()).startsWith(SAMPLE_SERVER + "/");
    return send(request("POST", hook.get("url").asText().replace(SAMPLE_SERVER, server), payload))
        .thenApply(
            response ->
                response.statusCode() + " " + parse(response.body()).get("status").asText());
  }

  private static HttpRequest.Builder request(String method, String url, JsonNode body) {
    return HttpRequest.newBuilder(URI.create(url))
        .header("Content-Type", "application/json")
        .method(method, HttpRequest.BodyPublishers.ofString(body.toString()));
  }

  private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return http.sendAsync(
        request.timeout(Await.LIMIT).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String serve(TestBed bed, Envoy envoy, String name, String auth) {
    String config =
        """
        admin: [{address: '%s', labels: {app: shop}}]
        listen: 127.0.0.1:0
        interval: 2s
        grace: 10m
        store: {url: 'jdbc:h2:mem:rollouts-%s'}
        auth: %s
        """
            .formatted(envoy.admin().target(), name, auth);
    Path file = bed.write(bed.directory().resolve(name + ".yaml"), config);
    return "http://"
        + bed.own(AfterackServer.start("--config", file.toString())).uri().getAuthority();
  }

  private static JsonNode read(String sample) {
    try {
      return new YAMLMapper()
          .readTree(
              Path.of(System.getProperty("afterack.root"), "samples", "rollouts", sample).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
