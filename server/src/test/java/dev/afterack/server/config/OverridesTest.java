package dev.afterack.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.Severity;
import dev.afterack.model.SeverityOverride;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverridesTest {
  @TempDir Path directory;

  private List<SeverityOverride> read(String item) throws IOException {
    Path file =
        Files.writeString(directory.resolve("afterack.yaml"), "overrides:\n- " + item + "\n");
    return Settings.checkPolicy(file, Map.of()).overrides();
  }

  @Test
  void readsAnIgnore() throws IOException {
    SeverityOverride override =
        read("{code: reference-missing, severity: Ignore, selector: env=dev, resource: Cluster/old-*, reason: retired}")
            .get(0);

    assertThat(override.severity()).isEqualTo(Severity.INFO);
    assertThat(override.resources()).isEqualTo("cluster/old-*");
    assertThat(override.proxies().matches(Map.of("env", "prod"))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {code: nope, severity: info, reason: r}                     | overrides.code: nope (expected: one of config-rejected
          {code: config-stale, severity: fatal, reason: r}            | overrides.severity: fatal (expected: one of error, warning, info, ignore)
          {code: config-stale, severity: info}                        | overrides.reason: no value
          {code: config-stale, severity: info, reason: r, selector: } | overrides.selector: no value
          {code: config-stale, severity: info, reason: r, resource: a} | overrides.resource: a (expected: TYPE/NAME
          """)
  void namesWhatIsWrong(String item, String message) {
    assertThatThrownBy(() -> read(item))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("afterack.yaml:2: " + message);
  }
}
