package dev.afterack.server.history;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/** A file system for H2 whose writes or syncs fail on demand. */
public final class FaultyDisk extends FilePathWrapper {
  static final AtomicBoolean FULL = new AtomicBoolean();
  static final AtomicBoolean SYNC_FAILS = new AtomicBoolean();

  /** Syncs hang while a test holds its permit. */
  static final Semaphore HEAD = new Semaphore(1);

  static StoreSettings under(Path directory) {
    FilePath.register(new FaultyDisk());
    return new StoreSettings(
        directory,
        "jdbc:h2:faulty:" + directory.resolve("history") + ";TRACE_LEVEL_FILE=0",
        null,
        null,
        Examples.RETENTION);
  }

  @Override
  public String getScheme() {
    return "faulty";
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    FileChannel file = getBase().open(mode);
    return new FileBaseDefault() {
      @Override
      public synchronized int read(ByteBuffer target, long position) throws IOException {
        return file.read(target, position);
      }

      @Override
      public synchronized int write(ByteBuffer source, long position) throws IOException {
        if (FULL.get()) {
          // Failing takes a moment, in which H2's other threads go on.
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(8));
          throw new IOException("No space left on device");
        }
        return file.write(source, position);
      }

      @Override
      public void force(boolean metadata) throws IOException {
        HEAD.acquireUninterruptibly();
        HEAD.release();
        if (SYNC_FAILS.get()) {
          throw new IOException("Input/output error");
        }
      }

      @Override
      public long size() throws IOException {
        return file.size();
      }

      @Override
      public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return file.tryLock(position, size, shared);
      }

      @Override
      protected void implTruncate(long size) throws IOException {
        file.truncate(size);
      }

      @Override
      protected void implCloseChannel() throws IOException {
        file.close();
      }
    };
  }
}
