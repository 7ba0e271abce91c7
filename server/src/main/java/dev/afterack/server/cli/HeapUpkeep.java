package dev.afterack.server.cli;

import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Starts a collection now and then, if the launcher asks for that, which then also makes it a
 * concurrent one. G1 shrinks its heap only in such a cycle, and starts none by itself while the
 * heap grows as fast as the garbage. Its own timer counts from the last pause, so it never fires.
 */
final class HeapUpkeep {
  private HeapUpkeep() {}

  static void start() {
    long seconds = Long.getLong("afterack.collectEverySeconds", 0);
    if (seconds > 0) {
      var unused =
          Executors.newSingleThreadScheduledExecutor(HeapUpkeep::daemon)
              .scheduleWithFixedDelay(System::gc, seconds, seconds, TimeUnit.SECONDS);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "afterack-heap");
    thread.setDaemon(true);
    return thread;
  }
}
