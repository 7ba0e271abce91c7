package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.graph.Graph;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Are these contents in force, for old connections too? */
final class EffectiveQuestion implements Question {

  private final ResourceKey resource;
  private final Wanted wanted;
  private final boolean drained;

  EffectiveQuestion(Parameters parameters) {
    resource = parameters.required("resource", "TYPE/NAME", ResourceKey::parse, ResourceKey.PROXY);
    wanted = new Wanted(parameters);
    drained = parameters.flag("drained", true);
  }

  @Override
  public List<ResourceKey> resources() {
    return List.of(resource);
  }

  @Override
  public Function<Assessment, Reply> prepare(
      Collection<Proxy> fleet, Predicate<Proxy> asked, Instant now) {
    return assessment -> ask(assessment, now);
  }

  private Reply ask(Assessment assessment, Instant now) {
    ResourceStatus status = assessment.resources().get(resource);
    Reply state = Reply.unlessEffective(resource, status);
    if (status == null) {
      return Objects.requireNonNull(state);
    }
    if (state != null) {
      return state.status() == GateStatus.FAIL
              && (wanted.isYetToCome(status) || Reply.isBeingReplaced(assessment, status))
          ? state.aboutOtherContents()
          : state;
    }
    Reply objection = wanted.objection(status);
    if (objection != null) {
      return objection.with(unnamedRejection(assessment));
    }
    return Stream.concat(
            Stream.of(
                Reply.unlessLive(assessment),
                defeat(assessment, status),
                drained ? bypass(assessment, status, now) : null),
            needs(assessment).stream().map(key -> ask(assessment, key)))
        .filter(Objects::nonNull)
        // A reply that knows when it passes counts only if nothing else stands in the way.
        .min(Comparator.comparing(Reply::status).thenComparing(reply -> reply.passesAt() != null))
        .orElse(Reply.PASS);
  }

  /** What the resource needs, down to the clusters. Only the named cluster's endpoints count. */
  private Set<ResourceKey> needs(Assessment assessment) {
    Set<ResourceKey> needs =
        Graph.closure(
            List.of(resource),
            key ->
                assessment
                    .needsOf(key)
                    .filter(part -> part.type() != ResourceType.ENDPOINTS || key.equals(resource)));
    needs.remove(resource);
    return needs;
  }

  /**
   * A cluster that a policy routes to need only be there, whatever its hosts or its next version
   * do.
   */
  private static @Nullable Reply ask(Assessment assessment, ResourceKey need) {
    ResourceStatus status = assessment.resources().get(need);
    return need.type() == ResourceType.CLUSTER && status != null && status.serving()
        ? null
        : Reply.unlessEffective(need, status);
  }

  /** A finding that leaves the resource effective, though these contents do not do their job. */
  private @Nullable Reply defeat(Assessment assessment, ResourceStatus status) {
    for (Finding finding : assessment.findings()) {
      boolean involved =
          finding.resource().equals(resource) || finding.related().contains(resource);
      boolean defeatsIt =
          status.provenance().flaws().stream()
              .anyMatch(
                  flaw ->
                      flaw.code() == finding.code()
                          && wanted.isDefeatedBy(flaw, status.provenance()));
      boolean lacksIt =
          finding.code() == FindingCode.REFERENCE_MISSING && finding.severity() == Severity.ERROR;
      if (involved && finding.severity() != Severity.INFO && (lacksIt || defeatsIt)) {
        return Reply.of(GateStatus.FAIL, finding.message());
      }
    }
    return Reply.whileInDoubt(assessment, resource);
  }

  private static String unnamedRejection(Assessment assessment) {
    return assessment.findings().stream()
        .filter(
            finding ->
                finding.code() == FindingCode.CONFIG_REJECTED
                    && finding.resource().equals(ResourceKey.PROXY))
        .map(Finding::message)
        .findFirst()
        .orElse("");
  }

  private @Nullable Reply bypass(Assessment assessment, ResourceStatus status, Instant now) {
    Instant until = Bypass.until(assessment, status, wanted);
    if (until == null || !now.isBefore(until)) {
      return null;
    }
    String reason = "Old connections can still bypass " + resource.described();
    return until.equals(Instant.MAX)
        ? Reply.of(GateStatus.PENDING, reason + " until they close; drained=false waives that.")
        : new Reply(
            GateStatus.PENDING,
            reason + " until " + until.truncatedTo(ChronoUnit.MILLIS) + ".",
            until);
  }
}
