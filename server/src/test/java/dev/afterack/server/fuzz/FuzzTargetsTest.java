package dev.afterack.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FuzzTargetsTest {
  @TempDir Path scratch;

  /** A seed that is refused would keep the fuzzer at the door. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "certs/certs.json",
        "clusters/clusters.json",
        "clusters/clusters.txt",
        "config/afterack.yaml",
        "dump/dump.json",
        "gates/certificate.txt",
        "gates/effective.txt",
        "gates/readiness.txt",
        "gates/traffic.txt",
        "stats/prometheus.txt",
        "stats/stats.json",
        "stats/stats.txt",
        "targets/targets.json",
        "targets/targets.yaml"
      })
  void eachSeedGivesAResult(String seed) throws IOException {
    String target = seed.substring(0, seed.indexOf('/'));
    assertThat(new FuzzTargets(scratch).run(target, FuzzTargets.resource("fuzz/" + seed))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"dump-edits", "snapshot-edits"})
  void eachDocumentGivesAResultUnedited(String target) throws IOException {
    assertThat(new FuzzTargets(scratch).run(target, new byte[0])).isTrue();
  }
}
