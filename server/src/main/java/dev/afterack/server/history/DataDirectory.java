package dev.afterack.server.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** The directory of the embedded database, held by one process at a time. */
final class DataDirectory implements AutoCloseable {
  private static final String NAME = "history";
  private static final String DRAFT = "history-draft";

  /** The store closes the database itself, after its last write. */
  private static final String SETTINGS =
      ";DB_CLOSE_ON_EXIT=FALSE;MAX_COMPACT_TIME=0;CACHE_SIZE=4096" + HistoryFile.NO_EARLY_SAVES;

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
      throw Failures.inUse(fileIn(directory).toString());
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
    return directory.resolve(NAME + HistoryFile.SUFFIX);
  }

  Path file() {
    return fileIn(directory);
  }

  /** Returns the database, at the current schema. One that is refused is not written to. */
  DataSource prepare() throws IOException, SQLException {
    HistoryFile history = new HistoryFile(file());
    if (Files.notExists(file(), LinkOption.NOFOLLOW_LINKS)) {
      migrateDraft(false);
    } else if (history.accept() < Schema.VERSION) {
      migrateDraft(true);
    }
    return new RecoveringSource(history, SETTINGS + ";IFEXISTS=TRUE");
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

  /** H2 cannot roll a migration back, so it runs on a copy that replaces the file when whole. */
  private void migrateDraft(boolean fromExisting) throws IOException, SQLException {
    Path draft = directory.resolve(DRAFT + HistoryFile.SUFFIX);
    Files.deleteIfExists(draft);
    try {
      if (fromExisting) {
        Files.copy(file(), draft);
      }
      DataSource source = new HistoryFile(draft).source(SETTINGS);
      try (Connection keptOpen = source.getConnection();
          Statement statement = keptOpen.createStatement()) {
        Schema.migrate(source, file().toString());
        statement.execute("CHECKPOINT SYNC");
      }
      if (!fromExisting) {
        keepToItsOwner(draft);
      }
      Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      // Half a draft may be what fills the disk.
      Files.deleteIfExists(draft);
    }
  }

  /** History holds the fleet's names, addresses and last good configs. */
  private static void keepToItsOwner(Path file) {
    try {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    } catch (IOException | UnsupportedOperationException volumeHasNoModes) {
      // Such a volume's mount decides who may read.
    }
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
