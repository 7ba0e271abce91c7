package dev.afterack.server.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Allows a number of early polls in any window of time. */
final class PollBudget {
  private final int polls;
  private final Duration window;
  private final Deque<Instant> spent;

  PollBudget(int polls, Duration window) {
    this.polls = polls;
    this.window = window;
    this.spent = new ArrayDeque<>(polls);
  }

  boolean take(Instant now) {
    spent.removeIf(at -> at.isAfter(now) || !at.plus(window).isAfter(now));
    return spent.size() < polls && spent.add(now);
  }
}
