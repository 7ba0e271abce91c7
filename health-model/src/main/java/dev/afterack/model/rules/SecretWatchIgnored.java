package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.HeldCertificate;
import dev.afterack.model.analysis.HeldCertificates;
import dev.afterack.model.analysis.TlsMaterial;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Dumped;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A {@code watched_directory} outside SDS, which Envoy accepts and never acts on. */
final class SecretWatchIgnored implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.SECRET_WATCH_IGNORED;
  }

  @Override
  public void check(Scene scene, Report report) {
    Map<ResourceKey, Claim> claims = new TreeMap<>();
    for (HeldCertificate each : HeldCertificates.of(scene)) {
      if (isIgnored(scene, each)) {
        Claim known = claims.get(each.subject());
        if (known == null || (each.isSuperseded() && known.severity() != Severity.ERROR)) {
          known = claim(each);
          claims.put(each.subject(), known);
        }
        known.related(List.of(each.owner()));
      }
    }
    Crowds.raise(
        report,
        claims.values(),
        "Put the files in a secret that comes through SDS, which may itself be a file (path_config_source).");
  }

  private static boolean isIgnored(Scene scene, HeldCertificate held) {
    Dumped secret = held.secret() == null ? null : scene.graph().active(held.secret());
    return held.configured().asksForWatch()
        && (secret == null || secret.phase() == Dumped.Phase.STATIC);
  }

  private Claim claim(HeldCertificate held) {
    String ignored = "Envoy ignores watched_directory outside SDS, so " + held.described();
    Claim claim =
        held.isSuperseded()
            ? new Claim(
                    code(),
                    held.subject(),
                    ignored
                        + " was not reloaded when the file changed; new connections still use the old contents.")
                .severity(Severity.ERROR)
                .state(ResourceState.STALE)
            : new Claim(
                code(),
                held.subject(),
                ignored
                    + " is never reloaded; new connections will keep using it after the file changes.");
    TlsMaterial loaded = held.held();
    return claim
        .excerpt("/config_dump", held.owner() + ": " + held.user().place().value())
        .excerpt("/certs", loaded == null ? "" : "loaded: " + SecretWords.serials(loaded));
  }
}
