package dev.afterack.collector.targets;

import java.time.Duration;

/** One target's way into a budget that many share. Implementations are thread-safe. */
public interface Turns {
  /** For a target that is under no budget. */
  Turns FREE =
      go -> {
        go.run();
        return whole -> {};
      };

  /** Why a read is wanted, most urgent first. */
  enum Need {
    /** A gate waits for it, and for few others. */
    AWAITED,
    /** A fault or a proof awaits a second read. */
    DOUBTED,
    AWAITED_AMONG_MANY,
    /** Something about it is faulty or pending. */
    SUSPECT,
    ROUTINE;

    /** The most proxies that a gate can wait for and still go before all others. */
    public static final int FEW = 32;
  }

  /** One read, from the asking to its end. */
  @FunctionalInterface
  interface Turn {
    /**
     * Ends it, or withdraws it if it still waits. Only the first call counts.
     *
     * @param whole whether the read succeeded, so that its size tells that of the next
     */
    void end(boolean whole);
  }

  /** Runs {@code go} once the read may begin, which can be at once. It must not block. */
  Turn ask(Runnable go);

  /** Sets the need that holds until the next call. */
  default void rank(Need need) {}

  /** Raises the need for a few seconds, so that it ends with the caller who waits. */
  default void press(Need need) {}

  /** How long the latest read had to wait, or the next has waited, whichever is longer. */
  default Duration delay() {
    return Duration.ZERO;
  }
}
