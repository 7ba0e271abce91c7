package dev.afterack.model.evidence;

import dev.afterack.model.Word;
import java.time.Instant;

/**
 * Why a poll gave no evidence.
 *
 * @param message for a person, naming the address and request; it holds nothing secret
 * @param at when the failed poll began
 * @param grpc whether the target is a gRPC application
 */
public record PollFailure(Cause cause, String message, Instant at, boolean grpc) {
  public PollFailure(Cause cause, String message, Instant at) {
    this(cause, message, at, false);
  }

  /** The kinds of failure. */
  public enum Cause implements Word {
    /** Nothing listens there, or the socket file is gone. */
    REFUSED,
    TIMEOUT,
    /** Any other network, name or TLS trouble. */
    UNREACHABLE,
    /** The answer was 401 or 403. */
    FORBIDDEN,
    /** Something else answers there. */
    NOT_ENVOY,
    /** The answer is malformed, cut short or above a limit. */
    BAD_ANSWER
  }
}
