package dev.afterack.server.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @TempDir Path directory;

  /** H2 loses track of pages that it saves while they change, and never reuses their space. */
  @Test
  void aSlowTransactionIsNotSavedHalfway() {
    try (Database database = Database.open(Examples.in(directory))) {
      database.write(sql -> sql.execute("UPDATE counter SET last_id = last_id + 1"));
      database.write(
          sql -> {
            long before = fileWrites(sql);
            sql.execute("UPDATE counter SET last_id = last_id + 1");
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1_200));
            assertThat(fileWrites(sql)).isEqualTo(before);
          });
    }
  }

  private static long fileWrites(Handle sql) {
    return sql.select(
            "SELECT setting_value FROM information_schema.settings WHERE setting_name = 'info.FILE_WRITE'")
        .mapTo(Long.class)
        .one();
  }
}
