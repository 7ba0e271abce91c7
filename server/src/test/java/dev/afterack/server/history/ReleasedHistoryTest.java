package dev.afterack.server.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.flywaydb.core.Flyway;
import org.h2.mvstore.MVStore;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first release's store opens whole, also after the manual's backup and restore. */
class ReleasedHistoryTest {
  private static final Path MANUAL =
      Path.of(System.getProperty("afterack.root", ".."), "docs/history.md");

  @TempDir Path directory;
  @AutoClose private final ReleasedHistory released = new ReleasedHistory();

  ReleasedHistoryTest() throws IOException {}

  @Test
  void onH2() throws Exception {
    Path data = directory.resolve("afterack-data");
    try (Handle sql = Jdbi.open(h2Url(data))) {
      released.loadInto(sql);
    }
    try (AfterackServer server = released.serve(data, "")) {
      released.assertWholeIn(server);
    }

    followManual("cp afterack-data", Map.of());
    Files.move(data, directory.resolve("lost"));
    followManual("cp backup", Map.of());
    released.assertLastGoodAndRunIn(Examples.in(data));

    try (AfterackServer server = released.serve(data, "")) {
      released.assertWholeIn(server);
    }
  }

  @Test
  void onPostgres() throws Exception {
    PostgresServer postgres = PostgresServer.shared();
    String database = postgres.newDatabase();
    URI place = URI.create(database.substring("jdbc:".length()));
    Map<String, String> environment =
        Map.of(
            "PGHOST", place.getHost(),
            "PGPORT", Integer.toString(place.getPort()),
            "PGUSER", PostgresServer.USER,
            "PGPASSWORD", PostgresServer.PASSWORD,
            "PGDATABASE", place.getPath().substring(1));
    try (Handle sql = PostgresServer.open(database)) {
      released.loadInto(sql);
    }
    try (AfterackServer server = released.serve(directory, postgres.config(database))) {
      released.assertWholeIn(server);
      followManual("pg_dump", environment);
    }

    followManual("pg_restore", environment);
    String restored = postgres.url("afterack_restored");
    released.assertLastGoodAndRunIn(
        new StoreSettings(
            directory, restored, PostgresServer.USER, PostgresServer.PASSWORD, Examples.RETENTION));

    try (AfterackServer server = released.serve(directory, postgres.config(restored))) {
      released.assertWholeIn(server);
    }
  }

  @Test
  void noReleasedMigrationWasEdited() throws Exception {
    try (Handle sql = Jdbi.open(h2Url(directory))) {
      released.loadInto(sql);

      assertThat(
              Flyway.configure()
                  .dataSource(h2Url(directory), "", "")
                  .locations("dev/afterack/server/history/migrations")
                  .ignoreMigrationPatterns("*:pending")
                  .load()
                  .validateWithResult()
                  .invalidMigrations)
          .extracting(migration -> migration.errorDetails.errorMessage)
          .isEmpty();
    }
  }

  /** H2 reads no format but its own, so an upgrade that changes it would strand every file. */
  @Test
  void h2StillWritesTheReleasedFileFormat() {
    try (MVStore file = MVStore.open(directory.resolve("new.mv.db").toString())) {
      assertThat(file.getStoreHeader().get("format")).hasToString("3");
    }
  }

  private static String h2Url(Path data) {
    return "jdbc:h2:" + data.resolve("history");
  }

  /** Runs the one block of commands that has this text. */
  private void followManual(String text, Map<String, String> environment)
      throws IOException, InterruptedException {
    List<String> blocks =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(MANUAL))
            .results()
            .map(block -> block.group(1))
            .filter(block -> block.contains(text))
            .toList();
    assertThat(blocks).hasSize(1);
    Path output = directory.resolve("output");
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-ec", blocks.get(0))
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    shell.environment().putAll(environment);
    assertThat(shell.start().waitFor()).as(Files.readString(output)).isZero();
  }
}
