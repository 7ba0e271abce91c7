package dev.afterack.samples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Runs the small programs that a benchmark needs. */
final class Programs {
  private Programs() {}

  /** Returns what it printed. */
  static String run(String... command) {
    return outputOf(start(command));
  }

  static Process start(String... command) {
    try {
      return new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new TestBedException("cannot start " + command[0] + ": " + e.getMessage(), e);
    }
  }

  /** Waits for it to end well. */
  static String outputOf(Process process) {
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      int exit = process.onExit().join().exitValue();
      if (exit != 0) {
        throw new TestBedException("a program exited " + exit + ":\n" + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
