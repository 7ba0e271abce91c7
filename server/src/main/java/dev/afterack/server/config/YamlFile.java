package dev.afterack.server.config;

import dev.afterack.collector.targets.TextFiles;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Map;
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
  private YamlFile() {}

  static ConfigNode read(Path file, Map<String, String> environment) {
    Placeholders placeholders = new Placeholders(environment);
    try {
      Node root = onlyDocument(file, placeholders.mask(TextFiles.read(file)));
      return ConfigNode.root(file, placeholders, root);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    } catch (MarkedYAMLException e) {
      throw new BadInputException(describe(file, e));
    } catch (YAMLException e) {
      throw new BadInputException(file + ": " + e.getMessage() + " (expected: YAML)");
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
