package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.CLOCK;
import static dev.afterack.server.history.Examples.changes;
import static dev.afterack.server.history.Examples.in;
import static dev.afterack.server.history.Examples.noting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
  private static final String ACKNOWLEDGED = "acknowledged ";

  @TempDir Path directory;

  /** Writes until it is killed, and prints the number of each write that has completed. */
  static final class Child {
    public static void main(String[] arguments) {
      Store store = Store.open(in(Path.of(arguments[0])), CLOCK);
      for (long n = store.history(HistoryQuery.newest(1)).total() + 1;
          !System.out.checkError();
          n++) {
        store.record("a", "edge", noting("" + n), changes("" + n)).join();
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
        HistoryPage page = store.history(HistoryQuery.newest(1));
        assertThat(page.total())
            .isGreaterThanOrEqualTo(acknowledged)
            .isEqualTo(page.items().get(0).id() - store.log().origin());
        assertThat(store.load().get("a").keepsake())
            .as("the keepsake of the same transaction")
            .isEqualTo(noting("" + page.total()));
      }
    }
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

  private long runAndKill(int writes) throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                directory.toString())
            .redirectErrorStream(true)
            .start();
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
