package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Certificate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A leaf or CA bundle that an active TLS context holds.
 *
 * @param owner the listener or cluster
 * @param secret null where the owner holds or names it itself
 * @param configured what the config shows
 * @param held the certificates in use; null if they are not known
 * @param isSuperseded whether another context has since loaded other contents from the same file
 */
public record HeldCertificate(
    ResourceKey owner,
    TlsUser user,
    @Nullable ResourceKey secret,
    TlsMaterial configured,
    @Nullable TlsMaterial held,
    boolean isSuperseded) {

  /** The resource that has to change for it to change. */
  public ResourceKey subject() {
    return secret != null ? secret : owner;
  }

  public Optional<Certificate> lastToExpire() {
    return held == null ? Optional.empty() : held.lastToExpire();
  }

  /** Such as {@code the certificate /etc/tls.crt of listener "web"}. */
  public String described() {
    return (configured.isAuthority() ? "the CA bundle " : "the certificate ")
        + (configured.path().isEmpty() ? "" : configured.path() + " ")
        + (secret != null ? "in " : "of ")
        + subject().described();
  }
}
