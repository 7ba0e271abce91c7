package dev.afterack.server.config;

import dev.afterack.collector.targets.TextFiles;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;

/** Parses a YAML file into nodes that know their line. */
final class YamlFile {
  private static final Pattern NO_BREAK_SPACE_AS_SYNTAX =
      Pattern.compile("[ -]*+(\\w++:? *+)?\\xA0");

  private YamlFile() {}

  static ConfigNode read(Path file, Map<String, String> environment) {
    Placeholders placeholders = new Placeholders(environment);
    try {
      String text = TextFiles.read(file);
      refusePasteMarks(file, text);
      Node root = onlyDocument(file, placeholders.mask(text));
      return ConfigNode.root(file, placeholders, root);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    } catch (MarkedYAMLException e) {
      throw new BadInputException(describe(file, e));
    } catch (YAMLException e) {
      throw new BadInputException(file + ": " + e.getMessage() + " (expected: YAML)");
    }
  }

  /** What comes along when text is pasted from a web page, and YAML would blame on another line. */
  private static void refusePasteMarks(Path file, String text) {
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).startsWith("```")) {
        throw new BadInputException(
            file + ":" + (i + 1) + ": a Markdown fence (expected: YAML alone)");
      }
      if (NO_BREAK_SPACE_AS_SYNTAX.matcher(lines.get(i)).lookingAt()) {
        throw new BadInputException(
            file + ":" + (i + 1) + ": a no-break space (expected: a plain space)");
      }
    }
  }

  private static @Nullable Node onlyDocument(Path file, String text) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(10_000);
    Node only = null;
    for (Node document : new Yaml(options).composeAll(new StringReader(text))) {
      if (document.getTag().equals(Tag.NULL)) {
        continue;
      }
      if (only != null) {
        int line = document.getStartMark().getLine() + 1;
        throw new BadInputException(file + ":" + line + ": a second document (expected: one)");
      }
      only = document;
    }
    return only;
  }

  /** The parser's own message quotes the line, which may hold a secret. */
  private static String describe(Path file, MarkedYAMLException e) {
    Mark at = e.getProblemMark() != null ? e.getProblemMark() : e.getContextMark();
    String place = at == null ? "" : ":" + (at.getLine() + 1) + ":" + (at.getColumn() + 1);
    String problem =
        String.valueOf(e.getProblem()).replaceFirst("(?s)(alias|tag handle|but found:).*", "$1");
    if (problem.contains("(TAB)")) {
      return file + place + ": a tab (expected: YAML, which is indented with spaces)";
    }
    Mark opened = e.getContextMark();
    String context =
        opened == null || at == null || opened.getLine() == at.getLine()
            ? ""
            : " " + e.getContext() + " from line " + (opened.getLine() + 1);
    return file + place + ": " + problem + context + " (expected: YAML)";
  }
}
