package dev.afterack.collector.kube;

import dev.afterack.collector.targets.Turns;
import dev.afterack.collector.targets.Turns.Need;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which read through the API server begins next, so that their bytes keep to a rate on
 * average. A read that has begun is never slowed, since that would look like a slow proxy.
 * Thread-safe.
 */
public final class ByteBudget {
  /** After so many reads for gates another goes, and after so many of those the oldest. */
  private static final int MOST_IN_A_ROW = 3;

  /** A read sets aside what the last one took, and this much while no read has ended. */
  private static final long GUESSED_SIZE = 1_000_000;

  /** Where the path is slower than the budget, more reads at once would only time out together. */
  private static final int SECONDS_OF_BUDGET_IN_FLIGHT = 2;

  /** A read that gets less in so long hangs or trickles, and is in nobody's way. */
  private static final long STRIDE = 64 << 10;

  private static final long STALLED_AFTER = Duration.ofSeconds(2).toNanos();

  /** A held request asks again twice a second. */
  private static final long PRESSED_FOR = Duration.ofSeconds(3).toNanos();

  /** One place in so many is kept for waiting gates, since targets that hang can fill the rest. */
  private static final int KEPT_ONE_IN = 8;

  /** Targets whose last read hung get one place in so many. */
  private static final int FOR_THE_STUCK_ONE_IN = 2;

  private final int places;
  private final LongSupplier nanos;
  private final Consumer<Runnable> soon;
  private final Allowance allowance;
  private final Set<Read> waiting = new LinkedHashSet<>();
  private final Set<Read> running = new LinkedHashSet<>();
  private DoubleSupplier bytesPerSecond = () -> Long.MAX_VALUE;
  private long sizeOfFirstReads = GUESSED_SIZE;
  private int outOfTurn;
  private int forGates;
  private boolean retryIsSet;

  /**
   * Starts without a limit on bytes.
   *
   * @param places how many reads may run at once
   * @param soon runs a task a moment later
   */
  ByteBudget(int places, LongSupplier nanos, Consumer<Runnable> soon) {
    this.places = places;
    this.nanos = nanos;
    this.soon = soon;
    this.allowance = new Allowance(nanos.getAsLong());
  }

  /** The rate is asked for at each choice, and must not block. */
  public synchronized void limitTo(DoubleSupplier rate) {
    bytesPerSecond = rate;
  }

  public synchronized Duration longestWait() {
    return waiting.isEmpty() ? Duration.ZERO : waiting.iterator().next().waited();
  }

  public synchronized long waitingLongerThan(Duration limit) {
    return waiting.stream().takeWhile(read -> read.waited().compareTo(limit) > 0).count();
  }

  Account account() {
    return new Account();
  }

  /** Counts bytes that belong to no read. */
  synchronized void overhead(long bytes) {
    // So that time from before them does not pay for them.
    allowance.accrue(nanos.getAsLong(), bytesPerSecond.getAsDouble());
    allowance.owe(bytes);
  }

  private void admit() {
    long now = nanos.getAsLong();
    allowance.accrue(now, bytesPerSecond.getAsDouble());

    for (Read next = choose(now); next != null; next = choose(now)) {

      next.begin(now);
    }
    if (!waiting.isEmpty() && !retryIsSet) {
      retryIsSet = true;
      soon.accept(this::retry);
    }
  }

  private synchronized void retry() {
    retryIsSet = false;
    admit();
  }

  private @Nullable Read choose(long now) {
    if (waiting.isEmpty() || running.size() >= places) {
      return null;
    }
    Read awaited = null;
    Read best = null;
    Need bestNeed = Need.ROUTINE;
    boolean mayBeStuck =
        running.stream().filter(read -> read.account.stuck).count() * FOR_THE_STUCK_ONE_IN < places;
    for (Read read : waiting) {
      Need need = read.account.need(now);
      if (need == Need.AWAITED) {
        awaited = awaited == null ? read : awaited;
      } else if ((mayBeStuck || !read.account.stuck)
          && (best == null || (outOfTurn < MOST_IN_A_ROW && need.compareTo(bestNeed) < 0))) {
        best = read;
        bestNeed = need;
      }
    }
    // A gate need not wait while the debts of others are paid off.
    if (awaited != null && forGates < MOST_IN_A_ROW) {
      forGates++;
      return awaited;
    }
    if (!hasRoom(now)) {
      return null;
    }
    forGates = 0;
    if (best == null || running.size() >= places - places / KEPT_ONE_IN) {
      return awaited;
    }
    outOfTurn = outOfTurn < MOST_IN_A_ROW && bestNeed != Need.ROUTINE ? outOfTurn + 1 : 0;
    return best;
  }

  private boolean hasRoom(long now) {
    long inFlight =
        running.stream()
            .filter(read -> read.movesUntil - now > 0)
            .mapToLong(read -> read.size + read.reserved)
            .sum();
    return allowance.isInCredit()
        && (double) inFlight < SECONDS_OF_BUDGET_IN_FLIGHT * bytesPerSecond.getAsDouble();
  }

  /** The turns of one target, and the meter of its bytes. */
  final class Account implements Turns {
    private final Map<Need, Long> pressedAt = new EnumMap<>(Need.class);
    private Need rank = Need.ROUTINE;
    private @Nullable Read latest;
    private Duration lastWait = Duration.ZERO;
    private long lastSize;
    private boolean failed;
    private boolean stuck;

    @Override
    public Turn ask(Runnable go) {
      synchronized (ByteBudget.this) {
        Read read = new Read(this, go);
        latest = read;
        waiting.add(read);
        admit();
        return read;
      }
    }

    @Override
    public void rank(Need need) {
      synchronized (ByteBudget.this) {
        rank = need;
      }
    }

    @Override
    public void press(Need need) {
      synchronized (ByteBudget.this) {
        pressedAt.put(need, nanos.getAsLong());
      }
    }

    @Override
    public Duration delay() {
      synchronized (ByteBudget.this) {
        Duration current =
            latest != null && waiting.contains(latest) ? latest.waited() : Duration.ZERO;
        return current.compareTo(lastWait) > 0 ? current : lastWait;
      }
    }

    void count(long bytes) {
      synchronized (ByteBudget.this) {
        if (latest != null && running.contains(latest)) {
          latest.use(bytes);
        } else {
          overhead(bytes);
        }
      }
    }

    private Need need(long now) {
      if (pressedAt.isEmpty()) {
        return rank;
      }
      pressedAt.values().removeIf(at -> now - at > PRESSED_FOR);
      return pressedAt.keySet().stream()
          .filter(pressed -> pressed.compareTo(rank) < 0)
          .findFirst()
          .orElse(rank);
    }

    private long expectedSize() {
      return lastSize > 0 ? lastSize : sizeOfFirstReads;
    }
  }

  private final class Read implements Turns.Turn {
    final Account account;
    final Runnable go;

    final long since = nanos.getAsLong();
    long reserved;
    long size;
    long movesUntil;

    Read(Account account, Runnable go) {
      this.account = account;
      this.go = go;
    }

    Duration waited() {
      return Duration.ofNanos(nanos.getAsLong() - since);
    }

    void begin(long now) {
      movesUntil = account.failed ? now : now + STALLED_AFTER;
      account.lastWait = waited();
      waiting.remove(this);
      running.add(this);
      reserved = account.expectedSize();
      allowance.spend(reserved);
      go.run();
    }

    void use(long bytes) {
      long covered = Math.min(reserved, bytes);
      if ((size + bytes) / STRIDE > size / STRIDE) {
        movesUntil = nanos.getAsLong() + STALLED_AFTER;
      }
      size += bytes;
      reserved -= covered;
      allowance.spend(bytes - covered);
    }

    @Override
    public void end(boolean whole) {
      synchronized (ByteBudget.this) {
        waiting.remove(this);
        if (running.remove(this)) {
          allowance.refund(reserved);
          account.failed = !whole;
          account.stuck = !whole && waited().minus(account.lastWait).toNanos() >= STALLED_AFTER;
          if (whole) {
            sizeOfFirstReads = account.lastSize == 0 ? size : sizeOfFirstReads;
            account.lastSize = size;
          }
          admit();
        }
      }
    }
  }
}
