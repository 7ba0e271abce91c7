package dev.afterack.samples.demo;

import com.google.common.base.Splitter;
import dev.afterack.samples.scenario.Scenario;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The demo's layout: a label column, wrapped text, and colour where there is a terminal. */
final class Terminal {
  enum Tone {
    PLAIN(""),
    STRONG("1"),
    FAINT("2"),
    BAD("31"),
    GOOD("32"),
    NOTE("33");

    private final String code;

    Tone(String code) {
      this.code = code;
    }
  }

  private static final int WIDTH = 100;
  private static final int LABEL_WIDTH = 13;

  private final PrintWriter out;
  private final boolean colour;

  Terminal(PrintWriter out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  /** Text from a proxy or a user cannot move the cursor or start a line. */
  static String plain(@Nullable String text) {
    return String.valueOf(text).replaceAll("[\\p{Cc}\\p{Cf}]+", " ");
  }

  void heading(String title) {
    blankLine();
    print("", Tone.STRONG, title);
    print("", Tone.FAINT, "=".repeat(Math.min(WIDTH, title.length())));
  }

  void step(String what) {
    blankLine();
    print("> ", Tone.STRONG, what);
  }

  void paragraph(String text) {
    blankLine();
    print("", Tone.PLAIN, text);
  }

  void command(String command) {
    out.println("  " + command);
    blankLine();
  }

  void field(String label, String text) {
    field(label, Tone.PLAIN, text);
  }

  void field(String label, Tone tone, String text) {
    print(pad("  " + label, LABEL_WIDTH), tone, text);
  }

  void blankLine() {
    out.println();
    out.flush();
  }

  void list(List<Scenario> scenarios) {
    int width = scenarios.stream().mapToInt(scenario -> scenario.name().length()).max().orElse(0);
    String family = "";
    for (Scenario scenario : scenarios) {
      if (!scenario.family().equals(family)) {
        family = scenario.family();
        print("", Tone.STRONG, family.replaceAll("(?<=[a-z])(?=[A-Z])", " "));
      }
      String kind = scenario.isFault() ? "" : "Healthy: ";
      out.println("  " + pad(scenario.name(), width + 2) + kind + scenario.summary());
    }
    out.flush();
  }

  private void print(String margin, Tone tone, String text) {
    String left = margin;
    for (String line : wrap(plain(text), WIDTH - margin.length())) {
      boolean painted = colour && tone != Tone.PLAIN;
      out.println(left + (painted ? "\033[" + tone.code + "m" + line + "\033[0m" : line));
      left = " ".repeat(margin.length());
    }
    out.flush();
  }

  private static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    var line = new StringBuilder();
    for (String word : Splitter.on(' ').omitEmptyStrings().split(text)) {
      if (!line.isEmpty() && line.length() + 1 + word.length() > width) {
        lines.add(line.toString());
        line.setLength(0);
      }
      line.append(line.isEmpty() ? "" : " ").append(word);
    }
    lines.add(line.toString());
    return lines;
  }

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(1, width - text.length()));
  }
}
