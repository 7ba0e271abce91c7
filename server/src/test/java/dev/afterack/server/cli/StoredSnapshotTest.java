package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * A snapshot names the evidence records' fields, so a change to them must keep old files readable.
 */
class StoredSnapshotTest {
  @Test
  void formatOneStillReadsWhole() throws Exception {
    Path file = Path.of(getClass().getResource("snapshot-format-1.json").toURI());
    StringWriter out = new StringWriter();

    int code =
        AfterackCommand.run(
            new PrintWriter(out),
            new PrintWriter(new StringWriter()),
            "check",
            "--format",
            "json",
            file.toString());

    JsonNode proxy = new ObjectMapper().readTree(out.toString()).at("/proxies/0");
    assertThat(code).isEqualTo(1);
    assertThat(proxy.path("sync").asText()).isEqualTo("nacked");
    assertThat(
            proxy
                .path("findings")
                .valueStream()
                .map(
                    finding ->
                        finding.path("code").asText()
                            + " "
                            + finding.at("/resource/name").asText()))
        .containsExactly("config-rejected api", "secret-not-loaded cert");
    assertThat(proxy.at("/resourceCounts/effective").asInt()).isEqualTo(5);
  }
}
