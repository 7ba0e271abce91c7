package dev.afterack.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, or a part of one, taken apart for the tests that keep it true. */
public record Docs(String name, String text) {
  public static final Path ROOT = Path.of(System.getProperty("afterack.root", ".."));

  /** Each row maps a column's heading to its cell. */
  public record Table(String firstHeading, List<Map<String, String>> rows) {}

  /** One of the pages under {@code docs}. */
  public static Docs page(String name) {
    return read(ROOT.resolve("docs").resolve(name));
  }

  /** Those pages, and the ones at the top of the repository. */
  public static List<Docs> all() {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> below = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(top, below)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(Docs::read)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The cells of each row, without backticks. */
  public static List<List<String>> table(String page, String firstHeading) {
    List<List<String>> rows =
        page(page).tables().stream()
            .filter(table -> table.firstHeading().equals(firstHeading))
            .flatMap(table -> table.rows().stream())
            .map(row -> row.values().stream().map(cell -> cell.replace("`", "")).toList())
            .toList();
    assertThat(rows).as("table %s of %s", firstHeading, page).isNotEmpty();
    return rows;
  }

  /** What stands between backticks. */
  public static List<String> spans(String text) {
    return found("`([^`\\n]+)`", text);
  }

  /** The first group of each match. */
  public static List<String> found(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** The names in each span such as {@code {a, b: 1}}. */
  public static List<List<String>> braces(String text) {
    return spans(text).stream()
        .filter(span -> span.matches("\\{\\w.*}"))
        .map(span -> found("(?:^\\{|, )(\\w+)", span))
        .toList();
  }

  public List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    for (String lines : found("(?m)((?:^\\|.*\\n)++)", text)) {
      List<List<String>> cells = lines.lines().map(Docs::cells).toList();
      List<String> headings = cells.get(0);
      List<Map<String, String>> rows = new ArrayList<>();
      for (List<String> row : cells.subList(2, cells.size())) {
        assertThat(row).as("a row of %s", name).hasSameSizeAs(headings);
        Map<String, String> byHeading = new LinkedHashMap<>();
        headings.forEach(heading -> byHeading.put(heading, row.get(byHeading.size())));
        rows.add(byHeading);
      }
      tables.add(new Table(headings.get(0), rows));
    }
    return tables;
  }

  /** The fenced examples in the languages that the pattern matches. */
  public List<String> examples(String languages) {
    return found("(?ms)^```(?:" + languages + ")\\n(.*?)^```$", text);
  }

  /** What stands under each second-level heading, named after it. */
  public List<Docs> sections() {
    return Stream.of(text.split("(?m)^## ", -1))
        .skip(1)
        .map(part -> new Docs(part.substring(0, part.indexOf('\n')).replace("`", ""), part))
        .toList();
  }

  /** How links name the headings. */
  public List<String> anchors() {
    return found("(?m)^#+ (.*)", text).stream().map(Docs::anchorOf).toList();
  }

  public static String anchorOf(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  @Override
  public String toString() {
    return name;
  }

  private static Docs read(Path file) {
    try {
      return new Docs(ROOT.relativize(file).toString(), Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> cells(String line) {
    return Stream.of(line.substring(1, line.lastIndexOf('|')).split("(?<!\\\\)\\|", -1))
        .map(cell -> cell.strip().replace("\\|", "|"))
        .toList();
  }
}
