package dev.afterack.collector.admin;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/** Lets first polls, which read everything, start a few at a time. It lives on the event loop. */
final class FirstPolls {
  private static final int AT_ONCE = 8;
  private static final Duration RECHECK = Duration.ofMillis(50);

  private final Transport transport;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int running;
  private boolean recheckIsSet;

  FirstPolls(Transport transport) {
    this.transport = transport;
  }

  /** Whoever is started must call {@link #ended} once. */
  void add(Runnable start) {
    waiting.add(start);
    startUpTo(AT_ONCE);
  }

  void ended() {
    running--;
    startUpTo(AT_ONCE);
  }

  private void startUpTo(int limit) {
    while (running < limit && !waiting.isEmpty()) {
      running++;
      transport.onLoop(waiting.remove());
    }
    if (!waiting.isEmpty() && !recheckIsSet) {
      recheckIsSet = true;
      transport.after(RECHECK, this::recheck);
    }
  }

  /** Idle workers mean that the running polls wait for their targets, which may hang. */
  private void recheck() {
    recheckIsSet = false;
    startUpTo(transport.hasIdleWorkers() ? running + AT_ONCE : AT_ONCE);
  }
}
