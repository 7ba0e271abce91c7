package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.HeldCertificate;
import dev.afterack.model.analysis.HeldCertificates;
import dev.afterack.model.analysis.TlsUser;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.inventory.Validity;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The certificate that ends the use of one resource's TLS material first.
 *
 * @param users the listeners and clusters that hold it
 */
record Expiry(HeldCertificate held, Certificate certificate, Set<ResourceKey> users) {
  private static final Function<Scene, Collection<Expiry>> ANALYSIS = Expiry::find;

  /** One for each resource that has a certificate in its last days, or past them. */
  static Collection<Expiry> near(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private static Collection<Expiry> find(Scene scene) {
    Map<ResourceKey, Expiry> bySubject = new TreeMap<>();
    for (HeldCertificate held : HeldCertificates.of(scene)) {
      Certificate certificate = held.lastToExpire().orElse(null);
      if (certificate == null || !isNear(certificate, scene.now()) || isWaived(scene, held)) {
        continue;
      }
      bySubject
          .merge(
              held.subject(),
              new Expiry(held, certificate, new TreeSet<>()),
              (first, next) ->
                  next.certificate.notAfter().isBefore(first.certificate.notAfter()) ? next : first)
          .users
          .add(held.owner());
    }
    return bySubject.values();
  }

  private static boolean isNear(Certificate certificate, Instant now) {
    Validity validity = Validity.of(certificate, now);
    return validity == Validity.EXPIRING || validity == Validity.EXPIRED;
  }

  private static boolean isWaived(Scene scene, HeldCertificate held) {
    TlsUser user = held.user();
    return held.configured().isAuthority()
        && (user.validation(scene.graph(), "allow_expired_certificate").isTrue()
            || user.acceptsUntrusted(scene.graph()));
  }

  boolean hasPassed(Instant now) {
    return now.isAfter(certificate.notAfter());
  }

  /** The message holds no time left, so that it stays the same from poll to poll. */
  Claim claim(FindingCode code, String expires, String fail) {
    String who =
        held.configured().isAuthority()
            ? "handshakes that it verifies on "
            : "peers that verify it on ";
    return new Claim(
            code,
            held.subject(),
            held.described()
                + " (serial "
                + certificate.serial()
                + ") "
                + expires
                + " at "
                + certificate.notAfter()
                + "; "
                + who
                + Sentences.resources(users)
                + " "
                + fail
                + ".")
        .related(users)
        .excerpt(
            held.configured().equals(held.held()) ? "/config_dump" : "/certs",
            "serial "
                + certificate.serial()
                + ", valid from "
                + certificate.notBefore()
                + " to "
                + certificate.notAfter());
  }
}
