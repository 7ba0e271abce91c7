package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback. It uses the JDK alone, since the server's tests link to it. */
public final class PostgresProcess implements AutoCloseable {
  public static final String USER = "afterack";
  public static final String PASSWORD = "hunter2-of-the-database";
  public static final String ABSENT =
      "PostgreSQL's server is not installed (Debian: apt-get install postgresql)";
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private final Path programs;
  private final Path directory;
  private final int port;

  public PostgresProcess(Path programs) throws IOException {
    this.programs = programs;
    directory = Files.createTempDirectory("afterack-postgres");
    Files.writeString(directory.resolve("password"), PASSWORD);
    Files.setPosixFilePermissions(
        directory.resolve("password"), PosixFilePermissions.fromString("rw-r--r--"));
    if (ROOT) {
      Files.setOwner(
          directory,
          directory
              .getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName("nobody"));
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    run(
        "initdb",
        "-Ddata",
        "-U" + USER,
        "--pwfile=password",
        "-Ascram-sha-256",
        "-EUTF8",
        "--no-locale",
        "--no-sync");
    start();
  }

  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  /** The {@code store} line of a config file. */
  public String config(String url) {
    return "store: {url: \"%s\", user: %s, passwordFile: \"%s\"}\n"
        .formatted(url, USER, directory.resolve("password"));
  }

  @Override
  public void close() {
    run("pg_ctl", "stop", "-Ddata", "-mimmediate");
    try (Stream<Path> files = Files.walk(directory)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void start() {
    String options = "-h 127.0.0.1 -p " + port + " -k '' -F -c shared_buffers=16MB";
    run("pg_ctl", "start", "-w", "-Ddata", "-llog", "-o", options);
  }

  private void run(String program, String... arguments) {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    try {
      Path output = directory.resolve(program + ".out");
      Process process =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed: " + Files.readString(output));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where this machine has the server installed. */
  public static Optional<Path> findPrograms() {
    return Stream.of(
            Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(Path::of),
            toldByPgConfig(),
            Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Arrays::stream)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin")))
        .flatMap(places -> places)
        .filter(place -> Files.isExecutable(place.resolve("initdb")))
        .findFirst();
  }

  private static Stream<Path> toldByPgConfig() {
    try (BufferedReader told =
        new ProcessBuilder("pg_config", "--bindir").start().inputReader(UTF_8)) {
      return Stream.ofNullable(told.readLine()).map(Path::of);
    } catch (IOException notInstalled) {
      return Stream.of();
    }
  }
}
