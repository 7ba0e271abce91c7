package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.CLOCK;
import static dev.afterack.server.history.Examples.NOW;
import static dev.afterack.server.history.Examples.QUICK;
import static dev.afterack.server.history.Examples.RETENTION;
import static dev.afterack.server.history.Examples.change;
import static dev.afterack.server.history.Examples.changes;
import static dev.afterack.server.history.Examples.eventually;
import static dev.afterack.server.history.Examples.full;
import static dev.afterack.server.history.Examples.in;
import static dev.afterack.server.history.Examples.names;
import static dev.afterack.server.history.Examples.noting;
import static dev.afterack.server.history.Examples.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.alerts.AlertStore;
import dev.afterack.server.cli.AfterackCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresTest {
  private final PostgresServer server = PostgresServer.shared();
  private final String database = server.newDatabase();
  @TempDir Path data;

  @Test
  void theServerEndsAWriteThatItsProcessHasAbandoned() {
    List<String> limits = new ArrayList<>();
    try (Database opened = Database.open(settings())) {
      opened.write(
          sql ->
              limits.add(
                  sql.select("SHOW idle_in_transaction_session_timeout")
                      .mapTo(String.class)
                      .one()));
    }
    assertThat(limits).containsExactly("20s");
  }

  @Test
  void aReplicaForgetsTheSourcesThatItHasNoLeaseFor() {
    try (Store store = Store.open(settings(), Examples.CLOCK, Examples.QUICK)) {
      Examples.written(store.record("a", "edge", null, List.of()));
      store.shared().writeAs(7);

      // Only for a source that it does not remember does this come to a write, which is refused.
      Examples.eventually(
          () ->
              assertThat(
                      store
                          .record("a", "edge", null, List.of())
                          .handle((done, refusal) -> refusal)
                          .join())
                  .hasMessageContaining("taken over"));
    }
  }

  @Test
  void theServerEndsAStatementBeforeTheDriverGivesUp() {
    try (Database opened = Database.open(settings())) {
      String limit =
          opened.read(sql -> sql.select("SHOW statement_timeout").mapTo(String.class).one());
      assertThat(limit).isEqualTo("55s");
    }
  }

  @Test
  void aReadOnlyDatabaseIsRefused() {
    Store.open(settings()).close();
    assertRefused(
        at(database + "?options=-c%20default_transaction_read_only=on", PostgresServer.PASSWORD),
        "is read-only");
  }

  @Test
  void anotherProgramsDatabaseIsRefusedAndLeftAsItIs() {
    try (Handle sql = PostgresServer.open(database)) {
      sql.execute("CREATE TABLE orders (id INT)");
      assertRefused(settings(), "holds another program's tables");
      sql.execute(
          "CREATE TABLE flyway_schema_history AS SELECT 1 installed_rank, '7' \"version\", 'V7__orders.sql' script, TRUE success");
      assertRefused(settings(), "holds another program's tables");

      assertThat(
              sql.select("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
                  .mapTo(String.class))
          .containsExactlyInAnyOrder("orders", "flyway_schema_history");
    }
  }

  @Nested
  class History extends StoreTest {
    @Override
    String url() {
      return database;
    }
  }

  @Nested
  class Retention extends RetentionTest {
    /** Not a test here: only H2 has a file. */
    @Override
    void theFileLevelsOff() {}

    @Override
    String url() {
      return database;
    }
  }

  @Nested
  class GapsAndLastGoods extends PastTest {
    @Override
    String url() {
      return database;
    }
  }

  @Nested
  class Alerts extends StoredAlertsTest {
    @Override
    String url() {
      return database;
    }
  }

  @Test
  void whatCannotBeOpenedIsExplainedWithoutThePassword() {
    assertRefused(at(database, "hunter2-wrong"), "refuses the user or the password");
    assertRefused(at(database, null), "refuses the login");
    assertRefused(at(server.url("absent"), PostgresServer.PASSWORD), "Create the database first");
    assertRefused(at("jdbc:postgresql://127.0.0.1:x/a?password=hunter2", null), "(expected: jdbc");
    assertRefused(at("jdbc:postgresql://me:hunter2@127.0.0.1/a", null), "(expected: jdbc");

    Store.open(settings()).close();
    try (Handle sql = PostgresServer.open(database)) {
      sql.execute("UPDATE flyway_schema_history SET version = '99' WHERE version = '1'");
    }
    assertRefused(settings(), "was written by a newer version of Afterack (schema 99");
  }

  @Test
  void writesWaitOutAnOutage() {
    try (Store store = Store.open(settings(), CLOCK, QUICK)) {
      server.shut(database);
      CompletableFuture<Void> write = store.record("a", "edge", noting("n"), changes("one"));
      eventually(() -> assertThat(store.trouble()).contains("History cannot be written"));
      server.reopen(database);
      written(write);
      eventually(() -> assertThat(names(store)).containsExactly("one"));
    }
  }

  @Test
  void aRepeatedBatchIsStoredOnceWhoeverWroteInBetween() {
    try (Store other = Store.open(settings());
        Handle sql = PostgresServer.open(database)) {
      Batch batch = new Batch();
      var unused = batch.append("edge", changes("mine"));
      sql.begin();
      batch.writeTo(sql);
      sql.rollback();
      written(other.record("b", "other", null, changes("theirs")));
      sql.useTransaction(batch::writeTo);
      sql.useTransaction(batch::writeTo);

      assertThat(sql.select("SELECT resource_name FROM transition ORDER BY id").mapTo(String.class))
          .containsExactly("theirs", "mine");
    }
  }

  @Test
  void aCopyKeepsEverythingAndItsIdsAndRefusesATargetInUse() throws IOException {
    Path config = Files.writeString(data.resolve("afterack.yaml"), server.config(database));
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said);
    String[] copy = {"history", "copy", "--config", config.toString(), "--data", data.toString()};
    assertThat(AfterackCommand.run(out, out, copy)).isEqualTo(2);
    assertThat(said.toString()).contains("history.mv.db does not exist");

    HistoryPage before;
    try (Store h2 = Store.open(in(data))) {
      h2.startHeartbeat();
      written(h2.record("a\0", "edge", full("\0"), Collections.nCopies(1_200, change("\0", NOW))));
      h2.alerts().commit(new AlertStore.Change(Map.of("k", "{}"), Set.of(), List.of(), Set.of()));
      before = h2.history(HistoryQuery.newest(2_000));
    }
    assertThat(AfterackCommand.run(out, out, copy)).as(said::toString).isZero();
    assertThat(AfterackCommand.run(out, out, copy)).isEqualTo(2);
    assertThat(said.toString()).contains("transition    1200", "is not empty");

    try (Store store = Store.open(settings())) {
      assertThat(store.history(HistoryQuery.newest(2_000))).isEqualTo(before);
      assertThat(store.load()).isEqualTo(Map.of("a\0", new StoredProxy("edge", full("\0"))));
      assertThat(store.alerts().load().states()).containsOnlyKeys("k");
      written(store.record("a", "edge", null, changes("next")));
      assertThat(store.log().durableId()).isEqualTo(before.items().get(0).id() + 1);
    }
    try (Handle sql = PostgresServer.open(database)) {
      assertThat(
              sql.select("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
                  .mapTo(String.class))
          .filteredOn(table -> !HistoryCopy.TABLES.contains(table))
          .as("the tables that are not copied row by row")
          .isSubsetOf("counter", "flyway_schema_history", "replica", "lease");
    }
  }

  private StoreSettings settings() {
    return at(database, PostgresServer.PASSWORD);
  }

  private StoreSettings at(String url, @Nullable String password) {
    return new StoreSettings(data, url, PostgresServer.USER, password, RETENTION);
  }

  private static void assertRefused(StoreSettings settings, String message) {
    assertThatThrownBy(() -> Store.open(settings).close())
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }
}
