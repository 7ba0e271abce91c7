package dev.afterack.model.inventory;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Word;
import dev.afterack.model.content.Certificate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A leaf or CA bundle on one proxy.
 *
 * @param name the secret's, else the file's path, else its first user's type and name
 * @param resource what has to change for it to change
 * @param delivered the newest that Envoy was given; empty where no dump shows that
 * @param loaded what Envoy is shown to hold, or last was; empty if that is nothing, or not known
 */
public record CertificateItem(
    String name,
    Source source,
    Kind kind,
    ResourceKey resource,
    State state,
    String reason,
    List<Certificate> delivered,
    List<Certificate> loaded,
    Users users) {

  /** How Envoy gets it. */
  public enum Source implements Word {
    SECRET,
    FILE,
    INLINE
  }

  /** Whether it is presented to peers, or verifies them. */
  public enum Kind implements Word {
    LEAF,
    CA
  }

  /** Whether the newest is loaded, worst first. Expiry is another matter. */
  public enum State implements Word {
    NOT_LOADED,
    /** Referenced, and never delivered. */
    MISSING,
    /** The proxy has no fresh evidence. */
    UNKNOWN,
    UNVERIFIED,
    PENDING,
    LOADED;

    public boolean isFault() {
      return this == NOT_LOADED || this == MISSING;
    }
  }

  /** The certificate whose expiry ends its use: a bundle works while any of its CAs is valid. */
  public Optional<Certificate> lastToExpire() {
    List<Certificate> inUse = loaded.isEmpty() && !state.isFault() ? delivered : loaded;
    return inUse.stream().max(Comparator.comparing(Certificate::notAfter));
  }

  CertificateItem unknown(String cause) {
    return new CertificateItem(
        name, source, kind, resource, State.UNKNOWN, cause, delivered, loaded, users);
  }
}
