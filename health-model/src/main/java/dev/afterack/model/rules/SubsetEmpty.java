package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Upstream;
import dev.afterack.model.analysis.Demand;
import dev.afterack.model.analysis.FirstChecks;
import dev.afterack.model.analysis.LabelledEndpoints;
import dev.afterack.model.analysis.Subsets;
import dev.afterack.model.analysis.Upstreams;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A route or TCP proxy asks a cluster for a subset that has no endpoint, or no healthy one. */
final class SubsetEmpty implements Rule {
  /** Filters whose code or service can write any metadata. */
  private static final Pattern OPAQUE =
      Pattern.compile("lua|wasm|ext_proc|ext_authz|golang|dynamic_modules");

  private static final Function<Value, Boolean> SETS_CRITERIA = SubsetEmpty::setsCriteria;
  private static final Predicate<Content> HAS_SUBSETS = cluster -> Subsets.of(cluster).isPresent();
  private static final Function<Value, Boolean> HAS_OPAQUE_FILTER =
      tree ->
          !Place.find(
                  tree,
                  place ->
                      place.value().has(Value.TYPE) && OPAQUE.matcher(place.extensionType()).find())
              .isEmpty();

  /** One way to a subset that lacks endpoints. */
  private record Gap(Edge edge, Severity severity, String what) {}

  @Override
  public FindingCode code() {
    return FindingCode.SUBSET_EMPTY;
  }

  @Override
  public List<String> stats() {
    return Demand.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    Map<ResourceKey, List<Gap>> byReferrer = new TreeMap<>();
    for (Node cluster : scene.graph().nodesWhere(ResourceType.CLUSTER, HAS_SUBSETS)) {
      Content content = scene.graph().content(cluster.key());
      Subsets subsets = content == null ? null : Subsets.of(content).orElse(null);
      if (content != null && subsets != null) {
        for (Gap gap :
            gaps(
                scene,
                report,
                cluster.key(),
                subsets,
                endpoints(scene, report, cluster.key(), content))) {
          byReferrer.computeIfAbsent(gap.edge.from(), key -> new ArrayList<>()).add(gap);
        }
      }
    }
    byReferrer.forEach((referrer, gaps) -> report.raise(claim(referrer, gaps)));
  }

  private static List<Endpoint> endpoints(
      Scene scene, Report report, ResourceKey cluster, Content content) {
    ResourceKey set = Upstreams.endpointSet(scene.graph(), cluster).orElse(null);
    if (set == null) {
      return Endpoint.in(content.tree().get("load_assignment"));
    }
    if (!scene.graph().knows(ResourceType.ENDPOINTS)
        && !Demand.senders(scene.graph(), cluster).isEmpty()) {
      report.cannotSee(
          new BlindSpot(
              "endpoint metadata",
              "Subsets cannot be checked for endpoints.",
              "Allow /config_dump?include_eds."));
    }
    Content assigned = scene.graph().content(set);
    return assigned == null ? List.of() : Endpoint.in(assigned);
  }

  private List<Gap> gaps(
      Scene scene, Report report, ResourceKey cluster, Subsets subsets, List<Endpoint> all) {
    if (all.isEmpty()) {
      return List.of();
    }
    boolean turnedAway = Demand.isTurnedAway(scene, code(), cluster, 0);
    Set<String> unhealthy = unhealthyAddresses(scene, cluster);
    LabelledEndpoints labelled = subsets.index(all);
    List<Gap> certain = new ArrayList<>();
    List<Gap> possible = new ArrayList<>();
    for (Edge edge : Demand.senders(scene.graph(), cluster)) {
      if (edge.reference().use() != Use.TRAFFIC) {
        continue;
      }
      Struct criteria = Subsets.criteria(edge.reference().place());
      List<Endpoint> selected = subsets.select(criteria, labelled);
      if (!selected.stream().allMatch(endpoint -> unhealthy.contains(endpoint.address()))) {
        continue;
      }
      boolean panics = !selected.isEmpty() && Upstreams.panics(scene, cluster);
      boolean unused = !turnedAway && Demand.isMeshOutbound(scene, cluster);
      String what =
          (criteria.fields().isEmpty()
                  ? "names no subset of "
                  : "asks for subset " + criteria + " of ")
              + cluster.described()
              + ", which "
              + lack(subsets, criteria, selected)
              + (unused
                  ? ", though no traffic is seen to fail on it"
                  : panics
                      ? ", so panic routing sends traffic to the unhealthy ones"
                      : ", so " + Demand.consequence(List.of(edge)));
      boolean isCertain =
          Demand.isCertain(edge) && !mayBeAmended(scene, edge, subsets.hasSelectorFor(criteria));
      if (unused || !isCertain) {
        Demand.reportIfHidden(scene, report, cluster);
      }
      (isCertain ? certain : possible)
          .add(
              new Gap(
                  edge, unused ? Severity.INFO : panics ? Severity.WARNING : Severity.ERROR, what));
    }
    return certain.isEmpty() && turnedAway ? possible : certain;
  }

  /** Empty where the whole cluster is unhealthy, which is a finding of its own. */
  private static Set<String> unhealthyAddresses(Scene scene, ResourceKey cluster) {
    if (Upstreams.of(scene, cluster) != Upstream.HEALTHY) {
      return Set.of();
    }
    Set<String> addresses =
        Upstreams.hosts(scene.admin(), cluster).stream()
            .filter(host -> !Upstreams.isHealthy(host))
            .map(host -> Endpoint.respelled(host.address()))
            .collect(Collectors.toSet());
    return addresses.isEmpty() || FirstChecks.of(scene, cluster) == FirstChecks.Outcome.FAILED
        ? addresses
        : Set.of();
  }

  private static String lack(Subsets subsets, Struct criteria, List<Endpoint> selected) {
    if (!selected.isEmpty()) {
      return "has no healthy endpoint";
    }
    if (criteria.fields().isEmpty()) {
      return "has no endpoint to fall back on";
    }
    return subsets.hasSelectorFor(criteria)
        ? "matches no endpoint"
        : "has no subset selector with those keys";
  }

  /**
   * Filters can add criteria to a request. Opaque ones are suspected only where keys are lacking.
   */
  private static boolean mayBeAmended(Scene scene, Edge edge, boolean hasSelector) {
    Graph graph = scene.graph();
    return Stream.concat(Stream.of(edge.from()), graph.dependents(edge.from()).stream())
        .flatMap(
            key ->
                Stream.concat(
                    Stream.of(key),
                    graph.edgesFrom(key).stream()
                        .map(Edge::to)
                        .filter(to -> to.type() == ResourceType.EXTENSION)))
        .flatMap(key -> Stream.ofNullable(graph.content(key)))
        .anyMatch(
            content ->
                content.derived(SETS_CRITERIA)
                    || (!hasSelector && content.derived(HAS_OPAQUE_FILTER)));
  }

  private static boolean setsCriteria(Value tree) {
    if (tree instanceof Value.Text) {
      return tree.text().equals(Subsets.NAMESPACE);
    }
    return Stream.concat(tree.items().stream(), tree.fields().stream().map(tree::get))
        .anyMatch(SubsetEmpty::setsCriteria);
  }

  private Claim claim(ResourceKey referrer, List<Gap> gaps) {
    Gap worst = gaps.stream().min(Comparator.comparing(Gap::severity)).orElseThrow();
    String others =
        gaps.size() == 1 ? "" : " (and " + Sentences.count(gaps.size() - 1L, "other") + " like it)";
    Claim claim =
        new Claim(code(), referrer, worst.edge.described() + others + " " + worst.what + ".")
            .severity(worst.severity)
            .related(gaps.stream().map(gap -> gap.edge.to()).toList())
            .excerpt(
                "/config_dump",
                gaps.stream()
                    .map(gap -> gap.edge.described() + " " + gap.what)
                    .collect(Collectors.joining("\n")))
            .fix(
                "Make metadata_match, the subset selectors and the endpoints' envoy.lb metadata agree, or set a fallback policy.");
    return worst.severity == Severity.ERROR ? claim.state(ResourceState.FAILED) : claim;
  }
}
