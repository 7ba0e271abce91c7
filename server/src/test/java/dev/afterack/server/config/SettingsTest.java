package dev.afterack.server.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Target;
import dev.afterack.model.Policy;
import dev.afterack.server.metrics.Detail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Sources NO_SOURCES = new Sources(List.of(), null, List.of());
  private static final Map<String, String> ENVIRONMENT =
      Map.of("SECRET", "hunter2: {#x", "PORT", "9902");

  @TempDir Path dir;

  private Settings read(String yaml) throws IOException {
    return read(Files.writeString(dir.resolve("a.yaml"), yaml));
  }

  private static Settings read(Path file) {
    return Settings.resolve(new Flags(file, NO_SOURCES, null, null, null, null), ENVIRONMENT);
  }

  private static Target target(String address, Map<String, String> labels) {
    return new Target(AdminAddress.parse(address), labels);
  }

  @Test
  void readsEveryKey() throws IOException {
    Files.writeString(dir.resolve("token"), " open-sesame\r\n");
    Settings settings =
        read(
            """
            listen: 0.0.0.0:9000  # ${UNSET} in a comment is no reference
            data: state
            interval: 2s
            grace: ${UNSET:-1m}
            admin:
              - 127.0.0.1:9901
              - {address: 127.0.0.1:${PORT}, labels: {canary: no, release: 1.10, raw: $${X}}}
            targets: targets.json
            csds: 127.0.0.1:18000
            history: {retention: 30d}
            metrics: {proxyLabel: false}
            store: {url: "jdbc:h2:mem:x", user: me, password: ${SECRET}}
            auth: {tokenFile: token}
            """);

    assertThat(settings.listen()).hasToString("0.0.0.0:9000");
    assertThat(settings.policy())
        .isEqualTo(new Policy(Duration.ofSeconds(2), Duration.ofMinutes(1)));
    assertThat(settings.sources().admin())
        .containsExactly(
            target("127.0.0.1:9901", Map.of()),
            target("127.0.0.1:9902", Map.of("canary", "no", "release", "1.10", "raw", "${X}")));
    assertThat(settings.sources().targetsFile()).isEqualTo(dir.resolve("targets.json"));
    assertThat(settings.sources().csds()).containsExactly(CsdsSource.at("127.0.0.1:18000"));
    assertThat(settings.store().dataDir()).isEqualTo(dir.resolve("state"));
    assertThat(settings.store().retention()).isEqualTo(Duration.ofDays(30));
    assertThat(settings.metricsDetail()).isEqualTo(Detail.FLEET);
    assertThat(settings.store().password()).isEqualTo("hunter2: {#x");
    assertThat(settings.auth().token("open-sesame")).isPresent();
    assertThat(settings.auth().token("open")).isEmpty();
    assertThat(settings.auth().token("")).isEmpty();
    assertThat(settings.toString()).doesNotContain("hunter2", "sesame");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing\n", "---\n", "{}", "admin:\nstore:\n"})
  void anEmptyFileMeansTheDefaults(String yaml) throws IOException {
    Settings settings = read(yaml);

    assertThat(settings.policy()).isEqualTo(Settings.DEFAULT_POLICY);
    assertThat(settings.listen()).hasToString("127.0.0.1:9480");
    assertThat(settings.auth().isUnset()).isTrue();
    assertThat(settings.metricsDetail()).isEqualTo(Detail.PROXY);
  }

  @Test
  void readsAFileAsWindowsSavesIt() throws IOException {
    Path file = Files.writeString(dir.resolve("a.yaml"), "grace: 1s\r\ninterval: 3s\r\n", UTF_16);

    assertThat(read(file).policy().interval()).isEqualTo(Duration.ofSeconds(3));
  }

  @Test
  void sharesLabelsThroughAnchors() throws IOException {
    Settings settings =
        read(
            """
            admin:
              - {address: "127.0.0.1:1", labels: &shop {app: shop, zone: a}}
              - {address: "127.0.0.1:2", labels: {<<: *shop, zone: b}}
            """);

    assertThat(settings.sources().admin().get(1).labels())
        .isEqualTo(Map.of("app", "shop", "zone", "b"));
  }

  @Test
  void flagsWinKindByKind() throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("a.yaml"),
            "interval: 2s\ngrace: 9s\nadmin: 127.0.0.1:1\ncsds: 127.0.0.1:2");
    Sources flagged = new Sources(List.of(target("127.0.0.1:3", Map.of())), null, List.of());

    Settings settings =
        Settings.resolve(
            new Flags(file, flagged, null, null, Duration.ofSeconds(5), null), Map.of());

    assertThat(settings.policy())
        .isEqualTo(new Policy(Duration.ofSeconds(5), Duration.ofSeconds(9)));
    assertThat(settings.sources())
        .isEqualTo(new Sources(flagged.admin(), null, List.of(CsdsSource.at("127.0.0.1:2"))));
  }

  @Test
  void offLoopbackAuthMustBeChosen() throws IOException {
    assertThatThrownBy(() -> read("listen: ':9480'"))
        .hasMessageContainingAll("0.0.0.0:9480", "auth: {tokenFile: FILE}", "auth: none");
    assertThat(read("listen: ':9480'\nauth: none").auth()).isEqualTo(Auth.NONE);
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("\ninterval: 100ms", ":2: interval: 100ms (expected: at least 500ms)"),
        arguments("grace: 30", ":1: grace: 30 (expected: a duration such as"),
        arguments("grace: 1s\nintervall: 1s", ":2: unknown key intervall (did you mean interval?"),
        arguments(
            "auth:\n  token_file: x", ":2: auth: unknown key token_file (did you mean tokenFile?"),
        arguments(
            "metrics: {proxyLabel: drop}",
            ":1: metrics.proxyLabel: drop (expected: true or false)"),
        arguments("grace: 1s\ngrace: 2s", ":2: grace: also given on line 1"),
        arguments(
            "admin:\n- 127.0.0.1:1\n- 127.0.0.1:70000",
            ":3: admin: 127.0.0.1:70000 (expected: a port"),
        arguments("admin:\n- labels: {a: b}", ":2: admin.address: no value (expected: HOST:PORT"),
        arguments("targets: [127.0.0.1:1]", ":1: targets: a list (expected: the path of a targets"),
        arguments("csds: nowhere", ":1: csds: nowhere (expected:"),
        arguments("listen: 9480", ":1: listen: 9480 (expected: HOST:PORT"),
        arguments("data: ${UNSET}", ":1: data: ${UNSET} is not set"),
        arguments("history: 7d", ":1: history: 7d (expected: a mapping with the keys retention)"),
        arguments("auth: {tokenFile: absent}", "absent: no such file"),
        arguments("auth: {token: ' '}", ":1: auth.token: it is empty"),
        arguments("auth:", ":1: auth: no value (expected: none, or"),
        arguments("grace:\u00a01s\ndata: x", ":1: a no-break space"),
        arguments("```yaml\ngrace: 1s\n```", ":1: a Markdown fence"),
        arguments("auth: {}", ":1: auth: no token"),
        arguments("history:\n\tretention: 1d", ":2:1: a tab"),
        arguments("grace: 1s\n---\ngrace: 2s", ":3: a second document"),
        arguments("- grace: 1s", ":1: a list (expected: a mapping"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void namesThePlaceTheValueAndWhatWasExpected(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(dir.resolve("a.yaml").toString())
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hunter2",
        "auth: hunter2",
        "auth: {token:hunter2}",
        "auth: {token: x,hunter2}",
        "auth: {token: *hunter2}",
        "auth:\n  token: !hunter2",
        "auth: {token: \"hunter2}",
        "auth: {token: \"hunter2\\nx\"}",
        "auth: {tokn: hunter2}",
        "store: {url: 'postgres://me:hunter2@db'}",
        "store: {url: 'jdbc:x', password: [hunter2]}",
        "admin: http://me:hunter2@127.0.0.1:1",
        "admin: me:hunter2@127.0.0.1:1",
        "interval: ${SECRET}"
      })
  void neverQuotesASecret(String yaml) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("a.yaml:")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void probesOnlyWhenToldTo() throws IOException {
    assertThat(read("interval: 2s").sources().probe()).isFalse();
    assertThat(read("probe: true").sources().probe()).isTrue();
    assertThatThrownBy(() -> read("probe: always"))
        .hasMessageContaining("always (expected: true or false)");
  }
}
