package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs {@code check} on answers that other projects recorded, against counts made without it. */
class CheckCorpusTest {
  private static final Path CORPUS =
      Path.of(System.getProperty("afterack.root", "..")).resolve("../shared/corpus");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** These were trimmed by hand, so they refer to clusters that they no longer hold. */
  private static final Set<String> TRIMMED =
      Set.of("istio-all-eds-secrets.json", "istio-compare-warming.json");

  @TestFactory
  Stream<DynamicTest> everyFileGivesItsKnownCounts() throws IOException {
    assumeTrue(Files.isDirectory(CORPUS), "no recorded answers in " + CORPUS);
    return Files.readAllLines(CORPUS.resolve("SOURCES.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(
            row ->
                DynamicTest.dynamicTest(
                    row[0], () -> check(row[0], row[5], row[6], JSON.readTree(row[7]))));
  }

  private static void check(String file, String kind, String version, JsonNode truth)
      throws IOException {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        AfterackCommand.run(
            new PrintWriter(out),
            new PrintWriter(err),
            "check",
            "--format",
            "json",
            CORPUS.resolve(file).toString());
    if (!truth.path("is_envoy").asBoolean(true)) {
      assertThat(code).isEqualTo(2);
      assertThat(err.toString()).contains(kind.equals("syncz") ? "syncz" : "ztunnel");
      truth.properties().stream()
          .filter(count -> count.getValue().isInt())
          .forEach(
              count ->
                  assertThat(err.toString())
                      .contains(count.getValue() + " " + count.getKey().replace('_', ' ')));
      return;
    }
    JsonNode report = JSON.readTree(out.toString());
    assertThat(report.get("files")).as(err.toString()).hasSize(1);
    JsonNode page = report.at("/files/0");
    assertThat(page.get("kind").asText()).isEqualTo(kind);
    assertThat(page.get("envoyVersion").asText("")).isEqualTo(version.replace("-dev", ""));
    for (Map.Entry<String, JsonNode> count : truth.properties()) {
      if (count.getKey().equals("dump_at")) {
        assertThat(page.get("at").asText("(root)")).isEqualTo(count.getValue().get(0).asText());
      } else {
        count.getValue().findParents("status").forEach(type -> ((ObjectNode) type).removeNulls());
        assertThat((Object) page.get("counts").get(count.getKey()))
            .as(count.getKey())
            .isEqualTo(count.getValue());
      }
    }
    assertThat(report.get("proxies")).hasSize(1);
    List<JsonNode> errors =
        report
            .at("/proxies/0/findings")
            .valueStream()
            .filter(found -> found.get("severity").asText().equals("error"))
            .toList();
    if (TRIMMED.contains(file)) {
      assertThat(code).isEqualTo(1);
      assertThat(errors).anyMatch(found -> found.get("code").asText().equals("reference-missing"));
    } else {
      assertThat(errors).isEmpty();
      assertThat(code).isIn(0, 3);
    }
  }
}
