package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.GrpcClient;
import dev.afterack.model.evidence.Intended;
import java.util.List;

/** A gRPC application refused a resource. Unlike Envoy, it says which, and accepts the others. */
final class GrpcRejected implements Rule {
  private static final int MAX_QUOTED = 300;

  @Override
  public FindingCode code() {
    return FindingCode.CONFIG_REJECTED;
  }

  @Override
  public void check(Scene scene, Report report) {
    GrpcCache.of(scene)
        .forEach(
            (key, copies) -> {
              List<GrpcClient.Subscription> refused =
                  copies.stream()
                      .filter(
                          one ->
                              one.status() == GrpcClient.Status.NACKED && !isRolledBack(scene, one))
                      .toList();
              if (!refused.isEmpty()) {
                raise(report, key, refused);
              }
            });
  }

  /** A control plane that goes back to the accepted version need not send it, so the NACK stays. */
  private static boolean isRolledBack(Scene scene, GrpcClient.Subscription one) {
    Intended intended = scene.intended(one.key());
    Dumped held = one.held();
    return intended != null && held != null && held.content().equals(intended.content());
  }

  private void raise(Report report, ResourceKey key, List<GrpcClient.Subscription> refused) {
    List<GrpcClient.Subscription> without =
        refused.stream().filter(one -> one.held() == null).toList();
    GrpcClient.Subscription first = refused.get(0);
    String why =
        Sentences.shortened(
            first.error().strip().lines().findFirst().orElse("no reason given"), MAX_QUOTED);
    String outcome =
        without.isEmpty()
            ? GrpcCache.rpcs(refused) + " get the older version"
            : GrpcCache.rpcs(without) + " fail";
    String version =
        first.refusedVersion().isEmpty() ? "" : "version \"" + first.refusedVersion() + "\" of ";
    report.serving(key, without.isEmpty());
    report.raise(
        new Claim(
                code(),
                key,
                "The application refused "
                    + version
                    + key.described()
                    + " ("
                    + why
                    + "), so "
                    + outcome
                    + ".")
            .excerpt(GrpcCache.SOURCE, GrpcCache.excerpt(refused))
            .fix(
                "Correct it and send it under a new version. gRPC supports only a part of the xDS API.")
            .state(ResourceState.REJECTED));
  }
}
