package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Problem;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.Upstream;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.graph.Graph;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Can I shift traffic to this proxy, or to these resources on it? */
final class TrafficQuestion implements Question {
  private final List<ResourceKey> resources;
  private final @Nullable Selector baseline;

  TrafficQuestion(Parameters parameters) {
    resources = parameters.all("resource", ResourceKey::parse);
    baseline = parameters.one("baseline", Selector::parse).orElse(null);
  }

  @Override
  public List<ResourceKey> resources() {
    return resources;
  }

  @Override
  public Function<Assessment, Reply> prepare(
      Collection<Proxy> fleet, Predicate<Proxy> asked, Instant now) {
    Set<Problem> discounted = baseline == null ? Set.of() : problemsOf(baseline, fleet, asked, now);
    return assessment -> ask(assessment, discounted);
  }

  /**
   * A baseline that takes in all who are asked is the rest of it, or a bad push would excuse
   * itself.
   */
  private static Set<Problem> problemsOf(
      Selector baseline, Collection<Proxy> fleet, Predicate<Proxy> asked, Instant now) {
    Predicate<Proxy> inBaseline = proxy -> baseline.matches(proxy.labels());
    boolean takesInAll = fleet.stream().filter(asked).allMatch(inBaseline);
    return fleet.stream()
        .filter(takesInAll ? inBaseline.and(asked.negate()) : inBaseline)
        .map(Proxy::assessment)
        .filter(other -> !now.isAfter(other.freshUntil()))
        .flatMap(other -> other.findings().stream().filter(finding -> blocks(other, finding)))
        .map(Finding::problem)
        .collect(Collectors.toSet());
  }

  private Reply ask(Assessment assessment, Set<Problem> discounted) {
    Set<ResourceKey> scope = Graph.closure(resources, assessment::needsOf);
    Set<ResourceKey> excused = new HashSet<>();
    for (Finding finding : assessment.findings()) {
      if (!blocks(assessment, finding) || !concerns(finding, scope)) {
        continue;
      }
      if (!discounted.contains(finding.problem())) {
        return Reply.of(GateStatus.FAIL, finding.message());
      }
      excused.add(finding.resource());
    }
    Reply notLive = Reply.unlessLive(assessment);
    if (notLive != null) {
      return notLive;
    }
    for (Map.Entry<ResourceKey, String> awaited : assessment.awaited().entrySet()) {
      ResourceKey key = awaited.getKey();
      if (!excused.contains(key)
          && (resources.isEmpty() || scope.contains(key) || key.equals(ResourceKey.PROXY))) {
        return Reply.of(
            GateStatus.PENDING,
            Sentences.capitalized(key.described()) + " is pending. " + awaited.getValue());
      }
    }
    return scope.stream()
        .filter(key -> !excused.contains(key))
        .map(key -> ask(assessment, key))
        .min(Comparator.comparing(Reply::status))
        .orElse(Reply.PASS);
  }

  private Reply ask(Assessment assessment, ResourceKey key) {
    String name = Sentences.capitalized(key.described());
    Reply state = Reply.unlessEffective(key, assessment.resources().get(key));
    if (state != null || key.type() != ResourceType.CLUSTER) {
      return Objects.requireNonNullElse(state, Reply.PASS);
    }
    return switch (assessment.upstreams().getOrDefault(key.name(), Upstream.UNKNOWN)) {
      case HEALTHY, ON_DEMAND -> Reply.PASS;
      case UNHEALTHY -> Reply.of(GateStatus.FAIL, name + " has no healthy endpoint.");
      case UNKNOWN ->
          Reply.of(
              GateStatus.UNKNOWN, name + " may have no healthy endpoint; /clusters would tell.");
      case BLACK_HOLE ->
          resources.contains(key)
              ? Reply.of(GateStatus.FAIL, name + " has no endpoints.")
              : Reply.PASS;
    };
  }

  /**
   * A failing service is only a warning, but where its caller fails closed no request gets through.
   */
  private static boolean blocks(Assessment assessment, Finding finding) {
    if (finding.code() != FindingCode.SERVICE_FAILING || finding.severity() != Severity.WARNING) {
      return finding.severity() == Severity.ERROR;
    }
    ResourceStatus caller = assessment.resources().get(finding.resource());
    return caller != null && caller.state().isFault();
  }

  private boolean concerns(Finding finding, Set<ResourceKey> scope) {
    if (resources.isEmpty() || scope.contains(finding.resource())) {
      return true;
    }
    return finding.resource().equals(ResourceKey.PROXY)
        && (finding.related().isEmpty() || finding.related().stream().anyMatch(scope::contains));
  }
}
