package dev.afterack.model.rules;

import dev.afterack.model.analysis.SecretLoad;
import dev.afterack.model.analysis.SecretLoads;
import dev.afterack.model.analysis.TlsMaterial;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Certificate;
import java.util.List;

/** What the rules on secrets say about one that is not loaded. */
final class SecretWords {
  private SecretWords() {}

  static String traffic(Scene scene, SecretLoad load) {
    List<TlsMaterial> older = SecretLoads.of(scene).older(load);
    boolean partly = load.loaded() > 0 && load.result() != SecretLoad.Result.CORRUPT;
    String users = (partly ? "some of " : "") + Sentences.resources(load.users());
    if (older.isEmpty() && (partly || load.loaded() == 0)) {
      return "TLS handshakes fail on " + users;
    }
    return "new connections on "
        + users
        + (load.isAuthority()
            ? " are still checked against the old CA bundle"
            : " still get the old certificate")
        + (older.size() == 1 ? " (" + serials(older.get(0)) + ")" : "");
  }

  static Claim withEvidence(Scene scene, SecretLoad load, Claim claim) {
    List<String> older =
        SecretLoads.of(scene).older(load).stream().map(SecretWords::serials).toList();
    return claim
        .related(load.users())
        .excerpt("/config_dump", "delivered: " + serials(load.delivered()))
        .excerpt(
            "/certs",
            load.loaded()
                + " of "
                + Sentences.count(load.expected(), "TLS context")
                + " hold it"
                + (older.isEmpty() ? "" : "; loaded instead: " + Sentences.list(older)));
  }

  static String serials(TlsMaterial material) {
    List<String> serials = material.certificates().stream().map(Certificate::serial).toList();
    if (serials.isEmpty()) {
      return "no readable certificate";
    }
    return (serials.size() == 1 ? "serial " : "serials ") + Sentences.list(serials);
  }
}
