package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Configuration;
import dev.afterack.model.analysis.Intentions;
import dev.afterack.model.analysis.Origins;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.graph.Node;
import java.util.Set;

/** The proxy holds other contents than are intended, lacks some, or keeps what was removed. */
final class ConfigStale implements Rule {
  private static final String FIX =
      "Have the control plane send it again under a new version, and check that its stream to this proxy is alive.";

  @Override
  public FindingCode code() {
    return FindingCode.CONFIG_STALE;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.intent() == null) {
      return;
    }
    Set<ResourceKey> blamed = report.blamed();
    for (ResourceType type : ResourceType.values()) {
      if (!scene.graph().knows(type)) {
        continue;
      }
      boolean neverCame =
          report.hasClaim(FindingCode.NEVER_CONFIGURED, ResourceKey.PROXY)
              && Configuration.neverArrived(scene).contains(type);
      Intentions.of(scene)
          .ofType(type)
          .forEach(
              (key, intended) -> {
                if (intended.delivery() != Delivery.ABSENT && !blamed.contains(key)) {
                  compare(scene, report, key, intended, neverCame);
                }
              });
      if (Subscriptions.isWhole(type)) {
        findLeftovers(scene, report, type, blamed);
      }
    }
  }

  private void compare(
      Scene scene, Report report, ResourceKey key, Intended intended, boolean neverCame) {
    Intentions intentions = Intentions.of(scene);
    Dumped live = intentions.live(key);
    if (live == null) {
      // The other types are fetched for a referrer, which is where their absence shows.
      if (Subscriptions.isWhole(key.type())) {
        absent(scene, report, key, intended, neverCame);
      }
      return;
    }
    Comparison comparison = intentions.compare(key, intended);
    if (comparison.likeness() == Likeness.SAME) {
      return;
    }
    String digest = live.content().digest();
    if (live.phase() == Dumped.Phase.STATIC && Subscriptions.isWhole(key.type())) {
      if (comparison.likeness() == Likeness.DIFFERENT || intended.content() == null) {
        String fault =
            "is ignored, because the bootstrap has one of that name, which traffic gets instead";
        report.raise(
            claim(key, view(intended), fault, digest)
                .state(ResourceState.STALE)
                .fix("Rename one of the two, or take it out of the bootstrap and restart Envoy."));
      }
    } else if (comparison.likeness() == Likeness.DIFFERENT) {
      String fault =
          key.type() == ResourceType.ENDPOINTS && Endpoint.in(live.content()).isEmpty()
              ? "is empty, though endpoints are intended, so " + Consequences.ofAbsent(key.type())
              : "differs from what is intended at "
                  + comparison.path()
                  + ", so traffic gets the old contents";
      report.raise(claim(key, view(intended), fault, digest).state(ResourceState.STALE));
    } else if (intended.delivery() == Delivery.SENT || intended.delivery() == Delivery.NOT_SENT) {
      report.mark(
          key,
          ResourceState.UNVERIFIED,
          "Its contents cannot be compared with the intended ones; an ACK would settle it.");
    }
  }

  private void absent(
      Scene scene, Report report, ResourceKey key, Intended intended, boolean neverCame) {
    if (scene.isStarting()) {
      report.mark(key, ResourceState.PENDING, "Envoy is still starting.");
    } else if (neverCame) {
      report.mark(key, ResourceState.MISSING, "No " + key.type().noun() + " has ever arrived.");
    } else {
      String fault = "is intended but absent, so " + Consequences.ofAbsent(key.type());
      report.raise(claim(key, view(intended), fault, "").state(ResourceState.MISSING));
    }
  }

  private void findLeftovers(
      Scene scene, Report report, ResourceType type, Set<ResourceKey> blamed) {
    for (Node node : scene.graph().nodes(type)) {
      ResourceKey key = node.key();
      Dumped live = node.newest();
      if (live == null
          || !Intentions.of(scene).excludes(key)
          || !Origins.isFromSubscription(scene, type, live)
          || blamed.contains(key)) {
        continue;
      }
      if (Refusals.of(scene, type).isPresent()) {
        report.mark(
            key,
            ResourceState.STALE,
            "No longer intended, and Envoy refused an update of its type.");
      } else {
        String fault = "is no longer intended, but still takes traffic";
        report.raise(
            claim(key, "not listed", fault, live.content().digest())
                .state(ResourceState.STALE)
                .fix(
                    "Have the control plane send the removal again, and check that its stream to this proxy is alive."));
      }
    }
  }

  private static String view(Intended intended) {
    String stream =
        switch (intended.delivery()) {
          case SENT -> "sent and not answered";
          case NOT_SENT -> "not sent";
          default -> intended.delivery().word();
        };
    return "version \"" + intended.version() + "\", " + stream;
  }

  /**
   * The wait starts again whenever the live contents move, so churn that Envoy follows is quiet.
   */
  private Claim claim(ResourceKey key, String controlPlaneView, String fault, String liveDigest) {
    return new Claim(code(), key, key.described() + " " + fault + ".")
        .excerpt(Claim.CSDS, controlPlaneView)
        .fix(FIX)
        .fromIntent()
        .afterGrace(liveDigest, "What is intended (" + controlPlaneView + ") is not live yet.");
  }
}
