package dev.afterack.samples.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.afterack.server.cli.ServeCommand;
import dev.afterack.server.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Learns the config's keys from the real reader, which lists them when it meets a wrong one. */
final class ConfigReader {
  /** A name that the reader cannot know. In a key it stands for a name of the user's choice. */
  private static final String WRONG = "zzzzzz";

  private static final YAMLMapper YAML = new YAMLMapper();

  /** What each section needs before its other keys are read. Nothing here is connected to. */
  private static final Map<String, String> NEEDED =
      Map.ofEntries(
          Map.entry("admin", "address: 127.0.0.1:1"),
          Map.entry("csds", "address: 127.0.0.1:1"),
          Map.entry("kubernetes", "selector: a=b"),
          Map.entry("overrides", "{code: config-stale, severity: info, reason: r}"),
          Map.entry("store", "url: jdbc:h2:mem:a"),
          Map.entry("tls", "certFile: a"),
          Map.entry("auth", "token: a"),
          Map.entry("auth.tokens", "{name: a, token: a}"),
          Map.entry("auth.proxy", "{peers: 127.0.0.1, userHeader: U}"),
          Map.entry("alerts.routes", "receivers: []"),
          Map.entry("alerts.receivers", "name: a"),
          Map.entry("alerts.receivers.alertmanager", "url: http://127.0.0.1:1"),
          Map.entry("alerts.receivers.pagerduty", "routingKey: a"),
          Map.entry("alerts.receivers.slack", "url: http://127.0.0.1:1"),
          Map.entry("alerts.receivers.webhook", "url: http://127.0.0.1:1"));

  private final Path file;

  ConfigReader(Path directory) {
    file = directory.resolve("afterack.yaml");
  }

  /** Every key, such as {@code csds.tls.caFile} or {@code csds.headers.*.valueFile}. */
  List<String> keys() {
    List<String> keys = new ArrayList<>();
    Names.offeredBy(refusalOf(WRONG + ": 1")).forEach(key -> explore(key, keys));
    return keys;
  }

  /** The words that a key takes, if it takes no others. */
  List<String> wordsOf(String key) {
    return Names.offeredBy(refusalOf(config(key, TextNode.valueOf(WRONG))));
  }

  /** The settings with this key alone, or with only what it needs if the value is null. */
  Settings with(String key, @Nullable String value) {
    return read(config(key, value == null ? null : TextNode.valueOf(value)));
  }

  Settings read(String yaml) {
    try {
      return ServeCommand.settingsFrom("--config=" + Files.writeString(file, yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void explore(String key, List<String> keys) {
    keys.add(key);
    ObjectNode wrong = YAML.createObjectNode();
    wrong.putObject(WRONG).put(WRONG, 1);
    String refusal = refusalOf(config(key, wrong)).replace(WRONG, "*");
    if (refusal.contains(": " + key + ": unknown key")) {
      Names.offeredBy(refusal).forEach(below -> explore(key + "." + below, keys));
    } else if (refusal.contains(": " + key + ".*: ")) {
      explore(key + ".*", keys);
    } else {
      assertThat(refusal)
          .as("%s is never read, or ConfigReader.NEEDED lacks what its section needs", key)
          .contains(": " + key + ": ");
    }
  }

  private String refusalOf(String yaml) {
    try {
      read(yaml);
      return "accepted";
    } catch (IllegalArgumentException e) {
      return String.valueOf(e.getMessage());
    }
  }

  /** A single value stands for a list of one, so mappings alone reach every key. */
  private static String config(String key, @Nullable JsonNode value) {
    try {
      List<String> steps = List.of(key.replace("*", WRONG).split("\\."));
      ObjectNode root = YAML.createObjectNode();
      ObjectNode section = root;
      for (int i = 1; i < steps.size(); i++) {
        String needed = NEEDED.getOrDefault(String.join(".", steps.subList(0, i)), "{}");
        section = section.putObject(steps.get(i - 1)).setAll((ObjectNode) YAML.readTree(needed));
      }
      String last = steps.get(steps.size() - 1);
      if (last.endsWith("File")) {
        section.remove(last.replaceFirst("File$", ""));
      } else if (last.equals("urls")) {
        section.remove("url");
      }
      if (value != null) {
        section.set(last, value);
      }
      return root.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
