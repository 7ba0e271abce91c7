package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Certificate;
import java.util.List;

/**
 * Whether one secret's certificates are loaded where they are used.
 *
 * @param delivered the leaf, or the CA bundle, that the dump shows
 * @param users the active listeners and clusters that use it
 * @param expected how many active TLS contexts should hold what was delivered
 * @param loaded how many entries of {@code /certs} do
 * @param why for {@link Result#UNPROVEN}, what stands in the way
 */
public record SecretLoad(
    ResourceKey key,
    boolean isAuthority,
    List<Certificate> delivered,
    List<ResourceKey> users,
    Result result,
    int expected,
    int loaded,
    String why) {

  /** What {@code /certs} shows. */
  public enum Result {
    LOADED,
    /** Some or all of its users lack it. */
    NOT_LOADED,
    /** What was delivered is no readable certificate. */
    CORRUPT,
    UNPROVEN
  }

  public boolean isFault() {
    return result == Result.NOT_LOADED || result == Result.CORRUPT;
  }
}
