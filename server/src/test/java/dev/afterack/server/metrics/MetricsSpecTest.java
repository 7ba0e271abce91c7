package dev.afterack.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceState;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The specification's words and limits. The samples compare its metrics with a real scrape. */
class MetricsSpecTest {
  private static final Path SPEC =
      Path.of(System.getProperty("afterack.root", ".."), "docs/metrics-spec.md");

  private final List<String> emptyFleet =
      new Metrics(List::of, Detail.PROXY)
          .scrape()
          .lines()
          .filter(l -> l.startsWith("xds_"))
          .toList();

  @Test
  void listsEveryStateInOrderOfPrecedence() throws IOException {
    assertThat(table("`state`").keySet()).containsExactlyElementsOf(words(ResourceState.values()));
    assertThat(table("`verdict`").keySet()).containsExactlyElementsOf(words(Verdict.values()));
    assertThat(table("`sync`").keySet()).containsExactlyInAnyOrderElementsOf(words(Sync.values()));
  }

  @Test
  void listsEveryValueOfTheOtherLabels() throws IOException {
    Map<String, String> labels = table("Label");

    assertThat(labels.get("severity").split(", "))
        .containsExactlyElementsOf(words(Severity.values()));
    assertThat(labels.get("type").split(", ")).containsExactlyInAnyOrderElementsOf(scraped("type"));
    assertThat(labels.get("le").split(", ")).containsExactlyElementsOf(scraped("le"));
  }

  @Test
  void statesTheRealLimits() throws IOException {
    int verdicts = Verdict.values().length;
    int syncs = Sync.values().length;
    int resources = scraped("type").size() * ResourceState.values().length;
    String findings = Severity.values().length + "K";

    assertThat(table("Series of"))
        .containsOnlyKeys(
            new Gauges().snapshots().stream().map(gauge -> gauge.getMetadata().getName()).toList())
        .containsEntry("xds_proxies", "1 | " + verdicts * syncs)
        .containsEntry("xds_proxy_verdict", "1 | " + verdicts)
        .containsEntry("xds_proxy_sync", "1 | " + syncs)
        .containsEntry("xds_resources", resources + " | " + resources)
        .containsEntry("xds_findings", findings + " | " + findings)
        .containsEntry(
            "xds_resource_state",
            Detail.PROXY.maxResourceStates() + " | " + Detail.FLEET.maxResourceStates())
        .containsEntry(
            "xds_certificate_expiry_timestamp_seconds",
            Group.MAX_CERTIFICATES + " | " + Group.MAX_CERTIFICATES);
    assertThat(SPEC).content().contains("Apply times add " + emptyFleet.size() + " series");
  }

  private List<String> scraped(String label) {
    return Pattern.compile("[{,]" + label + "=\"(.*?)\"")
        .matcher(String.join("\n", emptyFleet))
        .results()
        .map(found -> found.group(1))
        .distinct()
        .toList();
  }

  private static List<String> words(Word[] values) {
    return Arrays.stream(values).map(Word::word).toList();
  }

  /** The rest of each row by its first cell, without backticks. */
  private static Map<String, String> table(String firstHeading) throws IOException {
    Map<String, String> rows = new LinkedHashMap<>();
    Files.readAllLines(SPEC).stream()
        .dropWhile(line -> !line.startsWith("| " + firstHeading + " |"))
        .skip(2)
        .takeWhile(line -> line.startsWith("|"))
        .map(line -> line.substring(2, line.length() - 2).replace("`", "").split(" \\| ", 2))
        .forEach(cells -> rows.put(cells[0], cells[1]));
    return rows;
  }
}
