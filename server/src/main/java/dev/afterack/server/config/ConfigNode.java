package dev.afterack.server.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in the config file, perhaps absent, that can say where it stands when it is wrong. */
final class ConfigNode {
  private static final String EXPECTED = "(expected: ";
  private static final int MAX_SHOWN = 120;

  private final Path file;
  private final Placeholders placeholders;
  private final @Nullable Node node;
  private final String name;
  private final int line;
  private final boolean secret;

  private ConfigNode(
      Path file,
      Placeholders placeholders,
      @Nullable Node node,
      String name,
      int line,
      boolean secret) {
    this.file = file;
    this.placeholders = placeholders;
    this.node = node;
    this.name = name;
    this.line = line;
    this.secret = secret;
  }

  static ConfigNode root(Path file, Placeholders placeholders, @Nullable Node node) {
    return new ConfigNode(file, placeholders, node, "", node == null ? 1 : lineOf(node), false);
  }

  /** The same, but neither its value nor any below it is ever quoted. */
  ConfigNode secret() {
    return new ConfigNode(file, placeholders, node, name, line, true);
  }

  /** The same, for a value among secrets that is none. */
  ConfigNode shownIfWrong() {
    return new ConfigNode(file, placeholders, node, name, line, false);
  }

  boolean isAbsent() {
    return node == null || node.getTag().equals(Tag.NULL);
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** Refuses all but a mapping with only these keys, or nothing. */
  ConfigNode withKeys(String... keys) {
    List<String> known = List.of(keys);
    if (!isAbsent() && !isMapping()) {
      throw wrong("a mapping with the keys " + String.join(", ", known));
    }
    entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key)) {
                throw unknownKey(key, value, known);
              }
            });
    return this;
  }

  ConfigNode get(String key) {
    ConfigNode found = entries().get(key);
    return found != null ? found : child(null, below(key), line);
  }

  Map<String, ConfigNode> entries() {
    Map<String, ConfigNode> entries = new LinkedHashMap<>();
    if (isAbsent()) {
      return entries;
    }
    if (!(node instanceof MappingNode mapping)) {
      throw wrong("a mapping of NAME: VALUE");
    }
    for (NodeTuple entry : mapping.getValue()) {
      int keyLine = lineOf(entry.getKeyNode());
      if (!(entry.getKeyNode() instanceof ScalarNode keyNode)) {
        throw child(entry.getKeyNode(), name, keyLine).wrong("a plain name as the key");
      }
      String key = placeholders.asWritten(keyNode.getValue());
      ConfigNode value = child(entry.getValueNode(), below(key), keyLine);
      ConfigNode earlier = entries.put(key, value);
      if (earlier != null) {
        throw value.error("also given on line " + earlier.line + " (expected: each key once)");
      }
    }
    return entries;
  }

  /** The items of a list. A lone value counts as a list of one. */
  List<ConfigNode> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> child(item, name, lineOf(item))).toList();
    }
    return isAbsent() ? List.of() : List.of(this);
  }

  <T> Optional<T> optional(String expected, Function<String, T> parser) {
    return isAbsent() ? Optional.empty() : Optional.of(required(expected, parser));
  }

  /** Reads a single value with a parser whose complaints end in {@code (expected: ...)}. */
  <T> T required(String expected, Function<String, T> parser) {
    if (isAbsent() || !(node instanceof ScalarNode scalar)) {
      throw wrong(expected);
    }
    if (!scalar.getTag().startsWith(Tag.PREFIX)) {
      throw error("a YAML tag (expected: " + expected + ", in quotes if it begins with !)");
    }
    String text;
    try {
      text = placeholders.filledIn(scalar.getValue());
    } catch (IllegalArgumentException e) {
      throw error(String.valueOf(e.getMessage()));
    }
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      String complaint = String.valueOf(e.getMessage());
      int start = complaint.lastIndexOf(EXPECTED);
      throw start < 0 ? wrong(expected) : error(shown() + " " + complaint.substring(start));
    }
  }

  /** A relative path starts at the config file's directory. */
  Optional<Path> path(String expected) {
    return optional(expected, Values::path).map(file::resolveSibling);
  }

  BadInputException wrong(String expected) {
    return error(shown() + " " + EXPECTED + expected + ")");
  }

  BadInputException error(String message) {
    return new BadInputException(
        file + ":" + line + ": " + (name.isEmpty() ? "" : name + ": ") + message);
  }

  private BadInputException unknownKey(String key, ConfigNode value, List<String> known) {
    // A missing space or a stray comma makes a key of a value, which may be a secret.
    String word = key.replaceFirst("(?s)[:=\\s].*", "");
    String shown = secret && value.isAbsent() && word.equals(key) ? "" : shorten(word) + " ";
    String hint =
        known.contains(word)
            ? "(expected: a colon and a space after it)"
            : Spelling.expected(word, known);
    return child(null, name, value.line).error("unknown key " + shown + hint);
  }

  /** As it was written, so that a variable's value is never quoted. */
  String shown() {
    if (isAbsent()) {
      return "no value";
    }
    if (!(node instanceof ScalarNode scalar)) {
      return isMapping() ? "a mapping" : "a list";
    }
    if (scalar.getValue().isBlank()) {
      return "an empty value";
    }
    // A whole file that is one value may be a token file, given by mistake.
    return secret || name.isEmpty()
        ? "a value that is not shown"
        : shorten(Values.withoutCredentials(placeholders.asWritten(scalar.getValue())));
  }

  private static String shorten(String text) {
    return text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
  }

  private ConfigNode child(@Nullable Node value, String childName, int childLine) {
    return new ConfigNode(file, placeholders, value, childName, childLine, secret);
  }

  private String below(String key) {
    return name.isEmpty() ? key : name + "." + key;
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
