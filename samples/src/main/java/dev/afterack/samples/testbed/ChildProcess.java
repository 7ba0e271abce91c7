package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that cannot outlive this JVM, however the JVM ends. */
public final class ChildProcess implements AutoCloseable {
  // The system closes our end of the shell's standard input even when we are killed outright.
  private static final String GUARD =
      """
      trap '' INT HUP
      exec 3<&0
      "$@" </dev/null >&2 3<&- &
      child=$!
      echo $child
      { read -r _ <&3; kill -KILL $child; } 2>/dev/null &
      guard=$!
      wait $child
      status=$?
      kill -KILL $guard 2>/dev/null
      wait
      exit $status
      """;

  private final Process shell;
  private final long pid;
  private final Path log;

  private ChildProcess(Process shell, long pid, Path log) {
    this.shell = shell;
    this.pid = pid;
    this.log = log;
  }

  /** Starts {@code command}, and appends all its output to {@code log}. */
  public static ChildProcess start(List<String> command, Path log) {
    var guarded = new ArrayList<>(List.of("/bin/sh", "-c", GUARD, "guard"));
    guarded.addAll(command);
    try {
      Process shell =
          new ProcessBuilder(guarded)
              .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
              .start();
      try (BufferedReader output = shell.inputReader(UTF_8)) {
        return new ChildProcess(shell, Long.parseLong(output.readLine()), log);
      }
    } catch (IOException | NumberFormatException e) {
      throw new TestBedException("cannot start " + command.get(0) + ": " + e.getMessage(), e);
    }
  }

  public long pid() {
    return pid;
  }

  public boolean isAlive() {
    return shell.isAlive();
  }

  public String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String logTail() {
    List<String> lines = log().lines().toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - 15), lines.size()));
  }

  /** Ends the process with SIGKILL, and returns when it is gone. */
  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
      shell.waitFor(Await.LIMIT.toSeconds(), TimeUnit.SECONDS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
