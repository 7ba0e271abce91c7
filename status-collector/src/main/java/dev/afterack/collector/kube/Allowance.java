package dev.afterack.collector.kube;

/** The bytes that reads may spend now. Times are in nanoseconds. Not thread-safe. */
final class Allowance {
  private static final double NANOS_PER_SECOND = 1e9;

  /** What cannot wait, such as the watch of the pods, leaves the rest to the reads. */
  private static final double MOST_FOR_OVERHEAD = 0.75;

  private static final int SECONDS_OF_OVERHEAD_KEPT = 60;

  /** Per second. It is also the most that is saved up. */
  private double rate = Long.MAX_VALUE;

  private double balance = rate;
  private double overhead;
  private long accruedAt;

  Allowance(long now) {
    accruedAt = now;
  }

  void accrue(long now, double bytesPerSecond) {
    if (bytesPerSecond < rate) {
      balance = Math.min(balance, bytesPerSecond);
    }
    rate = bytesPerSecond;
    double gain = rate * (double) (now - accruedAt) / NANOS_PER_SECOND;
    accruedAt = now;
    double paid = Math.min(overhead, gain * MOST_FOR_OVERHEAD);
    overhead = Math.min(overhead - paid, rate * SECONDS_OF_OVERHEAD_KEPT);
    balance = Math.max(balance, Math.min(rate, balance + gain - paid));
  }

  boolean isInCredit() {
    return balance > 0;
  }

  /** It may go into debt, since nobody knows the size of an answer beforehand. */
  void spend(long bytes) {
    balance -= (double) bytes;
  }

  void refund(long bytes) {
    if (bytes > 0) {
      balance = Math.min(balance, rate) + (double) bytes;
    }
  }

  void owe(long overheadBytes) {
    overhead += (double) overheadBytes;
  }
}
