package dev.afterack.samples.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.afterack.samples.Docs;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.server.config.Istiod;
import dev.afterack.server.config.Kubernetes;
import dev.afterack.server.config.Sources;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The config's keys, and the manual's tables whose heading is "Key under" some section. */
class ConfigPromiseTest {
  /** A key that a table names, as a pattern; with the default that it states as a plain value. */
  private record Listed(Docs page, String pattern, @Nullable String fallback) {
    boolean is(String key) {
      return key.replace(".*", "").matches(pattern);
    }
  }

  @TempDir static Path directory;
  private static ConfigReader reader;
  private static List<String> keys;

  @BeforeAll
  static void askTheReader() {
    reader = new ConfigReader(directory);
    keys = reader.keys();
  }

  @Test
  void keysAndTheirWordsAreKept() throws IOException {
    List<String> names = new ArrayList<>(keys);
    keys.forEach(key -> names.addAll(Names.words(key, reader.wordsOf(key).stream())));
    Released.CONFIG_KEYS.assertKeptBy(names);
  }

  @Test
  void theTablesListEveryKeyAndNoOther() {
    List<Listed> listed = listed();
    assertThat(keys)
        .filteredOn(key -> keys.stream().noneMatch(other -> other.startsWith(key + ".")))
        .filteredOn(key -> listed.stream().noneMatch(row -> row.is(key)))
        .as("keys that are neither in docs/configuration.md nor in a table \"Key under `section`\"")
        .isEmpty();
    assertThat(listed)
        .filteredOn(row -> keys.stream().noneMatch(row::is))
        .as("keys that the reader does not know")
        .isEmpty();
  }

  @Test
  void toWriteAStatedDefaultChangesNothing() throws ReflectiveOperationException {
    List<Listed> stated = listed().stream().filter(row -> row.fallback() != null).toList();
    assertThat(stated).isNotEmpty();
    for (Listed row : stated) {
      for (String key : keys.stream().filter(row::is).toList()) {
        assertThat(inForce(reader.with(key, row.fallback())))
            .as("%s gives %s the default %s", row.page(), key, row.fallback())
            .isEqualTo(inForce(reader.with(key, null)));
      }
    }
  }

  @Test
  void theManualsExamplesLoad() throws IOException {
    Certificate pair = Certificate.authority("Test CA").issue("afterack.test");
    Map<String, String> files =
        Map.of(
            "(ca|cert)File", pair.pem(),
            "keyFile", pair.keyPem(),
            "(url|proxy)File", "http://127.0.0.1:1",
            "(?!(ca|cert|key|url|proxy)File)\\w+File", "a".repeat(32));
    int loaded = 0;
    for (Docs page : Docs.all()) {
      for (String example : page.examples("yaml")) {
        if (page.name().endsWith("configuration.md") || isConfig(example)) {
          String yaml =
              example
                  .replaceAll("\\$\\{\\w+URL}", "http://127.0.0.1:1")
                  .replaceAll("\\$\\{\\w+}", "localhost");
          for (Map.Entry<String, String> kind : files.entrySet()) {
            Path file = Files.writeString(Files.createTempFile(directory, "", ""), kind.getValue());
            yaml =
                yaml.replaceAll(
                    "\\b(" + kind.getKey() + "): [^\\s,}]+",
                    "$1: " + Matcher.quoteReplacement(file.toString()));
          }
          String whole = withItsReceivers(yaml);
          assertThatCode(() -> reader.read(whole))
              .as("%s:%n%s", page, example)
              .doesNotThrowAnyException();
          loaded++;
        }
      }
    }
    assertThat(loaded).isPositive();
  }

  /** Envoy's bootstrap has the key {@code admin} too. */
  private static boolean isConfig(String example) {
    return keys.contains(example.replaceFirst("(?s):.*", "")) && !example.contains("allow_paths");
  }

  /** An example of routes may leave out the receivers that it names. */
  private static String withItsReceivers(String yaml) {
    if (!yaml.contains("\n  routes:") || yaml.contains("\n  receivers:")) {
      return yaml;
    }
    return Docs.found("receivers: \\[(\\w+)]", yaml).stream()
        .distinct()
        .map("    - {name: %s, webhook: {url: 'http://127.0.0.1:1'}}\n"::formatted)
        .collect(Collectors.joining("", yaml + "  receivers:\n", ""));
  }

  private static List<Listed> listed() {
    List<Listed> listed = new ArrayList<>();
    for (Docs page : Docs.all()) {
      for (Docs.Table table : page.tables()) {
        String heading = table.firstHeading();
        if (heading.startsWith("Key under ")
            || (heading.equals("Key") && page.name().endsWith("configuration.md"))) {
          for (Map<String, String> row : table.rows()) {
            listed.addAll(listedIn(page, heading, row));
          }
        }
      }
    }
    return listed;
  }

  /** A row names keys in its first cell, and those below them in braces. */
  private static List<Listed> listedIn(Docs page, String heading, Map<String, String> row) {
    String sections = String.join("|", Docs.spans(heading)).replace("KIND", "\\w+");
    String prefix = sections.isEmpty() ? "" : "(" + sections + ")\\.";
    Matcher plain =
        Pattern.compile("`([^`]+)`( for `serve`.*)?").matcher(row.getOrDefault("Default", ""));
    List<String> names = Docs.spans(row.get(heading));
    List<Listed> listed = new ArrayList<>();
    for (String name : names) {
      listed.add(new Listed(page, prefix + name, plain.matches() ? plain.group(1) : null));
    }
    for (List<String> group : Docs.braces(row.get("Meaning"))) {
      group.forEach(
          below -> listed.add(new Listed(page, prefix + names.get(0) + "." + below, null)));
    }
    return listed;
  }

  /** Settings as plain maps, with what is left to a later default filled in. */
  private static @Nullable Object inForce(@Nullable Object part)
      throws ReflectiveOperationException {
    if (!(part instanceof Record)) {
      return part;
    }
    Object whole = part instanceof Sources sources ? sources.forServing() : part;
    Map<String, @Nullable Object> fields = new TreeMap<>();
    for (RecordComponent field : whole.getClass().getRecordComponents()) {
      fields.put(field.getName(), inForce(field.getAccessor().invoke(whole)));
    }
    if (part instanceof Kubernetes kubernetes) {
      fields.put("maxForwards", kubernetes.chosenMaxForwards());
    } else if (part instanceof Istiod istiod) {
      fields.put("namespace", istiod.chosenNamespace());
      fields.put("dumpEvery", istiod.access().dumpEvery());
    }
    return fields;
  }
}
