package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.RETENTION;
import static dev.afterack.server.history.Examples.changes;
import static dev.afterack.server.history.Examples.in;
import static dev.afterack.server.history.Examples.names;
import static dev.afterack.server.history.Examples.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest {
  private static final int BLOCK = 4096;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"new/deep dir", "a;MODE=MySQL", "100%3B ~ a:b'c.mv.db"})
  void anyDirectoryHoldsItsOwnFiles(String name) throws IOException {
    Path data = directory.resolve(name);
    try (Store store = Store.open(in(data))) {
      written(store.record("a", "edge", null, changes("one")));
    }
    try (Store store = Store.open(in(data));
        Stream<Path> files = Files.walk(directory)) {
      assertThat(names(store)).containsExactly("one");
      assertThat(files.filter(Files::isRegularFile))
          .containsExactlyInAnyOrder(data.resolve("history.mv.db"), data.resolve("history.lock"));
    }
  }

  @Test
  void onlyItsOwnerCanReadANewFile() throws IOException {
    Store.open(in(directory)).close();

    assertThat(Files.getPosixFilePermissions(file()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aDirectoryInUseIsRefused() {
    try (Store store = Store.open(in(directory))) {
      assertRefused(in(directory.resolve(".")), "is locked by another process");
      written(store.record("a", "edge", null, changes("one")));
    }
  }

  @Test
  void aDirectoryThatCannotBeWrittenIsRefused() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));
    assertRefused(in(file), file + " is not writable: it is not a directory");
    assertRefused(in(file.resolve("below")), "is not writable");
  }

  @Test
  void aDamagedFileIsRefusedAndLeftAsItIs() throws IOException {
    try (Store store = Store.open(in(directory))) {
      written(store.record("a", "edge", null, changes("one")));
    }
    byte[] whole = Files.readAllBytes(file());
    byte[] noise = new byte[whole.length];
    new Random(1).nextBytes(noise);
    byte[] headersThenZeros = Arrays.copyOf(Arrays.copyOf(whole, 8192), whole.length);

    for (byte[] damaged :
        List.of(
            noise,
            new byte[0],
            Arrays.copyOf(whole, 100),
            Arrays.copyOf(whole, 8192),
            headersThenZeros)) {
      Files.write(file(), damaged);
      assertRefused(in(directory), "is corrupt");
      assertThat(file()).hasBinaryContent(damaged);
    }
    Files.write(file(), whole);
    try (Store store = Store.open(in(directory))) {
      assertThat(names(store)).containsExactly("one");
    }
  }

  @Test
  void aFileThatIsCutOrZeroedAnywhereOpensWholeOrIsLeftAsItIs() throws IOException {
    String[] names = IntStream.range(0, 300).mapToObj(i -> "cluster-" + i).toArray(String[]::new);
    for (int run = 0; run < 3; run++) {
      try (Store store = Store.open(in(directory))) {
        written(store.record("a", "edge", null, changes(names)));
      }
    }
    byte[] whole = Files.readAllBytes(file());
    Random random = new Random(2);
    int refused = 0;

    for (int round = 0; round < 24; round++) {
      int at = BLOCK * random.nextInt(2, whole.length / BLOCK);
      byte[] damaged = Arrays.copyOf(whole, round % 2 == 0 ? at : whole.length);
      Arrays.fill(damaged, at, Math.min(damaged.length, at + BLOCK), (byte) 0);
      Files.write(file(), damaged);
      Store store;
      try {
        store = Store.open(in(directory));
      } catch (StoreException e) {
        assertThat(e).hasMessageContaining("is corrupt");
        assertThat(file()).hasBinaryContent(damaged);
        refused++;
        continue;
      }
      try (store) {
        assertThat(names(store)).as("round %d, damage at %d", round, at).hasSize(3 * names.length);
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewerVersionsStoreIsRefusedAndLeftAsItIs(boolean killed) throws Exception {
    Store.open(in(directory)).close();
    byte[] before =
        writeAsAnother(
            "UPDATE \"flyway_schema_history\" SET \"version\" = '99' WHERE \"version\" = '1'",
            killed);

    assertRefused(in(directory), "was written by a newer version of Afterack (schema 99");
    assertThat(file()).hasBinaryContent(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherProgramsDatabaseIsRefusedAndLeftAsItIs(boolean killed) throws Exception {
    byte[] before = writeAsAnother("CREATE TABLE orders (id INT)", killed);

    assertRefused(in(directory), "is not Afterack's");
    assertThat(file()).hasBinaryContent(before);
  }

  @Test
  void aLinkToAVolumeThatIsGoneIsNotReplaced() throws IOException {
    Files.createSymbolicLink(file(), directory.resolve("unmounted/history.mv.db"));

    assertRefused(in(directory), "is not a file");
    assertThat(file()).isSymbolicLink();
  }

  /** Returns the file's bytes, as the other program's end left them. */
  private byte[] writeAsAnother(String statement, boolean killed) throws Exception {
    byte[] whileOpen;
    try (Connection connection =
            DriverManager.getConnection("jdbc:h2:" + directory.resolve("history"));
        Statement sql = connection.createStatement()) {
      sql.execute(statement);
      sql.execute("CHECKPOINT SYNC");
      whileOpen = Files.readAllBytes(file());
    }
    return Files.readAllBytes(killed ? Files.write(file(), whileOpen) : file());
  }

  @Test
  void aCreationThatWasCutShortStartsOver() throws IOException {
    Files.writeString(directory.resolve("history-draft.mv.db"), "half a file");
    try (Store store = Store.open(in(directory))) {
      assertThat(store.load()).isEmpty();
    }
  }

  @Test
  void theKnownSchemaVersionIsTheNewestMigration() throws SQLException {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:" + directory.resolve("plain"));
    try (Connection unusedButKeptOpen = source.getConnection()) {
      Schema.migrate(source, "");
      assertThat(Schema.version(source, "")).isEqualTo(Schema.VERSION);
    }
  }

  @Test
  void anH2UrlTakesAUserAndPassword() {
    String url = "jdbc:h2:" + directory.resolve("own");
    StoreSettings settings = new StoreSettings(directory, url, "me", "hunter2", RETENTION);
    try (Store store = Store.open(settings)) {
      written(store.record("a", "edge", null, changes("one")));
    }
    assertRefused(
        new StoreSettings(directory, url, "me", "wrong", RETENTION),
        "refuses the user or the password");
    try (Store store = Store.open(settings)) {
      assertThat(names(store)).containsExactly("one");
    }
    assertThat(settings.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://localhost/a?password=hunter2",
        "hunter2",
        "jdbc:h2:relative;PASSWORD=hunter2"
      })
  void anUnusableUrlIsRefusedWithoutItsPassword(String url) {
    assertThatThrownBy(() -> Store.open(new StoreSettings(directory, url, null, null, RETENTION)))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("store.url")
        .hasMessageNotContaining("hunter2");
  }

  private Path file() {
    return directory.resolve("history.mv.db");
  }

  private static void assertRefused(StoreSettings settings, String message) {
    assertThatThrownBy(() -> Store.open(settings).close())
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(message);
  }
}
