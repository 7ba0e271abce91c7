package dev.afterack.samples.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.ApiContract;
import dev.afterack.samples.Docs;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The API's names, from the OpenAPI document that a server gives. {@code OpenApiTest} holds that
 * against the router, and {@code ApiContractTest} against real answers.
 */
class ApiPromiseTest {
  private record Operation(String method, String path, JsonNode spec, List<JsonNode> parameters) {
    List<String> query() {
      return parameters.stream()
          .filter(parameter -> parameter.get("in").asText().equals("query"))
          .map(parameter -> parameter.get("name").asText())
          .toList();
    }

    boolean isAt(String asked) {
      return asked.matches(path.replace("{name}", ".+").replaceAll("\\{\\w+}", "[^/]+"));
    }

    @Override
    public String toString() {
      return method.toUpperCase(Locale.ROOT) + " " + path;
    }
  }

  private static JsonNode document;
  private static final List<Operation> OPERATIONS = new ArrayList<>();

  private final Docs page = Docs.page("api.md");

  @BeforeAll
  static void askAServer(@TempDir Path data) {
    try (var server = AfterackServer.start("--data=" + data, "--listen=127.0.0.1:0")) {
      document = new ApiContract(server.uri()).document();
    }
    for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        if (method.getValue().has("responses")) {
          List<JsonNode> parameters =
              Stream.of(path.getValue(), method.getValue())
                  .flatMap(owner -> owner.path("parameters").valueStream())
                  .map(ApiPromiseTest::resolved)
                  .toList();
          OPERATIONS.add(
              new Operation(method.getKey(), path.getKey(), method.getValue(), parameters));
        }
      }
    }
  }

  @Test
  void routesAndParametersAreKept() throws IOException {
    List<String> names = new ArrayList<>();
    for (Operation operation : OPERATIONS) {
      names.add(operation + " is " + operation.spec().get("operationId").asText());
      for (JsonNode parameter : operation.parameters()) {
        String place = operation + " " + parameter.get("name").asText();
        names.addAll(Names.inSchema(place, parameter.get("schema")));
        if (parameter.at("/schema/default").isValueNode()) {
          names.add(place + " defaults to " + parameter.at("/schema/default").asText());
        }
      }
    }
    Released.ROUTES.assertKeptBy(names);
  }

  @Test
  void fieldsAndWordsAreKept() throws IOException {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, JsonNode> schema : document.at("/components/schemas").properties()) {
      names.addAll(Names.inSchema(schema.getKey(), schema.getValue()));
    }
    for (Operation operation : OPERATIONS) {
      names.addAll(bodies(operation + " takes", operation.spec().path("requestBody")));
      for (Map.Entry<String, JsonNode> answer : operation.spec().get("responses").properties()) {
        names.addAll(bodies(operation + " " + answer.getKey(), resolved(answer.getValue())));
      }
    }
    Released.API_FIELDS.assertKeptBy(names);
  }

  @Test
  void findingCodesAreKept() throws IOException {
    JsonNode codes = document.at("/components/schemas/FindingCode/enum");
    Released.FINDING_CODES.assertKeptBy(codes.valueStream().map(JsonNode::asText).toList());
  }

  @Test
  void thePageListsEachRouteWithItsParameters() {
    Map<String, Set<String>> listed = new TreeMap<>();
    for (Docs.Table table : page.tables()) {
      for (Map<String, String> row : table.rows()) {
        for (String route : Docs.spans(row.getOrDefault("Route", ""))) {
          listed.put(
              route.startsWith("/") ? "GET " + route : route,
              new TreeSet<>(Docs.spans(row.get("Parameters"))));
        }
      }
    }
    Map<String, Set<String>> served = new TreeMap<>();
    for (Operation operation : OPERATIONS) {
      Set<String> parameters = new TreeSet<>(operation.query());
      if (parameters.remove("cursor")) {
        assertThat(parameters.remove("limit")).as("%s pages like the others", operation).isTrue();
      }
      if (operation.path().startsWith("/gates/")) {
        served.put("GET " + operation.path(), Set.of());
      } else {
        served.put(operation.toString(), parameters);
      }
    }
    assertThat(listed).as("the routes in %s", page).containsExactlyInAnyOrderEntriesOf(served);
  }

  @Test
  void thePageOnGatesListsTheirParameters() {
    Docs gates = Docs.page("gates.md");
    Set<String> taken = new TreeSet<>();
    OPERATIONS.stream()
        .filter(operation -> operation.path().startsWith("/gates/"))
        .forEach(operation -> taken.addAll(operation.query()));
    assertThat(new TreeSet<>(Docs.found("`(\\w+)=", gates.text())))
        .as("%s", gates)
        .isEqualTo(taken);
  }

  @Test
  void theFieldsThatThePageNamesTogetherAreOfOneObject() {
    List<List<String>> groups = new ArrayList<>(Docs.braces(page.text()));
    for (Docs.Table table : page.tables()) {
      if (table.firstHeading().equals("Field")) {
        groups.add(
            table.rows().stream().flatMap(row -> Docs.spans(row.get("Field")).stream()).toList());
      }
    }
    List<JsonNode> objects = new ArrayList<>();
    collectObjects(document.get("components"), objects);
    assertThat(groups).isNotEmpty();
    assertThat(groups)
        .filteredOn(group -> objects.stream().noneMatch(one -> group.stream().allMatch(one::has)))
        .as("fields in %s that no object has", page)
        .isEmpty();
  }

  @Test
  void theManualsUrlsAndJsonAreWellFormed() throws IOException {
    List<String> urls = new ArrayList<>();
    for (Docs any : Docs.all()) {
      urls.addAll(Docs.found("(?:`|:9480)(/(?:api/v1|gates|-)/\\w[^\\s`'\"]*)", any.text()));
    }
    assertThat(urls).isNotEmpty();
    assertThat(urls).filteredOn(url -> !isAnswered(url)).as("URLs that are refused").isEmpty();
    for (String example : page.examples("json")) {
      assertThat(new ObjectMapper().readTree(example).isObject()).as(example).isTrue();
    }
  }

  private static boolean isAnswered(String url) {
    List<String> parameters = Docs.found("[?&](\\w+)=", url);
    return OPERATIONS.stream()
        .filter(operation -> operation.isAt(url.replaceFirst("\\?.*", "")))
        .anyMatch(operation -> operation.query().containsAll(parameters));
  }

  private static List<String> bodies(String place, JsonNode message) {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, JsonNode> type : message.path("content").properties()) {
      names.addAll(Names.inSchema(place + " " + type.getKey(), type.getValue().path("schema")));
      for (Map.Entry<String, JsonNode> event : type.getValue().path("x-events").properties()) {
        names.addAll(Names.inSchema(place + " event " + event.getKey(), event.getValue()));
      }
    }
    return names;
  }

  private static void collectObjects(JsonNode node, List<JsonNode> objects) {
    if (node.has("properties")) {
      objects.add(node.get("properties"));
    }
    node.forEach(child -> collectObjects(child, objects));
  }

  private static JsonNode resolved(JsonNode node) {
    return node.has("$ref") ? document.requiredAt(node.get("$ref").asText().substring(1)) : node;
  }
}
