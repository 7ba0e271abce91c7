package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.SecretLoad;
import dev.afterack.model.analysis.SecretLoad.Result;
import dev.afterack.model.analysis.SecretLoads;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Intended;
import java.util.List;

/** The newest secret is not what all of its users have loaded, whatever was ACKed. */
final class SecretNotLoaded implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.SECRET_NOT_LOADED;
  }

  @Override
  public void check(Scene scene, Report report) {
    SecretLoads loads = SecretLoads.of(scene);
    for (SecretLoad load : loads.all()) {
      if (load.result() == Result.LOADED) {
        report.prove(
            load.key(),
            "Loaded by "
                + Sentences.resources(load.users())
                + ", as /certs shows: "
                + serials(load.delivered())
                + ".");
      } else if (load.result() == Result.UNPROVEN) {
        report.mark(load.key(), ResourceState.UNVERIFIED, load.why());
      } else {
        report.serving(
            load.key(), load.loaded() > 0 || !loads.unexplained(load.isAuthority()).isEmpty());
        if (loads.partners(load.key()).stream().noneMatch(partner -> blocks(partner, load))) {
          report.raise(claim(scene, loads, load));
        }
      }
    }
  }

  /** A context loads all of its secrets or none, so one bad secret keeps good ones out. */
  private static boolean blocks(SecretLoad cause, SecretLoad other) {
    if (!cause.isFault() || !other.isFault() || other.result() == Result.CORRUPT) {
      return false;
    }
    // A readable bundle cannot fail by itself, while a readable leaf may have the wrong key.
    return cause.result() == Result.CORRUPT || (other.isAuthority() && !cause.isAuthority());
  }

  private Claim claim(Scene scene, SecretLoads loads, SecretLoad load) {
    ResourceKey key = load.key();
    List<Certificate> older = loads.unexplained(load.isAuthority());
    Intended intended = scene.intended(key);
    String nack = intended == null ? "" : intended.error();
    boolean refused = !nack.isEmpty() || Subscriptions.total(scene, key, "update_rejected") > 0;
    Claim claim =
        new Claim(
                code(),
                key,
                key.described() + " " + fault(load) + "; " + traffic(load, older) + ".")
            .state(refused ? ResourceState.REJECTED : ResourceState.FAILED)
            .related(load.users())
            .excerpt(
                "/config_dump",
                "delivered: "
                    + (load.delivered().isEmpty()
                        ? "no readable certificate"
                        : serials(load.delivered())))
            .excerpt(
                "/certs",
                load.loaded()
                    + " of "
                    + Sentences.count(load.expected(), "TLS context")
                    + " hold it"
                    + (older.isEmpty() ? "" : "; loaded instead: " + serials(older)))
            .excerpt(Claim.CSDS, nack)
            .fix(
                load.result() == Result.CORRUPT || load.isAuthority()
                    ? "Deliver valid PEM certificates, then send all secrets again."
                    : "Check that the private key belongs to this certificate, then send all secrets again. An ACK of the same contents proves nothing.");
    for (SecretLoad partner : loads.partners(key)) {
      if (blocks(load, partner)) {
        claim
            .impact(List.of(partner.key()))
            .mark(
                partner.key(),
                ResourceState.FAILED,
                "Not loaded, because " + key.described() + " in the same TLS context is bad.");
      }
    }
    return claim;
  }

  private static String fault(SecretLoad load) {
    if (load.result() == Result.CORRUPT) {
      return "holds a certificate that cannot be read, and is not loaded";
    }
    String delivered = "was delivered with " + serials(load.delivered());
    if (load.loaded() > 0) {
      return delivered
          + ", which only "
          + load.loaded()
          + " of "
          + load.expected()
          + " TLS contexts have loaded";
    }
    return delivered
        + " but is not loaded"
        + (load.isAuthority() ? "" : ", most likely because its key does not match");
  }

  private static String traffic(SecretLoad load, List<Certificate> older) {
    String users = Sentences.resources(load.users());
    if (older.isEmpty()) {
      return "TLS handshakes fail on " + users;
    }
    String old = load.isAuthority() ? "the old CA bundle" : "the old certificate";
    return "new connections on "
        + users
        + " still get "
        + old
        + (older.size() == 1 ? " (" + serials(older) + ")" : "");
  }

  private static String serials(List<Certificate> certificates) {
    return (certificates.size() == 1 ? "serial " : "serials ")
        + Sentences.list(certificates.stream().map(Certificate::serial).toList());
  }
}
