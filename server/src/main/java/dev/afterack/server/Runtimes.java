package dev.afterack.server;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** The Vert.x that the commands run on. */
public final class Runtimes {
  private static final int MAX_EVENT_LOOPS = 4;

  private Runtimes() {}

  /** It writes no files, so that it runs on a read-only file system. */
  public static Vertx vertx() {
    int cores = Runtime.getRuntime().availableProcessors();
    return Vertx.vertx(
        new VertxOptions()
            .setEventLoopPoolSize(Math.min(MAX_EVENT_LOOPS, Math.max(2, cores)))
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setClassPathResolvingEnabled(false)
                    .setFileCachingEnabled(false)));
  }
}
