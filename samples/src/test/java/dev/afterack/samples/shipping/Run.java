package dev.afterack.samples.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A program that has ended, with its standard output and error together. */
record Run(int status, String output) {
  static final Path ROOT = Path.of(System.getProperty("afterack.root"));
  private static final long LIMIT_MINUTES = 5;

  static Run of(String... command) {
    return of(new ProcessBuilder(command));
  }

  static Run of(ProcessBuilder builder) {
    try {
      Path log = Files.createTempFile("afterack-run", ".log");
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      try {
        process.getOutputStream().close();
        boolean ended = process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES);
        String output = Files.readString(log);
        assertThat(ended).as("%s has ended:%n%s", builder.command(), output).isTrue();
        return new Run(process.exitValue(), output);
      } finally {
        process.destroyForcibly();
        Files.delete(log);
      }
    } catch (IOException | InterruptedException e) {
      throw new TestBedException("cannot run " + builder.command(), e);
    }
  }

  /** The output, which must come with this status. */
  String exited(int expected) {
    assertThat(status).as(output).isEqualTo(expected);
    return output;
  }

  /** A file that {@code mvn package} makes, such as {@code server/target/afterack.jar}. */
  static Path packaged(String directory, String glob) throws IOException {
    Path parent = ROOT.resolve(directory);
    if (Files.isDirectory(parent)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(parent, glob)) {
        for (Path file : files) {
          return file;
        }
      }
    }
    RealParts.absent("no " + parent.resolve(glob) + "; ./mvnw verify builds it");
    return parent;
  }
}
