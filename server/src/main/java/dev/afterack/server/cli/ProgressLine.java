package dev.afterack.server.cli;

import dev.afterack.server.Terminal;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Progress: one line that is redrawn on a terminal, and elsewhere a new line for each change. */
final class ProgressLine implements AutoCloseable {
  private static final String ERASE = "\r\u001b[K";

  // Should a character be wider than we think, the terminal clips the line and does not wrap it.
  private static final String NO_WRAP = "\u001b[?7l";
  private static final String WRAP = "\u001b[?7h";

  private static final String CUT = "...";
  private static final int DEFAULT_WIDTH = 80;
  private static final int FIRST_WIDE_CHARACTER = 0x1100;

  private final PrintWriter out;
  private final @Nullable IntSupplier width;
  private String shown = "";

  /** The width is null where the output is no terminal. */
  ProgressLine(PrintWriter out, @Nullable IntSupplier width) {
    this.out = out;
    this.width = width;
  }

  static ProgressLine on(PrintWriter out) {
    return new ProgressLine(out, isTerminal() ? ProgressLine::terminalWidth : null);
  }

  void show(String elapsed, String text) {
    String line = Terminal.escape(text);
    if (width != null) {
      // The last column stays free, as some terminals wrap on reaching it.
      out.print(ERASE + NO_WRAP + fit("[" + elapsed + "] " + line, width.getAsInt() - 1) + WRAP);
    } else if (!line.equals(shown)) {
      out.println(line);
    }
    out.flush();
    shown = line;
  }

  @Override
  public void close() {
    if (width != null && !shown.isEmpty()) {
      out.print(ERASE);
      out.flush();
    }
  }

  private static String fit(String line, int columns) {
    if (line.codePoints().map(ProgressLine::columnsOf).sum() <= columns) {
      return line;
    }
    int end = 0;
    int used = CUT.length() + columnsOf(line.codePointAt(0));
    while (used <= columns) {
      end = line.offsetByCodePoints(end, 1);
      used += columnsOf(line.codePointAt(end));
    }
    return line.substring(0, end) + CUT;
  }

  /** Errs on the wide side. */
  private static int columnsOf(int codePoint) {
    return codePoint < FIRST_WIDE_CHARACTER ? 1 : 2;
  }

  @SuppressWarnings("SystemConsoleNull") // It is null for a pipe up to Java 21, and from 25 on.
  private static boolean isTerminal() {
    Console console = System.console();
    if (console == null || System.getenv().getOrDefault("TERM", "dumb").equals("dumb")) {
      return false;
    }
    try {
      return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException beforeJava22) {
      return true;
    }
  }

  /** Asked at each redraw, since the window may be resized. Java has no call for it. */
  private static int terminalWidth() {
    String size = "";
    try {
      Process stty =
          new ProcessBuilder("stty", "size")
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (InputStream output = stty.getInputStream()) {
        size = new String(output.readAllBytes(), StandardCharsets.US_ASCII).strip();
      }
    } catch (IOException noStty) {
      // The default will do.
    }
    return size.matches("\\d+ [1-9]\\d{0,4}")
        ? Integer.parseInt(size.substring(size.indexOf(' ') + 1))
        : DEFAULT_WIDTH;
  }
}
