package dev.afterack.server.cli;

import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks a gate in short held requests, so that progress shows, until it passes or time is up. */
final class GateWait {
  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

  private static final Duration HOLD = Duration.ofSeconds(1);
  private static final Duration LONGEST_ANSWER = Duration.ofSeconds(30);

  /** How far past the timeout the last request may run. */
  private static final Duration OVERRUN = Duration.ofSeconds(5);

  /** A gate may need one more read once {@code passesAt} has come. */
  private static final Duration AFTER_PASSES_AT = Duration.ofSeconds(30);

  /** Time since the command started, by a clock that nobody sets. */
  interface Stopwatch {
    Duration elapsed();

    default void sleep(Duration duration) throws InterruptedException {
      Thread.sleep(duration.toMillis());
    }

    static Stopwatch start() {
      long startedAt = System.nanoTime();
      return () -> Duration.ofNanos(System.nanoTime() - startedAt);
    }
  }

  /**
   * How things stand.
   *
   * @param answer the latest one, if there has been any
   * @param trouble why the latest request got no answer; null if it got one
   */
  record Standing(@Nullable GateAnswer answer, @Nullable String trouble, Duration elapsed) {
    /** An answer from before the server went away tells nothing of now. */
    GateAnswer current() {
      return trouble == null && answer != null
          ? answer
          : new GateAnswer(
              GateStatus.UNKNOWN, String.valueOf(trouble), 0, 0, List.of(), null, null);
    }

    int exitCode() {
      return switch (current().status()) {
        case PASS -> ExitCode.PASSES;
        case FAIL -> ExitCode.FAILS;
        case PENDING, UNKNOWN -> ExitCode.CANNOT_TELL;
      };
    }
  }

  private final String gate;
  private final Map<String, List<String>> parameters;
  private final @Nullable Duration timeout;
  private final boolean failFast;

  /**
   * Without a timeout, it takes the default and also waits out a {@code passesAt} known by then.
   */
  GateWait(
      String gate,
      Map<String, List<String>> parameters,
      @Nullable Duration timeout,
      boolean failFast) {
    this.gate = gate;
    this.parameters = parameters;
    this.timeout = timeout;
    this.failFast = failFast;
  }

  Standing run(GateSource source, Stopwatch clock, Consumer<Standing> progress)
      throws InterruptedException {
    Duration limit = Objects.requireNonNullElse(timeout, DEFAULT_TIMEOUT);
    GateAnswer answer = null;
    while (true) {
      Duration askedAt = clock.elapsed();
      Duration left = max(limit.minus(askedAt), Duration.ofMillis(1));
      Duration hold = min(HOLD, left);
      String trouble = null;
      try {
        answer = source.ask(gate, request(askedAt, hold), min(LONGEST_ANSWER, left.plus(OVERRUN)));
        if (timeout == null && askedAt.compareTo(DEFAULT_TIMEOUT) < 0) {
          limit = max(DEFAULT_TIMEOUT, clock.elapsed().plus(untilItPasses(answer)));
        }
      } catch (IOException e) {
        trouble = String.valueOf(e.getMessage());
      }
      Standing standing = new Standing(answer, trouble, clock.elapsed());
      GateStatus status = standing.current().status();
      if (status == GateStatus.PASS
          || (failFast && status == GateStatus.FAIL)
          || standing.elapsed().compareTo(limit) >= 0) {
        return standing;
      }
      progress.accept(standing);
      // A request that was not held is not repeated at once.
      clock.sleep(max(askedAt.plus(hold).minus(clock.elapsed()), Duration.ZERO));
    }
  }

  /**
   * Every request counts the reads since the command started. Its time on the way can only move
   * that moment later, and so can the thousandth that is left off for clocks that run unevenly.
   */
  private Map<String, List<String>> request(Duration elapsed, Duration hold) {

    Map<String, List<String>> request = new LinkedHashMap<>(parameters);
    request.put("maxAge", List.of(exactly(elapsed.minus(elapsed.dividedBy(1_000)))));
    request.put("wait", List.of(exactly(hold)));
    request.put("failFast", List.of(String.valueOf(failFast)));
    return request;
  }

  /** As a parameter's value, to the millisecond and never below zero. */
  static String exactly(Duration duration) {
    long millis = Math.max(0, duration.toMillis());
    return millis / 1_000 + "s" + millis % 1_000 + "ms";
  }

  /** Measured from the evidence, so that both times are by the server's clock. */
  private static Duration untilItPasses(GateAnswer answer) {
    if (answer.passesAt() == null || answer.evidenceAt() == null) {
      return Duration.ZERO;
    }
    return Duration.between(answer.evidenceAt(), answer.passesAt()).plus(AFTER_PASSES_AT);
  }

  private static Duration min(Duration a, Duration b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  private static Duration max(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }
}
