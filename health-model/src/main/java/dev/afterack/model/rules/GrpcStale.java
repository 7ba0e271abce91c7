package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.GrpcClient;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.graph.Node;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A gRPC application uses other contents than are intended, or what the control plane withdrew. */
final class GrpcStale implements Rule {
  private static final Set<GrpcClient.Status> WITHDRAWN =
      Set.of(GrpcClient.Status.DOES_NOT_EXIST, GrpcClient.Status.RECEIVED_ERROR);

  @Override
  public FindingCode code() {
    return FindingCode.CONFIG_STALE;
  }

  @Override
  public void check(Scene scene, Report report) {
    GrpcCache.of(scene)
        .forEach(
            (key, copies) -> {
              if (!report.isBlamed(key)) {
                copies.forEach(one -> compare(scene, report, one));
              }
              Node node = scene.graph().node(key);
              if (node != null && node.isAmbiguous()) {
                report.mark(
                    key,
                    ResourceState.UNVERIFIED,
                    "The application's channels hold different contents under this name.");
              }
            });
  }

  private void compare(Scene scene, Report report, GrpcClient.Subscription one) {
    Dumped held = one.held();
    if (held == null) {
      return;
    }
    if (one.status() == GrpcClient.Status.REQUESTED || one.status() == GrpcClient.Status.TIMEOUT) {
      report.mark(
          one.key(),
          ResourceState.UNVERIFIED,
          "The application holds it, and does not say that it has accepted it.");
    }
    Intended intended = scene.intended(one.key());
    String gone = "was withdrawn by the control plane and is still cached";
    if (WITHDRAWN.contains(one.status())) {
      report.raise(
          claim(one, held, gone).excerpt(GrpcCache.SOURCE, GrpcCache.excerpt(List.of(one))));
    } else if (intended != null && intended.delivery() == Intended.Delivery.ABSENT) {
      report.raise(claim(one, held, gone).excerpt(Claim.CSDS, "it has none").fromIntent());
    } else if (intended != null) {
      Comparison comparison = compare(one.key(), intended.content(), held.content());
      if (comparison.likeness() == Likeness.DIFFERENT) {
        report.raise(
            claim(one, held, "differs from what is intended at " + comparison.path())
                .excerpt(
                    Claim.CSDS,
                    "version \"" + intended.version() + "\", " + intended.delivery().word())
                .fromIntent());
      } else if (comparison.likeness() == Likeness.INCOMPARABLE
          && intended.delivery() != Intended.Delivery.ACKED
          && !intended.version().equals(held.version())) {
        report.mark(
            one.key(),
            ResourceState.UNVERIFIED,
            "Its contents cannot be compared with the intended ones; an ACK would settle it.");
      }
    }
  }

  /** gRPC keeps an assignment as it came, so the weights of its localities can be compared too. */
  private static Comparison compare(ResourceKey key, @Nullable Content intended, Content held) {
    Comparison usual = Comparison.of(key.type(), intended, held);
    return key.type() == ResourceType.ENDPOINTS && usual.likeness() == Likeness.SAME
        ? Comparison.of(ResourceType.CLUSTER, intended, held)
        : usual;
  }

  private Claim claim(GrpcClient.Subscription one, Dumped held, String fault) {
    return new Claim(
            code(),
            one.key(),
            one.key().described()
                + " "
                + fault
                + ", so "
                + GrpcCache.rpcs(List.of(one))
                + " get the old contents.")
        .fix(
            "Have the control plane send it again under a new version, or stop referring to it, and check that its stream to this application is alive.")
        .state(ResourceState.STALE)
        .afterGrace(held.content().digest(), "What is intended is not in use yet.");
  }
}
