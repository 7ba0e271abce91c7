package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceState;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import java.util.List;

/** A certificate in use has expired, or every CA in a bundle has. */
final class CertificateExpired implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.CERTIFICATE_EXPIRED;
  }

  @Override
  public void check(Scene scene, Report report) {
    List<Claim> claims =
        Expiry.near(scene).stream()
            .filter(expiry -> expiry.hasPassed(scene.now()))
            .map(expiry -> expiry.claim(code(), "expired", "fail").state(ResourceState.FAILED))
            .toList();
    Crowds.raise(
        report,
        claims,
        "Deliver a renewed one. A file outside SDS is read again only when its filter chain or cluster changes.");
  }
}
