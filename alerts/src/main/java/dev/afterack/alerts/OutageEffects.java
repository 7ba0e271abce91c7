package dev.afterack.alerts;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Sync;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a proxy's faults follow from the loss of its control plane. */
final class OutageEffects {
  static final Fault USUAL_OUTAGE =
      new Fault(Fault.OUTAGE, ResourceKey.PROXY, FindingCode.CONTROL_PLANE_DISCONNECTED.severity());

  /** An outage is a finding only after the grace period, and what it causes can be one at once. */
  static final Duration LONGEST_WAIT_FOR_FINDING = Duration.ofMinutes(2);

  private static final Set<FindingCode> UNDELIVERED =
      EnumSet.of(
          FindingCode.CONFIG_STALE,
          FindingCode.STUCK_WARMING,
          FindingCode.NEVER_CONFIGURED,
          FindingCode.REFERENCE_MISSING);
  private static final Set<FindingCode> WITHOUT_HOSTS =
      EnumSet.of(
          FindingCode.NO_HEALTHY_ENDPOINTS,
          FindingCode.SUBSET_EMPTY,
          FindingCode.ENDPOINTS_UNREACHABLE);

  private final Assessment assessment;
  private final @Nullable Finding outage;

  OutageEffects(Assessment assessment) {
    this.assessment = assessment;
    this.outage = find(assessment, FindingCode.CONTROL_PLANE_DISCONNECTED);
  }

  static @Nullable Finding find(Assessment assessment, FindingCode code) {
    for (Finding finding : assessment.findings()) {
      if (finding.code() == code) {
        return finding;
      }
    }
    return null;
  }

  /**
   * The outage that explains a finding; null if none does.
   *
   * @param slack how much earlier than its cause an effect may be noticed
   */
  @Nullable Fault causeOf(Finding finding, Duration slack, Instant now) {
    if (outage == null) {
      boolean expected =
          assessment.sync() == Sync.DISCONNECTED
              && UNDELIVERED.contains(finding.code())
              && now.isBefore(finding.since().plus(LONGEST_WAIT_FOR_FINDING));
      return expected ? USUAL_OUTAGE : null;
    }
    boolean follows =
        UNDELIVERED.contains(finding.code())
            || (WITHOUT_HOSTS.contains(finding.code()) && isNamedBy(outage, finding));
    return follows && !finding.since().plus(slack).isBefore(outage.since())
        ? asFault(outage)
        : null;
  }

  /** The outage that explains why the proxy is unknown: it is seen only through CSDS. */
  @Nullable Fault causeOfSilence(boolean controlPlaneDown) {
    if (assessment.adminReadAt() != null
        || find(assessment, FindingCode.PROXY_UNREACHABLE) != null) {
      return null;
    }
    return outage != null ? asFault(outage) : controlPlaneDown ? USUAL_OUTAGE : null;
  }

  /** Whether it is about the control plane's own cluster, or about endpoints that have expired. */
  private static boolean isNamedBy(Finding outage, Finding finding) {
    ResourceKey endpoints = new ResourceKey(ResourceType.ENDPOINTS, finding.resource().name());
    return outage.related().contains(finding.resource())
        || outage.impact().contains(endpoints)
        || finding.related().stream().anyMatch(outage.impact()::contains);
  }

  private static Fault asFault(Finding outage) {
    return new Fault(Fault.OUTAGE, ResourceKey.PROXY, outage.severity());
  }
}
