package dev.afterack.model.evidence;

import dev.afterack.model.BlindSpot;
import org.jspecify.annotations.Nullable;

/**
 * The state of one source for one proxy. Configured, with neither an answer nor a failure, means
 * that the first poll has not ended.
 *
 * @param latest the last good answer, however old
 * @param failure why the latest poll failed; null if it did not
 * @param stretch why its polls are further apart than the interval; null if they are not
 */
public record Feed<T>(
    boolean configured,
    @Nullable T latest,
    @Nullable PollFailure failure,
    @Nullable BlindSpot stretch) {
  public Feed(boolean configured, @Nullable T latest, @Nullable PollFailure failure) {
    this(configured, latest, failure, null);
  }

  public Feed<T> stretched(BlindSpot why) {
    return new Feed<>(configured, latest, failure, why);
  }

  /** No such source is set up. */
  public static <T> Feed<T> none() {
    return new Feed<>(false, null, null);
  }

  /** An optional source is not to be had, for this reason. It counts as not set up. */
  public static <T> Feed<T> lacking(PollFailure why) {
    return new Feed<>(false, null, why);
  }

  public static <T> Feed<T> awaited() {
    return new Feed<>(true, null, null);
  }

  public static <T> Feed<T> of(T answer) {
    return new Feed<>(true, answer, null);
  }

  /** Whether its first poll has yet to end. */
  public boolean awaitsFirstPoll() {
    return configured && latest == null && failure == null;
  }

  public Feed<T> failed(PollFailure cause) {
    return new Feed<>(true, latest, cause);
  }
}
