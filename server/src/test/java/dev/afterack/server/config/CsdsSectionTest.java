package dev.afterack.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.collector.csds.CsdsSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsdsSectionTest {
  @TempDir Path dir;

  private List<CsdsSource> read(String csds) throws IOException {
    return ConfigFile.read(Files.writeString(dir.resolve("a.yaml"), "csds: " + csds), Map.of())
        .sources()
        .csds();
  }

  @Test
  void makesASourceOfEachListedReplica() throws IOException {
    assertThat(read("[a:1, {address: [b:1, c:1], name: east, maxAnswerSize: 512MiB}]"))
        .extracting(source -> source.name() + " " + (source.maxAnswerBytes() >> 20))
        .containsExactly("a:1 256", "east@b:1 512", "east@c:1 512");
  }

  @Test
  void googleImpliesTlsAndTheMeshsProject() throws IOException {
    CsdsSource source =
        read("{address: a:443, google: true, nodes: {metadata: {TRAFFICDIRECTOR_GCP_PROJECT_NUMBER: 12}}}")
            .get(0);

    assertThat(source.credentials().tls()).isNotNull();
    assertThat(source.google()).isEqualTo(new CsdsSource.Google(null, "12"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {tls: true} | csds.address: no value
      {address: a:1, maxAnswerSize: 3GiB} | 3GiB (expected: 1MiB to 2047MiB)
      {address: a:1, nodes: [{id: a, idPrefix: b}]} | one of id, idPrefix and idRegex
      {address: a:1, nodes: [{}]} | one of id, idPrefix and idRegex
      {address: a:1, google: true, tls: false} | since a Google token is sent
      {address: a:1, google: true, bearerToken: hunter2} | beside a token
      {address: a:1, google: {credentialsFile: hunter2}} | cannot be read
      {address: a:1, headers: {x-bin: hunter2}} | x-bin (expected:
      [a:1, {address: a:1, clientId: me}] | a:1 is given twice
      """)
  void refusesWhatCannotWork(String csds, String complaint) {
    assertThatThrownBy(() -> read(csds))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("hunter2");
  }
}
