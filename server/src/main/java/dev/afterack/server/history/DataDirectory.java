package dev.afterack.server.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.MVStore;

/** The directory of the embedded database, held by one process at a time. */
final class DataDirectory implements AutoCloseable {
  private static final String NAME = "history";
  private static final String DRAFT = "history-draft";
  private static final String SUFFIX = ".mv.db";

  /** The store closes the database itself, after its last write. */
  private static final String SETTINGS =
      ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;MAX_COMPACT_TIME=0;CACHE_SIZE=4096";

  /** Closing a second channel to a lock file would release this process's lock on it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private final FileChannel lock;

  private DataDirectory(Path directory, FileChannel lock) {
    this.directory = directory;
    this.lock = lock;
  }

  static DataDirectory lock(Path given) {
    Path directory;
    try {
      directory = (Files.isDirectory(given) ? given : Files.createDirectories(given)).toRealPath();
    } catch (IOException e) {
      throw unwritable(
          given,
          e instanceof FileAlreadyExistsException ? "it is not a directory" : Failures.cause(e));
    }
    if (directory.getFileSystem().getSeparator().equals("/")
        && directory.toString().contains("\\")) {
      throw unwritable(given, "H2 cannot open a path with a backslash");
    }
    if (!HELD.add(directory)) {
      throw Failures.inUse(directory.resolve(NAME + SUFFIX).toString());
    }
    try {
      DataDirectory data =
          new DataDirectory(
              directory,
              FileChannel.open(
                  directory.resolve(NAME + ".lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE));
      data.acquire();
      return data;
    } catch (IOException e) {
      HELD.remove(directory);
      throw unwritable(given, Failures.cause(e));
    }
  }

  static Path fileIn(Path directory) {
    return directory.resolve(NAME + SUFFIX);
  }

  Path file() {
    return fileIn(directory);
  }

  /** Returns the database, at the current schema. One that is refused is not written to. */
  DataSource prepare() throws IOException, SQLException {
    if (Files.notExists(file())) {
      migrateDraft(false);
    } else if (!Files.isWritable(file())) {
      throw Failures.refused(file().toString(), "is not writable. Check its owner and mode.");
    } else {
      int version = inspect();
      if (version == 0) {
        // The file gets its name only once it has tables, so it has lost them.
        throw Failures.corrupt(file().toString());
      }

      if (version < Schema.VERSION) {
        migrateDraft(true);
      }
    }
    return source(NAME, SETTINGS + ";IFEXISTS=TRUE");
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(directory);
    }
  }

  private void acquire() throws IOException {
    boolean acquired = false;
    try {
      acquired = lock.tryLock() != null;
    } finally {
      if (!acquired) {
        close();
      }
    }
    if (!acquired) {
      throw Failures.inUse(file().toString());
    }
  }

  /**
   * The file's schema version; zero if it holds no tables. Only a file that was not closed is
   * written to, to finish its recovery.
   */
  private int inspect() throws IOException, SQLException {
    if (Files.size(file()) == 0) {
      return 0;
    }
    // Where it finds nothing, H2's SQL layer tries to start a new database, and leaks a lock.
    boolean wasClosed;
    try (MVStore raw = scanning().readOnly().open()) {
      if (raw.getMapNames().isEmpty()) {
        return 0;
      }
      wasClosed = raw.getStoreHeader().containsKey("clean");
    }
    if (!wasClosed) {
      // After a kill, H2 follows hints from chunk to chunk. Once it reuses space, they can end
      // short of the last synced write. A scan finds that write, and closing records where it is.
      scanning().open().close(0);
    }
    return Schema.version(
        source(NAME, ";ACCESS_MODE_DATA=r;TRACE_LEVEL_FILE=0"), file().toString());
  }

  private MVStore.Builder scanning() {
    return new MVStore.Builder()
        .fileName(EscapedPath.nameOf(file().toString()))
        .recoveryMode()
        .autoCommitDisabled();
  }

  /** H2 cannot roll a migration back, so it runs on a copy that replaces the file when whole. */
  private void migrateDraft(boolean fromExisting) throws IOException, SQLException {
    Path draft = directory.resolve(DRAFT + SUFFIX);
    Files.deleteIfExists(draft);
    if (fromExisting) {
      Files.copy(file(), draft);
    }
    DataSource source = source(DRAFT, SETTINGS);
    try (Connection keptOpen = source.getConnection();
        Statement statement = keptOpen.createStatement()) {
      Schema.migrate(source);
      statement.execute("CHECKPOINT SYNC");
    }
    Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
  }

  private DataSource source(String name, String settings) {
    JdbcDataSource source = new JdbcDataSource();
    // With "retry:", interrupting a reader does not close the file for everyone.
    source.setURL(
        "jdbc:h2:retry:" + EscapedPath.nameOf(directory.resolve(name).toString()) + settings);
    return source;
  }

  private static StoreException unwritable(Path directory, String why) {
    return new StoreException(
        "The data directory "
            + directory
            + " is not writable: "
            + why
            + ". Choose another with --data.");
  }
}
