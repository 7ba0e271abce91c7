package dev.afterack.samples.bench;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** What every benchmark shares: which Afterack is measured, and how a figure is shown. */
final class Setting {
  @Option(
      names = "--afterack",
      paramLabel = "COMMAND",
      split = " ",
      description = "What to measure. By default, this clone's.")
  List<String> launcher =
      List.of(Path.of(System.getProperty("afterack.root", "."), "afterack").toString());

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  List<String> launcher() {
    return launcher;
  }

  @FormatMethod
  void print(String what, @FormatString String format, Object... figures) {
    System.out.printf("%-52s %s%n", what, String.format(Locale.ROOT, format, figures));
  }
}
