package dev.afterack.model.evidence;

import dev.afterack.model.content.Certificate;
import java.util.List;

/**
 * One entry of {@code /certs}: what one filter chain or cluster has loaded. It has no name.
 *
 * @param leaves {@code cert_chain}
 * @param authorities {@code ca_cert}
 */
public record TlsContext(List<Loaded> leaves, List<Loaded> authorities) {

  /**
   * A loaded certificate.
   *
   * @param path {@code <inline>} for anything that came through SDS
   */
  public record Loaded(String path, Certificate certificate) {}
}
