package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.graph.Node;

/** Live contents differ from the intended ones, or an intended resource is absent or ignored. */
final class ConfigStale implements Rule {
  private static final String FIX =
      "Have the control plane send it again under a new version, and check that its stream to this proxy is alive.";

  @Override
  public FindingCode code() {
    return FindingCode.CONFIG_STALE;
  }

  @Override
  public void check(Scene scene, Report report) {
    Intent intent = scene.intent();
    if (intent == null) {
      return;
    }
    intent
        .resources()
        .forEach(
            (key, intended) -> {
              if (scene.graph().knows(key.type()) && intended.delivery() != Delivery.ABSENT) {
                compare(scene, report, key, intended);
              }
            });
  }

  private void compare(Scene scene, Report report, ResourceKey key, Intended intended) {
    Node node = scene.graph().node(key);
    Dumped newest =
        node == null ? null : key.type() == ResourceType.SECRET ? node.active() : node.newest();
    if (newest == null) {
      boolean standsAlone = Subscriptions.isWhole(key.type());
      if (standsAlone && !report.isBlamed(key)) {
        report.raise(
            claim(
                    key,
                    intended,
                    "is intended but absent, so " + Consequences.ofAbsent(key.type()),
                    "")
                .state(ResourceState.MISSING));
      }
      return;
    }
    Comparison comparison = Comparison.of(key.type(), intended.content(), newest.content());
    if (comparison.likeness() == Likeness.SAME || report.isBlamed(key)) {
      return;
    }
    if (comparison.likeness() == Likeness.DIFFERENT) {
      String fault =
          newest.phase() == Dumped.Phase.STATIC && key.type() != ResourceType.ENDPOINTS
              ? "is ignored, because the bootstrap has one of that name, which traffic gets instead"
              : "differs from what is intended at "
                  + comparison.path()
                  + ", so traffic gets the old contents";
      report.raise(
          claim(key, intended, fault, newest.content().digest()).state(ResourceState.STALE));
    } else if (intended.delivery() == Delivery.SENT || intended.delivery() == Delivery.NOT_SENT) {
      report.mark(
          key,
          ResourceState.UNVERIFIED,
          "Its contents cannot be compared with the intended ones; an ACK would settle it.");
    }
  }

  /**
   * The wait starts again whenever the live contents move, so churn that Envoy follows is quiet.
   */
  private Claim claim(ResourceKey key, Intended intended, String fault, String liveDigest) {
    String stream =
        switch (intended.delivery()) {
          case SENT -> "sent and not answered";
          case NOT_SENT -> "not sent";
          default -> intended.delivery().word();
        };
    return new Claim(code(), key, key.described() + " " + fault + ".")
        .excerpt(Claim.CSDS, "version \"" + intended.version() + "\": " + stream)
        .fix(FIX)
        .fromIntent()
        .afterGrace(liveDigest, "The intended contents (" + stream + ") are not live yet.");
  }
}
