package dev.afterack.collector.targets;

import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads Prometheus's file-discovery format, in JSON or YAML. */
public final class TargetsFile {
  private static final String GROUPS = "a list of groups with targets and labels, or [] for none";
  private static final String SCHEME = "__scheme__";

  private final Path file;
  private final String text;
  private final ListSize most;
  private final Map<AdminAddress, Map<String, String>> found = new LinkedHashMap<>();

  private TargetsFile(Path file, String text, ListSize most) {
    this.most = most;
    this.file = file;
    this.text = text;
  }

  /**
   * The targets in the file's order. An address that is listed again gains the later labels.
   *
   * @throws IllegalArgumentException with the file, the line, the value and what was expected
   */
  public static List<Target> read(Path file) {
    return parse(file, TextFiles.read(file));
  }

  static List<Target> parse(Path file, String text) {
    return parse(file, text, ListSize.OF_THIS_HEAP);
  }

  static List<Target> parse(Path file, String text, ListSize most) {
    return new TargetsFile(file, text, most).targets();
  }

  private List<Target> targets() {
    boolean listed = false;
    try {
      for (Node document : documents()) {
        if (!isNull(document)) {
          listed = true;
          items(document, GROUPS).forEach(this::group);
        }
      }
    } catch (MarkedYAMLException e) {
      // Its own message quotes the line, which may hold a password.
      throw bad(e.getProblemMark(), Echo.of(e.getProblem()), "well-formed JSON or YAML");
    } catch (YAMLException e) {
      throw bad(null, Echo.of(String.valueOf(e.getMessage())), "well-formed JSON or YAML");
    }
    if (!listed) {
      // Not "no targets": this is also how a file looks just before it is written.
      throw bad(null, "the file is empty", GROUPS);
    }
    return found.entrySet().stream().map(e -> new Target(e.getKey(), e.getValue())).toList();
  }

  /** Nodes rather than objects: they know their line, and keep {@code 1.10} and {@code no}. */
  private Iterable<Node> documents() {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(TextFiles.MAX_BYTES);
    // Nothing here recurses into aliases, so each costs no more than what it names.
    options.setMaxAliasesForCollections(10_000);
    options.setMergeOnCompose(true);
    String yaml = isJson() ? jsonAsYaml(text) : text;
    if (!most.admits(new Yaml(options), yaml)) {
      throw tooMany();
    }
    return new Yaml(options).composeAll(new StringReader(yaml));
  }

  private boolean isJson() {
    return text.stripLeading().startsWith("[");
  }

  /** The YAML parser reads all of JSON but its tabs and its escaped slashes. */
  private static String jsonAsYaml(String json) {
    return json.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2");
  }

  private IllegalArgumentException tooMany() {
    return bad(
        null,
        "too many targets or labels for the heap",
        "at most " + most.maxTargets() + " targets; give Afterack more memory");
  }

  private void group(Node group) {
    // Prometheus takes JSON's keys in either case, and Go programs write Targets and Labels.
    Map<String, NodeTuple> fields = new HashMap<>();
    fields(group, "a group, such as {targets: [HOST:PORT]}")
        .forEach(
            (spelled, field) -> {
              String key = spelled.toLowerCase(Locale.ROOT);
              if (!key.equals("targets") && !key.equals("labels")) {
                throw bad(field.getKeyNode(), "targets or labels");
              }
              if (fields.put(key, field) != null) {
                throw bad(field.getKeyNode(), "each key only once");
              }
            });
    NodeTuple targets = fields.get("targets");
    if (targets == null && isJson()) {
      return; // An empty list was left out. JSON that is cut off does not parse.
    }
    if (targets == null) {
      throw bad(group.getStartMark(), "a group without targets", "targets: [HOST:PORT, ...]");
    }
    NodeTuple labelField = fields.get("labels");
    Map<String, String> labels = labelField == null ? Map.of() : labels(labelField.getValueNode());
    boolean tls = "https".equals(labels.get(SCHEME));
    for (Node target : addresses(targets.getValueNode())) {
      Map<String, String> merged =
          found.computeIfAbsent(address(target, tls), unused -> new HashMap<>());
      merged.putAll(labels);
      merged.remove(SCHEME);
      if (found.size() > most.maxTargets()) {
        throw tooMany();
      }
    }
  }

  private List<Node> addresses(Node targets) {
    // Generators write an empty group as null, but a file that stops at "targets:" is cut off.
    boolean cutOff =
        isNull(targets)
            && ((ScalarNode) targets).getValue().isEmpty()
            && text.stripTrailing().endsWith("targets:");
    return isNull(targets) && !cutOff
        ? List.of()
        : items(targets, "a list of addresses, such as [\"10.0.0.5:9901\"], or []");
  }

  private AdminAddress address(Node target, boolean tls) {
    String value = scalar(target, "an address, such as \"10.0.0.5:9901\"");
    try {
      return AdminAddress.parse(value, tls);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(place(target.getStartMark()) + e.getMessage(), e);
    }
  }

  private Map<String, String> labels(Node node) {
    Map<String, String> labels = new HashMap<>();
    if (isNull(node)) {
      return labels;
    }
    fields(node, "labels as a map of names to values")
        .forEach(
            (name, field) -> {
              if (name.startsWith("__") && !name.equals(SCHEME)) {
                return;
              }
              if (name.isBlank()) {
                throw bad(field.getKeyNode(), "a label's name");
              }
              String value = scalar(field.getValueNode(), "text for the label " + Echo.of(name));
              if (name.equals(SCHEME) && !value.matches("https?|")) {
                throw bad(field.getValueNode(), "http or https for " + SCHEME);
              }
              if (!value.isEmpty()) {
                labels.put(name, value);
              }
            });
    return labels;
  }

  private Map<String, NodeTuple> fields(Node node, String expected) {
    if (!(node instanceof MappingNode mapping)) {
      throw bad(node, expected);
    }
    Map<String, NodeTuple> fields = new LinkedHashMap<>();
    for (NodeTuple field : mapping.getValue()) {
      if (fields.put(scalar(field.getKeyNode(), "a name"), field) != null) {
        throw bad(field.getKeyNode(), "each key only once");
      }
    }
    return fields;
  }

  private List<Node> items(Node node, String expected) {
    if (!(node instanceof SequenceNode list)) {
      throw bad(node, expected);
    }
    return list.getValue();
  }

  private String scalar(Node node, String expected) {
    if (!(node instanceof ScalarNode scalar)) {
      throw bad(node, expected);
    }
    return isNull(node) ? "" : scalar.getValue();
  }

  private static boolean isNull(Node node) {
    return node instanceof ScalarNode && node.getTag().equals(Tag.NULL);
  }

  private IllegalArgumentException bad(Node node, String expected) {
    String collection = node instanceof SequenceNode ? "a list" : "a map";
    String value = node instanceof ScalarNode scalar ? Echo.of(scalar.getValue()) : collection;
    return bad(node.getStartMark(), value, expected);
  }

  private IllegalArgumentException bad(@Nullable Mark mark, String value, String expected) {
    return new IllegalArgumentException(place(mark) + value + " (expected: " + expected + ")");
  }

  private String place(@Nullable Mark mark) {
    return file + (mark == null ? "" : ":" + (mark.getLine() + 1)) + ": ";
  }
}
