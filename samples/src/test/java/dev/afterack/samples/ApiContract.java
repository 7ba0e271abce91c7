package dev.afterack.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A client that holds each answer against the OpenAPI document of the server that gave it. An
 * undocumented route, status, media type or field fails, and so does an absent field.
 */
public final class ApiContract {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonSchemaFactory SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);
  private static final SchemaValidatorsConfig WITH_FORMATS =
      SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();

  /** The statuses that an operation's default response stands for. */
  private static final Set<Integer> OF_ANY_ROUTE = Set.of(403, 405, 413, 414, 431);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI server;
  private final JsonNode document;
  private final JsonNode closedSchemas;
  private final Set<String> answered = new HashSet<>();
  private final Set<JsonNode> fieldsSeen = Collections.newSetFromMap(new IdentityHashMap<>());

  public ApiContract(URI server) {
    this.server = server;
    document = parse(send(request("/api/v1/openapi.json")).body());
    closedSchemas = document.at("/components/schemas").deepCopy();
    closedSchemas.forEach(ApiContract::close);
  }

  public JsonNode document() {
    return document;
  }

  /** Returns the body, as a text node unless it is JSON. */
  public JsonNode get(String url, int status) {
    return exchange(request(url), status);
  }

  public JsonNode post(String url, String body, int status) {
    return exchange(request(url).POST(HttpRequest.BodyPublishers.ofString(body)), status);
  }

  public JsonNode postJson(String url, String body, int status) {
    return exchange(
        request(url)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body)),
        status);
  }

  public JsonNode delete(String url, int status) {
    return exchange(request(url).DELETE(), status);
  }

  /** Checks the data of a server-sent event; one without a name is a {@code message}. */
  public JsonNode event(String name, String data) {
    JsonNode events =
        document
            .get("paths")
            .get("/api/v1/events")
            .at("/get/responses/200/content/text~1event-stream/x-events");
    JsonNode json = parse(data);
    assertThat(violations(events.required(name), json)).as(data).isEmpty();
    answered.add("get /api/v1/events");
    noteFields(events.required(name), json);
    return json;
  }

  /** The operations that have not yet given this client an answer other than an error. */
  public List<String> untried() {
    List<String> operations = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
      Stream.of("get", "post", "delete")
          .filter(path.getValue()::has)
          .forEach(method -> operations.add(method + " " + path.getKey()));
    }
    operations.removeAll(answered);
    return operations;
  }

  /** The fields of answers that have not yet come, as in a list that was always empty. */
  public List<String> unseen() {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, JsonNode> schema : document.at("/components/schemas").properties()) {
      if (!schema.getKey().endsWith("Body")) {
        collectUnseen(schema.getKey(), schema.getValue(), names);
      }
    }
    return names;
  }

  List<String> violations(JsonNode schema, JsonNode value) {
    ObjectNode root = schema.deepCopy();
    root.putObject("$defs").setAll((ObjectNode) closedSchemas);
    JsonNode alone = parse(root.toString().replace("#/components/schemas/", "#/$defs/"));
    return SCHEMAS.getSchema(alone, WITH_FORMATS).validate(value).stream()
        .map(ValidationMessage::getMessage)
        .toList();
  }

  private JsonNode exchange(HttpRequest.Builder request, int status) {
    HttpResponse<String> answer = send(request);
    String place = answer + ": " + answer.body();
    assertThat(answer.statusCode()).as(place).isEqualTo(status);

    String path = templateOf(answer.uri().getRawPath());
    String method = answer.request().method().toLowerCase(Locale.ROOT);
    JsonNode response =
        document
            .get("paths")
            .get(path)
            .required(method)
            .get("responses")
            .required(OF_ANY_ROUTE.contains(status) ? "default" : "" + status);
    if (response.has("$ref")) {
      response = document.at(response.get("$ref").asText().substring(1));
    }
    String type = answer.headers().firstValue("Content-Type").orElseThrow().replaceAll(";.*", "");
    JsonNode body = type.endsWith("json") ? parse(answer.body()) : TextNode.valueOf(answer.body());
    JsonNode schema = response.get("content").required(type).get("schema");
    assertThat(violations(schema, body)).as(place).isEmpty();
    noteFields(schema, body);
    if (!type.equals("application/problem+json")) {
      answered.add(method + " " + path);
    }
    return body;
  }

  private void noteFields(JsonNode schema, JsonNode value) {
    if (schema.has("$ref")) {
      noteFields(document.at(schema.get("$ref").asText().substring(1)), value);
    }
    schema.path("oneOf").forEach(choice -> noteFields(choice, value));
    if (schema.has("items")) {
      value.forEach(item -> noteFields(schema.get("items"), item));
    }
    for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
      if (value.has(field.getKey())) {
        fieldsSeen.add(field.getValue());
        noteFields(field.getValue(), value.get(field.getKey()));
      }
    }
  }

  private void collectUnseen(String place, JsonNode schema, List<String> names) {
    for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
      String name = place + "." + field.getKey();
      if (!fieldsSeen.contains(field.getValue())) {
        names.add(name);
      }
      collectUnseen(name, field.getValue(), names);
      collectUnseen(name, field.getValue().path("items"), names);
    }
  }

  private String templateOf(String path) {
    return document
        .get("paths")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(template -> path.matches(template.replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst()
        .orElseThrow(() -> new AssertionError(path + " is not in the OpenAPI document"));
  }

  /** The served schemas stay open, so that clients survive new fields. */
  private static void close(JsonNode schema) {
    if (schema instanceof ObjectNode object) {
      if (object.has("properties")) {
        object.put("additionalProperties", false);
      }
      object.path("properties").forEach(ApiContract::close);
      close(object.path("items"));
    }
  }

  private HttpRequest.Builder request(String url) {
    return HttpRequest.newBuilder(server.resolve(url)).timeout(Duration.ofMinutes(2));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("no answer from " + server, e);
    }
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new AssertionError("not JSON: " + json, e);
    }
  }
}
