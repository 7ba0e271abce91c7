package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;

/** The control plane has lost a gRPC application, whose own CSDS says nothing of its stream. */
final class GrpcDisconnected implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.CONTROL_PLANE_DISCONNECTED;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (GrpcCache.of(scene).isNoLongerListed()) {
      String lost = "The control plane no longer lists the application";
      report.raise(
          new Claim(
                  code(),
                  ResourceKey.PROXY,
                  lost + ", so RPCs get the config that it last received.")
              .excerpt(Claim.CSDS, "not listed")
              .fix(
                  "Check that the application can reach its control plane, and that Afterack polls every replica.")
              .afterGrace("", lost + "."));
    }
  }
}
