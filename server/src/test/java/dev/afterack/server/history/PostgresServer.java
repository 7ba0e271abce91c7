package dev.afterack.server.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * A real PostgreSQL on loopback, from this machine's installation. Where there is none, the test is
 * skipped, or fails in CI.
 */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = "afterack";
  public static final String PASSWORD = "hunter2-of-the-database";

  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
  private static @Nullable PostgresServer shared;

  private final Path programs = findPrograms();
  private final Path directory;
  private final int port;
  private final AtomicInteger databases = new AtomicInteger();

  private PostgresServer() throws IOException {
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

  /** The one for all tests of this JVM, which ends with it. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      try {
        shared = new PostgresServer();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** Returns the JDBC URL of an empty database. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    try (Handle sql = open(url("postgres"))) {
      sql.execute("CREATE DATABASE " + name);
    }
    return url(name);
  }

  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  public static Handle open(String url) {
    return Jdbi.open(url, USER, PASSWORD);
  }

  /** The {@code store} line of a config file. */
  public String config(String url) {
    return "store: {url: \"%s\", user: %s, passwordFile: \"%s\"}\n"
        .formatted(url, USER, directory.resolve("password"));
  }

  /** Takes a database down: its sessions end, and it refuses new ones. */
  public void shut(String url) {
    try (Handle sql = open(url("postgres"))) {
      sql.execute("ALTER DATABASE " + nameIn(url) + " ALLOW_CONNECTIONS false");
      sql.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = ?", nameIn(url));
    }
  }

  public void reopen(String url) {
    try (Handle sql = open(url("postgres"))) {
      sql.execute("ALTER DATABASE " + nameIn(url) + " ALLOW_CONNECTIONS true");
    }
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

  private static String nameIn(String url) {
    return url.substring(url.lastIndexOf('/') + 1);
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

  private static Path findPrograms() {
    Optional<Path> found =
        Stream.of(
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
    String absent = "PostgreSQL's server is not installed (Debian: apt-get install postgresql)";
    if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(absent);
    }
    return found.orElseGet(() -> abort(absent));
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
