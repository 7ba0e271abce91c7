package dev.afterack.model.evidence;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a proxyless gRPC application says of itself, through its own CSDS.
 *
 * @param library such as {@code gRPC Java 1.85.1}; empty if not given
 * @param subscriptions a name is listed once for each xDS client of the process that asks for it
 */
public record GrpcClient(String library, List<Subscription> subscriptions) {
  /** The health flag of an endpoint that gRPC ignores, because its locality has no weight. */
  public static final String UNWEIGHTED = "locality_without_weight";

  /**
   * One resource in one xDS client's cache.
   *
   * @param scope the {@code client_scope}: a channel's target, {@code #server}, or empty
   * @param held the contents in use; null if there are none
   * @param refusedVersion empty unless it is {@code NACKED}
   * @param error redacted; empty if there is none
   */
  public record Subscription(
      ResourceKey key,
      String scope,
      Status status,
      @Nullable Dumped held,
      String refusedVersion,
      String error) {}

  /** How the latest news of a resource was taken. */
  public enum Status implements Word {
    REQUESTED,
    ACKED,
    NACKED,
    DOES_NOT_EXIST,
    /** The control plane sent an error in its place. */
    RECEIVED_ERROR,
    TIMEOUT
  }
}
