package dev.afterack.samples.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The tables of the pages under {@code docs}. */
final class Docs {
  static final Path ROOT = Path.of(System.getProperty("afterack.root", ".."));

  private Docs() {}

  /** The cells of each row, without backticks. */
  static List<List<String>> table(String page, String firstHeading) throws IOException {
    List<List<String>> rows =
        Files.readAllLines(ROOT.resolve("docs").resolve(page)).stream()
            .dropWhile(line -> !line.startsWith("| " + firstHeading + " |"))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> line.substring(2, line.length() - 2).replace("`", "").replace("\\|", "|"))
            .map(line -> List.of(line.split(" \\| ")))
            .toList();
    assertThat(rows).as("table %s of %s", firstHeading, page).isNotEmpty();
    return rows;
  }
}
