package dev.afterack.collector.credentials;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One side of TLS, as a config gives it.
 *
 * @param caFile PEM certificates to trust in place of the JDK's
 * @param certFile this side's certificate, and then its intermediates
 * @param keyFile null if the key is in {@code certFile}
 * @param serverName what the server's certificate must name, in place of the host that is dialled
 * @param insecureSkipVerify whether any server's certificate will do
 */
public record TlsSettings(
    @Nullable Path caFile,
    @Nullable Path certFile,
    @Nullable Path keyFile,
    @Nullable String serverName,
    boolean insecureSkipVerify) {
  /** Trusts what the JDK trusts, and has no certificate. */
  public static final TlsSettings DEFAULT = new TlsSettings(null, null, null, null, false);

  /** Throws {@link IllegalArgumentException} for settings that contradict each other. */
  public TlsSettings {
    if (keyFile != null && certFile == null) {
      throw new IllegalArgumentException("keyFile alone (expected: certFile beside it)");
    }
    if (insecureSkipVerify && caFile != null) {
      throw new IllegalArgumentException(
          "caFile beside insecureSkipVerify, which ignores it (expected: one of the two)");
    }
  }
}
