package dev.afterack.collector.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "HTTP://Shop_1:9901/, shop_1:9901",
    "[0:0::1]:9901, [::1]:9901",
    "https://shop/admin/, https://shop:443/admin",
    "shop:1/a%20b, http://shop:1/a%20b",
    "unix:///run/envoy.sock, unix:/run/envoy.sock",
  })
  void anAddressHasOneSpelling(String given, String shown) {
    assertThat(AdminAddress.parse(given)).hasToString(shown).isEqualTo(AdminAddress.parse(shown));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "shop",
        "9901",
        ":9901",
        "shop:0",
        "shop:65536",
        "::1:9901",
        "[1::2::3]:1",
        "unix:",
        "ftp://shop:1",
        "10.0.0.256:1",
        "http://bob:hunter2@shop",
        "http://bob:hun/ter2@shop",
        "shop:1?hunter2",
        "a:1 b:2"
      })
  void aBadAddressSaysWhatWasExpectedAndNoPassword(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AdminAddress.parse(text))
        .withMessageContaining("(expected: ")
        .withMessageNotContaining("ter2");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false"})
  void readsYamlHoweverItWasSaved(String charset, boolean mark) throws IOException {
    String yaml =
        """
        - targets: [a:1, b:2]
          labels: &base {version: 1.10, city: Zürich, __meta_x: y}
        - targets: [a:1]
          labels: {canary: no}
        - targets: [c:3]
          labels: {<<: *base, __scheme__: https}
        """;
    Path file = directory.resolve("targets");
    Files.writeString(
        file, (mark ? "\uFEFF" : "") + yaml.replace("\n", "\r\n"), Charset.forName(charset));

    Map<String, String> base = Map.of("version", "1.10", "city", "Zürich");
    assertThat(TargetsFile.read(file))
        .containsExactly(
            target("a:1", Map.of("version", "1.10", "city", "Zürich", "canary", "no")),
            target("b:2", base),
            target("https://c:3", base));
  }

  @Test
  void readsJsonAsProgramsWriteIt() throws IOException {
    assertThat(
            TargetsFile.read(write("[\n\t{\"targets\":[\"http:\\/\\/a:1\"]},{\"targets\":null}]")))
        .containsExactly(target("a:1", Map.of()));
    assertThat(TargetsFile.read(write("[]"))).isEmpty();
    assertThat(TargetsFile.read(write("[{\"Targets\":[\"a:1\"]},{\"labels\":{\"app\":\"idle\"}}]")))
        .containsExactly(target("a:1", Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "- targets: [a:1]~- targets: [b]|:2: b (expected: HOST:PORT",
        "- target: [a:1]|:1: target (expected: targets or labels)",
        "- targets: a:1|:1: a:1 (expected: a list of addresses",
        "- targets: []~  targets: []|:2: targets (expected: each key only once)",
        "- targets: []~  labels: {__scheme__: ftp}|:2: ftp (expected: http or https",
        "- targets:~|:1: nothing (expected: a list of addresses",
        "[{\"targets\": [\"a:1\"|(expected: well-formed JSON or YAML)",
        "~|: the file is empty",
      })
  void aBadFileNamesTheLineAndTheValue(String text, String message) throws IOException {
    Path file = write(text.replace('~', '\n'));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TargetsFile.read(file))
        .withMessageStartingWith(file.toString())
        .withMessageContaining(message);
  }

  @Test
  void theLastGoodListOutlastsABrokenFile() throws IOException {
    List<String> told = new ArrayList<>();
    Path file = write("- targets: [a:1]");
    try (TargetsWatch watch =
        new TargetsWatch(file, list -> told.add(list.get(0).address().toString()), told::add)) {
      watch.check();
      write("- targets:\n  - b:2");
      watch.check();
      for (String text : List.of("", "- targets: [a:1] # again", "- targets:\n  - b:22")) {
        write(text);
        watch.check();
        watch.check();
      }
      Files.delete(file);
      watch.check();
      watch.check();
    }
    assertThat(told)
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("a:1"),
            empty -> assertThat(empty).contains("the file is empty"),
            healed -> assertThat(healed).isNull(),
            whole -> assertThat(whole).isEqualTo("b:22"),
            deleted -> assertThat(deleted).endsWith("no such file"));
  }

  @Test
  void followsASymlinkSwap() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), write("- targets: [a:1]"));
    AtomicReference<List<Target>> seen = new AtomicReference<>();
    try (var unused = TargetsWatch.start(link, Duration.ofMillis(60), seen::set, problem -> {})) {
      assertThat(seen.get()).hasSize(1);
      Path next = Files.writeString(directory.resolve("next"), "[]");
      Path swap = Files.createSymbolicLink(directory.resolve("swap"), next);
      Files.move(swap, link, StandardCopyOption.ATOMIC_MOVE);

      await().atMost(Duration.ofMinutes(1)).until(() -> seen.get().isEmpty());
    }
  }

  private Path write(String text) throws IOException {
    return Files.writeString(directory.resolve("targets"), text);
  }

  private static Target target(String address, Map<String, String> labels) {
    return new Target(AdminAddress.parse(address), labels);
  }
}
