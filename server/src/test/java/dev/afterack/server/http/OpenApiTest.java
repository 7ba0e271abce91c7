package dev.afterack.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.alerts.CurrentAlert;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Transition;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import dev.afterack.model.gates.Gate;
import dev.afterack.model.gates.GateStatus;
import dev.afterack.server.config.Auth;
import dev.afterack.server.fleet.SourceStatus;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the document against the routes and parsers. The samples hold it against real answers. */
class OpenApiTest {
  private static final Pattern EXPECTED_NAMES =
      Pattern.compile("unknown parameter.*expected: (?:none|one of ([^)]*))\\)");
  private static final JsonNode DOCUMENT = new OpenApi("1").document(new Query(null));
  private static FakeService service;

  @BeforeAll
  static void start() {
    service = new FakeService(Auth.UNSET);
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  static Stream<String> paths() {
    return DOCUMENT.get("paths").propertyStream().map(Map.Entry::getKey);
  }

  static Stream<String> pathsThatReadParameters() {
    return paths()
        .filter(
            path -> path.matches("/(api|gates)/.*") && DOCUMENT.get("paths").get(path).has("get"));
  }

  @Test
  void itHasEveryRouteAndNoOther() {
    Set<String> routes = new HashSet<>(service.routes());
    assertThat(routes.remove("/gates/{gate}")).isTrue();
    Gate.NAMES.forEach(gate -> routes.add("/gates/" + gate));
    assertThat(paths()).containsExactlyInAnyOrderElementsOf(routes);
  }

  @ParameterizedTest
  @MethodSource("paths")
  void postIsDocumentedWhereItIsTaken(String path) {
    boolean taken = FakeService.read(service.send("POST", filled(path))).status() != 405;
    assertThat(DOCUMENT.get("paths").get(path).has("post")).isEqualTo(taken);
  }

  /** A route that refuses an unknown parameter lists those that it takes. */
  @ParameterizedTest
  @MethodSource("pathsThatReadParameters")
  void itHasEveryParameterAndNoOther(String path) {
    String refusal = service.get(filled(path) + "?zzzzzz=1").body();
    Matcher expected = EXPECTED_NAMES.matcher(refusal);
    assertThat(expected.find()).as(refusal).isTrue();
    String[] taken =
        Stream.ofNullable(expected.group(1))
            .flatMap(names -> Arrays.stream(names.split(", ")))
            .filter(name -> !isRefusedByName(path, name))
            .toArray(String[]::new);
    assertThat(queryParameters(path).map(parameter -> parameter.get("name").asText()))
        .containsExactlyInAnyOrder(taken);
  }

  @ParameterizedTest
  @MethodSource("pathsThatReadParameters")
  void everyDocumentedWordAndExampleIsAccepted(String path) {
    String needed =
        Map.of(
                "/gates/effective",
                "resource=route/a&contains=a",
                "/gates/certificate",
                "secret=a&serial=01")
            .getOrDefault(path, "");
    for (JsonNode parameter : queryParameters(path).toList()) {
      String name = parameter.get("name").asText();
      String others = needed.replaceAll("\\b" + name + "=[^&]*", "");
      // To take the example of wait is to be held for that long.
      for (String value : name.equals("wait") ? List.of("1ms") : valuesOf(parameter)) {
        String url =
            filled(path) + "?" + others + "&" + name + "=" + URLEncoder.encode(value, UTF_8);
        assertThat(FakeService.read(service.send("HEAD", url)).status())
            .as(url)
            .isIn(200, 404, 412, 503);
      }
    }
  }

  @Test
  void itsWordsAreThoseOfTheModel() {
    Map.<String, Word[]>of(
            "Verdict",
            Verdict.values(),
            "Sync",
            Sync.values(),
            "Severity",
            Severity.values(),
            "ResourceState",
            ResourceState.values(),
            "ResourceType",
            ResourceType.values(),
            "TransitionKind",
            Transition.Kind.values(),
            "SourceKind",
            SourceStatus.Kind.values(),
            "FindingCode",
            FindingCode.values(),
            "GateStatus",
            GateStatus.values(),
            "GapEvent/properties/reason",
            EventFrame.Gap.values())
        .forEach(
            (schema, words) ->
                assertThat(texts(DOCUMENT.at("/components/schemas/" + schema + "/enum")))
                    .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(words).map(Word::word).toList()));
  }

  @Test
  void itsStatesOfAlertsAndSilencesAreThoseOfTheCode() {
    assertThat(texts(DOCUMENT.at("/components/schemas/AlertState/enum")))
        .isEqualTo(Arrays.stream(CurrentAlert.State.values()).map(Word::word).toList());
    assertThat(texts(DOCUMENT.at("/components/schemas/SilenceState/enum")))
        .isEqualTo(Arrays.stream(SilencesApi.State.values()).map(Word::word).toList());
  }

  @Test
  void everyFieldIsDescribedAndInAnswersRequired() {
    for (Map.Entry<String, JsonNode> named : DOCUMENT.at("/components/schemas").properties()) {
      assertThat(named.getValue().has("description")).as(named.getKey()).isTrue();
      assertDescribed(named.getKey(), named.getValue(), !named.getKey().endsWith("Body"));
    }
  }

  @Test
  void noUnquotedCommaSplitsADescription() {
    assertThat(DOCUMENT.toString()).doesNotContain("\":null");
  }

  private static boolean isRefusedByName(String path, String name) {
    return path.startsWith("/gates/")
        && service.get(path + "?" + name + "=").body().contains("no such parameter");
  }

  private static void assertDescribed(String place, JsonNode schema, boolean required) {
    for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
      String name = place + "." + field.getKey();
      assertThat(field.getValue().path("description").asText()).as(name).endsWith(".");
      boolean needed = required || name.matches("SilenceBody\\.(match|reason)");
      assertThat(texts(schema.path("required")).contains(field.getKey()))
          .as(name)
          .isEqualTo(needed);
      assertDescribed(name, field.getValue(), required);
      assertDescribed(name, field.getValue().path("items"), required);
    }
  }

  private static Stream<JsonNode> queryParameters(String path) {
    JsonNode item = DOCUMENT.get("paths").get(path);
    return Stream.concat(
            item.path("parameters").valueStream(), item.at("/get/parameters").valueStream())
        .map(OpenApiTest::resolved)
        .filter(parameter -> parameter.get("in").asText().equals("query"));
  }

  private static List<String> valuesOf(JsonNode parameter) {
    JsonNode schema = parameter.get("schema");
    JsonNode one = resolved(schema.has("items") ? schema.get("items") : schema);
    if (one.path("type").asText().equals("boolean")) {
      return List.of("true", "false");
    }
    JsonNode example = parameter.path("example");
    return example.isValueNode()
        ? List.of(example.asText())
        : texts(example.isArray() ? example : one.path("enum"));
  }

  private static JsonNode resolved(JsonNode node) {
    return node.has("$ref") ? DOCUMENT.requiredAt(node.get("$ref").asText().substring(1)) : node;
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static String filled(String path) {
    return path.replaceAll("\\{\\w+}", "cluster");
  }
}
