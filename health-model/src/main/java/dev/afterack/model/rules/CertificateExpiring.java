package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import java.util.List;

/** A certificate in use has under a tenth of its lifetime left, and at most 14 days. */
final class CertificateExpiring implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.CERTIFICATE_EXPIRING;
  }

  @Override
  public void check(Scene scene, Report report) {
    List<Claim> claims =
        Expiry.near(scene).stream()
            .filter(expiry -> !expiry.hasPassed(scene.now()))
            .map(expiry -> expiry.claim(code(), "expires", "will fail from then on"))
            .toList();
    Crowds.raise(report, claims, "Renew it, and find out why that has not happened by itself.");
  }
}
