package dev.afterack.server.replicas;

import com.google.common.hash.Hashing;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/**
 * What a replica last learned of its lease.
 *
 * @param live the epochs of all replicas, oldest first
 * @param until by {@link System#nanoTime}; the database lets the lease run at least that long
 */
record Standing(long epoch, List<Long> live, long until) {
  static final Standing NONE = new Standing(0, List.of(), 0);

  boolean holds() {
    return epoch != 0 && System.nanoTime() - until < 0;
  }

  boolean isAlone() {
    return live.equals(List.of(epoch));
  }

  /** The oldest replica sends the alerts, so that this passes on only when its lease has ended. */
  boolean leads() {
    return holds() && live.indexOf(epoch) == 0;
  }

  /** Rendezvous hashing: a replica that comes or goes moves only its own share. */
  boolean prefers(String digest) {
    long seed = HexFormat.fromHexDigitsToLong(digest, 0, 16);
    Comparator<Long> byWeight =
        Comparator.comparingLong(
            other ->
                Hashing.murmur3_128().newHasher().putLong(seed).putLong(other).hash().asLong());
    return Collections.max(live, byWeight) == epoch;
  }
}
