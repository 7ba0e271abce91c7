package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.SecretBlame;
import dev.afterack.model.analysis.SecretLoad;
import dev.afterack.model.analysis.SecretLoads;
import dev.afterack.model.analysis.SecretUpdates;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Node;
import java.util.List;
import java.util.Optional;

/** The files behind an SDS secret changed, and Envoy could not load them. */
final class SecretRotationFailed implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.SECRET_ROTATION_FAILED;
  }

  @Override
  public List<String> stats() {
    return SecretUpdates.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    for (Node node : scene.graph().nodes(ResourceType.SECRET)) {
      ResourceKey key = node.key();
      Dumped active = node.inPhase(Dumped.Phase.ACTIVE);
      if (active == null || !scene.graph().isInUse(key)) {
        continue;
      }
      String stat = Subscriptions.prefixes(scene, key).get(0) + SecretUpdates.ROTATION_FAILED;
      if (!scene.counters().shows(stat)) {
        report.cannotSee(
            new BlindSpot(
                "sds stats",
                "A secret whose files go missing at rotation is not noticed.",
                "Admit sds.*."
                    + SecretUpdates.ROTATION_FAILED
                    + " in the stats matcher, and let /stats be read."));
      } else if (SecretUpdates.rotationFailed(scene, key)) {
        claim(scene, key)
            .map(claim -> claim.excerpt("/stats", scene.counters().excerpt(stat)))
            .ifPresent(report::raise);
      }
    }
  }

  /** Empty where its files are good, and another secret keeps them out. */
  private Optional<Claim> claim(Scene scene, ResourceKey key) {
    SecretLoad load = SecretLoads.of(scene).get(key);
    if (load == null || !load.isFault()) {
      List<ResourceKey> users =
          scene.graph().edgesTo(key).stream().map(Edge::from).distinct().toList();
      return Optional.of(
          new Claim(
                  code(),
                  key,
                  "The files behind "
                      + key.described()
                      + " could not be reloaded, as when one is missing; what was loaded before stays in use on "
                      + Sentences.resources(users)
                      + ".")
              .related(users)
              .fix(
                  "Move a complete set of new files into place; Envoy's log names the one that it lacks."));
    }
    SecretBlame blame = SecretBlame.of(scene);
    if (!blame.culprits().containsKey(key)) {
      return Optional.empty();
    }
    Claim claim =
        new Claim(
                code(),
                key,
                "The files behind "
                    + key.described()
                    + " changed to "
                    + SecretWords.serials(load.delivered())
                    + " and could not be loaded"
                    + (load.isAuthority() || load.delivered().isDamaged()
                        ? ""
                        : ", most likely because the key does not match")
                    + "; "
                    + SecretWords.traffic(scene, load)
                    + ".")
            .severity(Severity.ERROR)
            .state(ResourceState.FAILED)
            .fix(
                "Move valid files into place, the certificate and its key in one step, as by swapping a symbolic link.");
    return Optional.of(blame.withVictims(SecretWords.withEvidence(scene, load, claim)));
  }
}
