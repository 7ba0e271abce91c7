package dev.afterack.controlplane.client;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableSet;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One wait for a gate: a chain of held requests, of which one is open at a time. */
final class GateWait {
  /** Under the idle timeout of the usual gateways. */
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(10);

  /** While an earlier failure stands, a request that ends on failure would not be held at all. */
  private static final Duration RECHECK = Duration.ofSeconds(1);

  /** The last request ends with the timeout, and its answer has the reasons. */
  private static final Duration LAST_ANSWER = Duration.ofSeconds(1);

  private final Endpoint endpoint;
  private final Gate gate;
  private final Duration timeout;
  private final Duration silenceLimit;
  private final Blame blame;
  private final Stopwatch sinceCall = Stopwatch.createStarted();
  private final Stopwatch readAge = Stopwatch.createStarted();
  private final Backoff backoff = new Backoff();
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private volatile CompletableFuture<?> step = CompletableFuture.completedFuture(null);
  private volatile GateAnswer last;

  private GateWait(Endpoint endpoint, Gate gate, Duration timeout, Duration silenceLimit) {
    this.endpoint = endpoint;
    this.gate = gate;
    this.timeout = timeout;
    this.silenceLimit = silenceLimit;
    blame = new Blame(gate, Instant.now());
    last = GateAnswer.unknown("Afterack at " + endpoint + " has not answered.");
  }

  static CompletableFuture<Outcome> start(
      Endpoint endpoint, Gate gate, Duration timeout, Duration silenceLimit) {
    var wait = new GateWait(endpoint, gate, timeout, silenceLimit);
    CompletableFuture<Void> deadline = after(timeout.plus(LAST_ANSWER).toMillis());
    var unusedTimer = deadline.thenRunAsync(() -> wait.end(Outcome.Kind.TIMED_OUT));
    var unused =
        wait.outcome.whenComplete(
            (ended, failure) -> {
              deadline.cancel(false);
              wait.step.cancel(true);
            });
    wait.ask(Set.of());
    return wait.outcome;
  }

  /**
   * The {@code blamed} are proxies whose failure, if it is still there, is that of what is awaited.
   */
  private void ask(Set<String> blamed) {
    Duration left = timeout.minus(sinceCall.elapsed());
    if (left.toMillis() <= 0) {
      end(Outcome.Kind.TIMED_OUT);
      return;
    }
    boolean outwaitFailure = last.status() == GateAnswer.Status.FAIL && blamed.isEmpty();
    Duration hold = Collections.min(List.of(left, outwaitFailure ? RECHECK : LONGEST_HOLD));
    Parameters query =
        gate.parameters
            .plus("wait", hold.toMillis() + "ms")
            .plus("failFast", Boolean.toString(!outwaitFailure));
    if (!gate.name.equals("readiness")) {
      // An age needs no common clock, and time on the wire only makes it stricter.
      query =
          query.plus(
              "maxAge",
              Math.min(readAge.elapsed().toMillis(), Duration.ofHours(1).toMillis()) + "ms");
    }
    then(
        endpoint.askGate(gate.name, query, hold.plus(silenceLimit)),
        answer -> judge(answer, blamed));
  }

  private void judge(GateAnswer answer, Set<String> blamed) {
    last = answer;
    backoff.reset();
    List<String> failing =
        answer.failures().stream()
            .filter(one -> one.status() == GateAnswer.Status.FAIL)
            .map(GateAnswer.Failure::proxy)
            .toList();
    if (answer.pass()) {
      end(Outcome.Kind.EFFECTIVE);
    } else if (answer.status() != GateAnswer.Status.FAIL) {
      askAgainSoon();
    } else if (failing.stream().filter(blamed::contains).count() > allowance()) {
      end(Outcome.Kind.FAILED);
    } else {
      investigate(failing.iterator(), Set.of());
    }
  }

  /** Looks at the failing proxies one by one, until more are to blame than the gate allows. */
  private void investigate(Iterator<String> failing, Set<String> blamed) {
    ResourceId resource = gate.subject;
    if (blamed.size() > allowance()) {
      // The gate's failure was read before the contents were, so only its next one is theirs.
      readAge.reset().start();
      ask(blamed);
    } else if (resource == null || !failing.hasNext()) {
      askAgainSoon();
    } else {
      String proxy = failing.next();
      then(
          endpoint.resource(proxy, resource, silenceLimit),
          status ->
              investigate(
                  failing,
                  status.filter(blame::fallsOnAwaited).isPresent() ? plus(blamed, proxy) : blamed));
    }
  }

  private static Set<String> plus(Set<String> proxies, String proxy) {
    return ImmutableSet.<String>builder().addAll(proxies).add(proxy).build();
  }

  /** How many proxies may fail. The gate has accepted {@code min}, so it is well-formed. */
  private int allowance() {
    String percent =
        gate.parameters.values("min").stream().findFirst().orElse("100%").replace("%", "");
    BigDecimal needed =
        new BigDecimal(percent).multiply(BigDecimal.valueOf(last.total())).movePointLeft(2);
    return last.total() - needed.setScale(0, RoundingMode.CEILING).intValue();
  }

  private void askAgainSoon() {
    long left = timeout.minus(sinceCall.elapsed()).toMillis();
    then(after(Math.min(left, backoff.nextMillis())), unused -> ask(Set.of()));
  }

  private <T> void then(CompletableFuture<T> next, Consumer<T> action) {
    step = next;
    if (outcome.isDone()) {
      next.cancel(true);
      return;
    }
    var unused =
        next.thenAcceptAsync(action)
            .exceptionally(
                failure -> {
                  recoverFrom(Objects.requireNonNullElse(failure.getCause(), failure));
                  return null;
                });
  }

  private void recoverFrom(Throwable failure) {
    if (failure instanceof AfterackException trouble && trouble.isTemporary()) {
      last = GateAnswer.unknown(String.valueOf(trouble.getMessage()));
      askAgainSoon();
    } else {
      outcome.completeExceptionally(failure);
    }
  }

  private void end(Outcome.Kind kind) {
    outcome.complete(new Outcome(kind, last));
  }

  private static CompletableFuture<Void> after(long millis) {
    return new CompletableFuture<Void>().completeOnTimeout(null, millis, TimeUnit.MILLISECONDS);
  }
}
