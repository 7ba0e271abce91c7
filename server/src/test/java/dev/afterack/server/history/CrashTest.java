package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.CLOCK;
import static dev.afterack.server.history.Examples.NOW;
import static dev.afterack.server.history.Examples.in;
import static dev.afterack.server.history.Examples.noting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
  private static final String ACKNOWLEDGED = "acknowledged ";

  private static final int KEPT = 200;

  @TempDir Path directory;

  /**
   * Writes until it is killed, and prints the number of each write that has completed. Write n
   * happens in second n, and retention keeps deleting those before the last {@code KEPT}.
   */
  static final class Child {
    public static void main(String[] arguments) {
      AtomicLong second = new AtomicLong();
      InstantSource clock = () -> NOW.plusSeconds(second.get());
      Store store =
          Store.open(
              new StoreSettings(Path.of(arguments[0]), null, null, null, Duration.ofSeconds(KEPT)),
              clock.withZone(ZoneOffset.UTC),
              Examples.QUICK);
      second.set(writesIn(store));
      while (!System.out.checkError()) {
        long n = second.incrementAndGet();
        store
            .record("a", "edge", noting("" + n), List.of(Examples.change("" + n, clock.instant())))
            .join();
        System.out.println(ACKNOWLEDGED + n);
      }
    }

    private Child() {}
  }

  @Test
  void whatWasAcknowledgedSurvivesAKill() throws Exception {
    reuseSpaceSooner();
    Random random = new Random(3);
    for (int round = 0; round < Integer.getInteger("afterack.kills", 5); round++) {
      long acknowledged =
          runAndKill(1 + random.nextInt(Integer.getInteger("afterack.writesPerKill", 700)));

      try (Store store = Store.open(in(directory), CLOCK)) {
        long writes = writesIn(store);
        assertThat(writes).isGreaterThanOrEqualTo(acknowledged);
        assertThat(Examples.names(store))
            .startsWith(
                LongStream.iterate(writes, n -> n - 1)
                    .limit(Math.min(writes, KEPT))
                    .mapToObj(Long::toString)
                    .toArray(String[]::new));
        assertThat(store.load().get("a").keepsake())
            .as("the keepsake of the same transaction")
            .isEqualTo(noting("" + writes));
      }
    }
  }

  @Test
  void anUpgradeThatIsKilledIsMadeAgain() throws Exception {
    Path file = DataDirectory.fileIn(directory);
    DataSource old = new HistoryFile(file).source("");
    Flyway.configure()
        .dataSource(old)
        .locations("dev/afterack/server/history/migrations")
        .target("1")
        .load()
        .migrate();
    Jdbi.create(old)
        .useHandle(
            sql ->
                TransitionTable.append(
                    sql,
                    List.of(new TransitionTable.Unsaved("edge", Examples.change("old", NOW)))));
    byte[] before = Files.readAllBytes(file);
    Random random = new Random(4);

    for (int round = 0; round < Integer.getInteger("afterack.kills", 1); round++) {
      Files.write(file, before);
      Process child = startChild();
      try {
        Examples.eventually(
            () ->
                assertThat(
                        Files.exists(directory.resolve("history-draft.mv.db"))
                            || Files.size(file) != before.length)
                    .isTrue());
        Thread.sleep(random.nextInt(1_000));
      } finally {
        child.destroyForcibly().waitFor();
      }
      try (Store store = Store.open(in(directory), CLOCK)) {
        assertThat(store.log().read(0, 1, 1)).singleElement().asString().contains("old");
      }
    }
  }

  private static long writesIn(Store store) {
    return store.log().durableId() - store.log().origin();
  }

  /** Recovery is hardest once H2 reuses space, which by default begins after 45 seconds. */
  private void reuseSpaceSooner() throws SQLException {
    Store.open(in(directory), CLOCK).close();
    try (Connection connection =
            DriverManager.getConnection("jdbc:h2:" + directory.resolve("history"), "", "");
        Statement statement = connection.createStatement()) {
      statement.execute("SET RETENTION_TIME 200");
    }
  }

  private Process startChild() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Child.class.getName(),
            directory.toString())
        .redirectErrorStream(true)
        .start();
  }

  private long runAndKill(int writes) throws Exception {
    Process child = startChild();
    // The handle's kill leaves the pipe open, so that the last lines can still be read.
    Runnable kill = child.toHandle()::destroyForcibly;
    CompletableFuture.delayedExecutor(3, TimeUnit.MINUTES).execute(kill);
    List<String> other = new ArrayList<>();
    long acknowledged = 0;
    int seen = 0;
    try (BufferedReader output = child.inputReader()) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (!line.startsWith(ACKNOWLEDGED)) {
          other.add(line);
          continue;
        }
        acknowledged = Long.parseLong(line.substring(ACKNOWLEDGED.length()));
        if (++seen == writes) {
          assertThatThrownBy(() -> Store.open(in(directory)))
              .hasMessageContaining("is locked by another process");
          kill.run();
        }
      }
    } finally {
      child.destroyForcibly().waitFor();
    }
    assertThat(seen).as("writes; the child said %s", other).isGreaterThanOrEqualTo(writes);
    return acknowledged;
  }
}
