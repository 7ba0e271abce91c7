package dev.afterack.collector.wire;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Host;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Reads answers that other projects recorded, where a copy lies beside the repository. */
class CorpusTest {
  private static final Path CORPUS =
      Path.of(System.getProperty("afterack.root", "..")).resolve("../shared/corpus");

  private final AdminParsers parsers = new AdminParsers(new Contents());

  @Test
  void dumpsHaveTheirKnownCounts() throws IOException {
    for (Map.Entry<String, JsonNode> file : filesOf("config_dump").entrySet()) {
      JsonNode truth = file.getValue();
      if (!truth.at("/dump_at/0").asText().equals("(root)")) {
        continue;
      }
      ConfigDump dump = read(file.getKey(), parsers.configDump());
      Map<String, Integer> counts = new HashMap<>();
      for (ResourceType type : List.of(LISTENER, CLUSTER, SECRET)) {
        dump.of(type)
            .forEach(
                e -> counts.merge(e.phase().word() + "_" + type.word() + "s", 1, Integer::sum));
      }
      counts.put("dynamic_route_configs", dump.of(ROUTE).size());
      counts.put("ecds_filters", dump.of(EXTENSION).size());
      counts.put(
          "dynamic_endpoint_configs",
          dump.of(ENDPOINTS).size() - truth.path("static_endpoint_configs").asInt());
      for (Map.Entry<String, JsonNode> count : truth.properties()) {
        if (count.getKey().matches(".*_(listeners|clusters|secrets|filters)|dynamic_.*_configs")) {
          assertThat(counts.getOrDefault(count.getKey(), 0))
              .as("%s in %s", count.getKey(), file.getKey())
              .isEqualTo(count.getValue().asInt());
        }
      }
    }
  }

  @Test
  void hostsHaveTheirKnownCounts() throws IOException {
    for (Map.Entry<String, JsonNode> file : filesOf("clusters").entrySet()) {
      JsonNode truth = file.getValue();
      Map<String, List<Host>> clusters = read(file.getKey(), parsers.hosts());
      assertThat(clusters).hasSize(truth.get("clusters").asInt());
      assertThat(clusters.values().stream().flatMap(List::stream))
          .hasSize(truth.get("hosts").asInt())
          .filteredOn(host -> host.flags().contains("failed_outlier_check"))
          .hasSize(truth.at("/health_flags/failed_outlier_check").asInt());
    }
  }

  @Test
  void statsHaveTheirKnownCounts() throws IOException {
    for (Map.Entry<String, JsonNode> file : filesOf("stats").entrySet()) {
      assertThat(read(file.getKey(), parsers.stats(name -> true, List.of())).numbers())
          .hasSize(file.getValue().get("distinct_integer_names").asInt());
    }
  }

  @Test
  void anotherProxysDumpIsRefused() throws IOException {
    for (String file : filesOf("not_envoy").keySet()) {
      assertThatThrownBy(() -> read(file, parsers.configDump()))
          .isInstanceOfSatisfying(
              MalformedAnswerException.class, e -> assertThat(e.isForeign()).isTrue());
    }
  }

  private static Map<String, JsonNode> filesOf(String kind) throws IOException {
    assumeTrue(Files.isDirectory(CORPUS), "no recorded answers in " + CORPUS);
    Map<String, JsonNode> files = new TreeMap<>();
    for (String line : Files.readAllLines(CORPUS.resolve("SOURCES.tsv"))) {
      List<String> columns = Splitter.on('\t').splitToList(line);
      if (columns.size() > 7 && columns.get(5).equals(kind)) {
        files.put(columns.get(0), new ObjectMapper().readTree(columns.get(7)));
      }
    }
    assertThat(files).isNotEmpty();
    return files;
  }

  private static <T> T read(String file, AnswerParser<T> parser) throws IOException {
    try (InputStream in = Files.newInputStream(CORPUS.resolve(file))) {
      return parser.read(in);
    }
  }
}
