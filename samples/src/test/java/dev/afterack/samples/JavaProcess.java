package dev.afterack.samples;

import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A main class in a JVM of its own, for tests that read its output or kill it. */
public final class JavaProcess {
  private JavaProcess() {}

  public static ChildProcess start(Path log, List<String> arguments) {
    return ChildProcess.start(command(arguments), log);
  }

  public static List<String> command(List<String> arguments) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(arguments);
    return command;
  }

  public static void awaitOutput(ChildProcess process, String text) {
    Await.value(
        () -> "\"" + text + "\" in:\n" + process.log(),
        () -> {
          boolean alive = process.isAlive();
          Optional<String> found = Optional.of(process.log()).filter(log -> log.contains(text));
          if (found.isEmpty() && !alive) {
            throw new AssertionError("exited without \"" + text + "\":\n" + process.log());
          }
          return found;
        });
  }
}
