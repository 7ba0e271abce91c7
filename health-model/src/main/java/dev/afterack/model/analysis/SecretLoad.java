package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import java.util.List;

/**
 * Whether one secret's certificates are loaded where they are used.
 *
 * @param delivered what the dump shows
 * @param users the active listeners and clusters that use it
 * @param partners the other secrets in their TLS contexts
 * @param expected how many active TLS contexts should hold those certificates, under any name
 * @param loaded how many entries of {@code /certs} do
 * @param why for {@link Result#UNPROVEN}, what stands in the way
 */
public record SecretLoad(
    ResourceKey key,
    TlsMaterial delivered,
    List<ResourceKey> users,
    List<ResourceKey> partners,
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
    /** Several secrets show this certificate, and not all of them are loaded. */
    SUSPECT,
    UNPROVEN
  }

  public boolean isFault() {
    return result == Result.NOT_LOADED || result == Result.CORRUPT;
  }

  public boolean isAuthority() {
    return delivered.isAuthority();
  }
}
