package dev.afterack.model;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a resource's live contents came to be there, which the gates ask about.
 *
 * @param knownSince when Afterack first saw a resource of this name in this process
 * @param seenAt when it first saw these contents
 * @param receivedAt when Envoy says that it got them, on its clock
 * @param versions the versions that these contents are known to stand for
 * @param asIntended whether they are known to be what the control plane intends
 * @param leftOver whether Envoy merely still holds it: nothing active or warming refers to it
 * @param eras where old connections can outlive contents: the active ones, oldest first, as far
 *     back as they still matter
 * @param flaws its routes and overrides that have no effect; for a listener, also the overrides in
 *     its route tables
 * @param needsHandshake for a secret: whether it shares a TLS context with other certificates, and
 *     no handshake has shown Envoy picking it
 */
public record Provenance(
    Instant knownSince,
    Instant seenAt,
    @Nullable Instant receivedAt,
    List<String> versions,
    boolean asIntended,
    boolean leftOver,
    List<Era> eras,
    List<Flaw> flaws,
    boolean needsHandshake) {
  public static final Provenance NONE =
      new Provenance(
          Instant.MAX, Instant.MAX, null, List.of(), false, false, List.of(), List.of(), false);

  /**
   * A shadowed route, or a route or override that no filter reads.
   *
   * @param piece its virtual host's name, and itself
   * @param since when Afterack first saw it so
   */
  public record Flaw(FindingCode code, Value piece, Instant since) {}

  /**
   * A stretch of time with the same active contents.
   *
   * @param bypassUntil until when connections from before it may live on: null once none can, and
   *     {@link Instant#MAX} while no end is known
   * @param chainsSince on Envoy's clock, a time before which none of a listener's chains served
   */
  public record Era(Content content, @Nullable Instant bypassUntil, Instant chainsSince) {
    public Era(Content content, @Nullable Instant bypassUntil) {
      this(content, bypassUntil, Instant.MIN);
    }
  }
}
