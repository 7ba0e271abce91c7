package dev.afterack.model.inventory;

import dev.afterack.model.Word;
import dev.afterack.model.content.Certificate;
import java.time.Duration;
import java.time.Instant;

/** Where a certificate stands in its lifetime. */
public enum Validity implements Word {
  EXPIRED,
  NOT_YET_VALID,
  /** In its last 14 days and its last tenth, since a mesh's never have more than hours left. */
  EXPIRING,
  VALID;

  private static final Duration LONGEST_NOTICE = Duration.ofDays(14);
  private static final int LIFETIME_SHARE = 10;

  public static Validity of(Certificate certificate, Instant now) {
    if (now.isAfter(certificate.notAfter())) {
      return EXPIRED;
    }
    if (now.isBefore(certificate.notBefore())) {
      return NOT_YET_VALID;
    }
    Duration share =
        Duration.between(certificate.notBefore(), certificate.notAfter()).dividedBy(LIFETIME_SHARE);
    Duration notice = share.compareTo(LONGEST_NOTICE) < 0 ? share : LONGEST_NOTICE;
    return now.isAfter(certificate.notAfter().minus(notice)) ? EXPIRING : VALID;
  }
}
