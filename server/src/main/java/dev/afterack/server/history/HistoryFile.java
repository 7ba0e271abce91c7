package dev.afterack.server.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;

/** One H2 file: whether it is fit for use, and its recovery after a crash. */
record HistoryFile(Path path) {
  static final String SUFFIX = ".mv.db";

  /**
   * The store saves each write itself, and beats more often than this delay. A save by H2's own
   * thread halfway through a write leaks pages, and on a full disk can leave a file that H2 cannot
   * open.
   */
  static final String NO_EARLY_SAVES = ";WRITE_DELAY=15000";

  /** Reading a larger file through would keep the gates closed for too long. */
  private static final long MOST_BYTES_READ_AT_START = 64L << 20;

  /** Empty where H2 runs in another process or in memory. */
  static Optional<MVStore> behind(Connection connection) throws SQLException {
    return connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal local
        ? Optional.of(local.getDatabase().getStore().getMvStore()).filter(MVStore::isPersistent)
        : Optional.empty();
  }

  DataSource source(String settings) {
    String name = EscapedPath.nameOf(path.toString());
    JdbcDataSource source = new JdbcDataSource();
    // With "retry:", interrupting a reader does not close the file for everyone.
    source.setURL(
        "jdbc:h2:retry:"
            + name.substring(0, name.length() - SUFFIX.length())
            + ";TRACE_LEVEL_FILE=0"
            + settings);
    return source;
  }

  /**
   * Returns the schema version, and recovers a file that was not closed. Nothing is written to one
   * that is refused.
   */
  int accept() throws IOException, SQLException {
    if (!Files.isRegularFile(path)) {
      throw Failures.refused(path.toString(), "is not a file, or is a link that leads nowhere.");
    }
    if (Files.size(path) == 0) {
      throw corrupt();
    }
    if (!Files.isWritable(path)) {
      throw Failures.refused(path.toString(), "is not writable. Check its owner and mode.");
    }
    boolean wasClosed;
    try (MVStore raw = scanning().readOnly().open()) {
      Map<String, Object> header = raw.getStoreHeader();
      wasClosed = header.containsKey("clean");
      // H2 takes a lost end for an interrupted write, and would quietly go back in time.
      boolean lostItsEnd =
          wasClosed && raw.getCurrentVersion() < DataUtils.readHexLong(header, "version", 0);
      // Where it finds nothing, H2's SQL layer tries to start a new database, and leaks a lock.
      if (lostItsEnd || raw.getMapNames().isEmpty()) {
        throw corrupt();
      }
    } catch (StackOverflowError chunksThatReferToEachOther) {
      throw corrupt();
    }
    int version = inspect();
    if (!wasClosed) {
      recover();
    }
    return version;
  }

  /**
   * After a kill, H2 follows hints from chunk to chunk. Once it reuses space, they can end short of
   * the last synced write. A scan finds that write, and closing records where it is.
   */
  void recover() {
    scanning().open().close(0);
  }

  private int inspect() throws IOException, SQLException {
    DataSource readOnly = source(";ACCESS_MODE_DATA=r;CACHE_SIZE=1024");
    try (Connection keptOpen = readOnly.getConnection()) {
      int version = Schema.version(readOnly, path.toString());
      if (version == 0) {
        // The file gets its name only once it has tables, so it has lost them.
        throw corrupt();
      }
      if (Files.size(path) <= MOST_BYTES_READ_AT_START) {
        behind(keptOpen).ifPresent(HistoryFile::readEveryPage);
      }
      return version;
    }
  }

  private static void readEveryPage(MVStore file) {
    for (String map : file.getMapNames()) {
      if (map.startsWith("table.") || map.startsWith("index.")) {
        file.openMap(map).keyIterator(null).forEachRemaining(key -> {});
      }
    }
  }

  private MVStore.Builder scanning() {
    return new MVStore.Builder()
        .fileName(EscapedPath.nameOf(path.toString()))
        .recoveryMode()
        .autoCommitDisabled();
  }

  private StoreException corrupt() {
    return Failures.corrupt(path.toString());
  }
}
