package dev.afterack.collector.admin;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lets polls begin a few at a time, so that more work than we can do makes them late, and does not
 * fill the heap with half-read answers. It lives on the event loop.
 */
final class Admission {
  private static final Duration RECHECK = Duration.ofMillis(20);

  /** A poll, which tells whether its target has kept it waiting. Such a one takes no place. */
  record Ticket(Runnable begin, BooleanSupplier isKeptWaiting) {}

  private final Transport transport;
  private final int places;
  private final BooleanSupplier isBehind;
  private final Deque<Ticket> queue = new ArrayDeque<>();
  private final Set<Ticket> running = new HashSet<>();
  private boolean recheckIsSet;

  /** None begins while whoever takes the results {@code isBehind}. */
  Admission(Transport transport, int places, BooleanSupplier isBehind) {
    this.isBehind = isBehind;
    this.transport = transport;
    this.places = places;
  }

  /** Whoever is begun must call {@link #ended}. */
  void add(Ticket ticket, boolean urgent) {
    if (urgent) {
      queue.addFirst(ticket);
    } else {
      queue.addLast(ticket);
    }
    admit();
  }

  void ended(Ticket ticket) {
    running.remove(ticket);
    admit();
  }

  private void admit() {
    // While the workers are busy, it may be we who are slow.
    if (running.size() >= places && !queue.isEmpty() && transport.hasIdleWorkers()) {
      running.removeIf(ticket -> ticket.isKeptWaiting().getAsBoolean());
    }
    while (running.size() < places && !queue.isEmpty() && !isBehind.getAsBoolean()) {
      Ticket next = queue.remove();
      running.add(next);
      transport.onLoop(next.begin());
    }
    if (!queue.isEmpty() && !recheckIsSet) {
      recheckIsSet = true;
      transport.after(
          RECHECK,
          () -> {
            recheckIsSet = false;
            admit();
          });
    }
  }
}
