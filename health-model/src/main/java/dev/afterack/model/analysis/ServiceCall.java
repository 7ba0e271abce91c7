package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One service that a filter, logger, tracer or sink calls.
 *
 * @param holder the resource that names the service; the proxy for the bootstrap
 * @param cluster null for a {@code google_grpc} target, which has none
 * @param config the extension's; for a per-route override, that of the filter that it overrides
 * @param scopes the prefixes of the extension's own stats, which other calls may share
 */
public record ServiceCall(
    ResourceKey holder,
    Place place,
    ServiceKind kind,
    @Nullable ResourceKey cluster,
    Value config,
    List<String> scopes) {
  private static final Function<Scene, List<ServiceCall>> ALL =
      FilterStats.derivation(ServiceCall::find);
  private static final Function<Value, List<Place>> GOOGLE_GRPC =
      tree ->
          Place.find(
              tree,
              place -> place.field().equals("google_grpc") && !place.isUnder("api_config_source"));

  /** Every call that something in use makes. */
  static List<ServiceCall> in(Scene scene) {
    return ALL.apply(scene);
  }

  private static List<ServiceCall> find(Graph graph, FilterStats.Discovered discovered) {
    List<ServiceCall> calls = new ArrayList<>();
    graph.forEachInUse(
        (holder, content) -> {
          for (Edge edge : graph.edgesFrom(holder)) {
            Place place = edge.reference().place();
            // The health check filter only looks at the clusters that it names.
            if (edge.reference().use() == Use.SERVICE
                && !place.value().has("cluster_min_healthy_percentages")) {
              calls.add(at(graph, discovered, holder, place, edge.to()));
            }
          }
          content
              .derived(GOOGLE_GRPC)
              .forEach(place -> calls.add(at(graph, discovered, holder, place, null)));
        });
    calls.removeIf(call -> !FilterStats.runs(graph, call.place));
    Map<ResourceKey, List<ServiceCall>> filters =
        calls.stream()
            .filter(call -> !call.isOverride())
            .collect(Collectors.groupingBy(ServiceCall::holder));
    return calls.stream()
        .map(call -> call.isOverride() ? call.throughItsFilters(graph, filters) : call)
        .toList();
  }

  private static ServiceCall at(
      Graph graph,
      FilterStats.Discovered discovered,
      ResourceKey holder,
      Place place,
      @Nullable ResourceKey cluster) {
    ServiceKind kind = ServiceKind.of(place.extensionType());
    Value config = FilterStats.configAround(place);
    List<String> scopes = List.of();
    if (kind.tally != null) {
      String own = FilterStats.ownPart(kind.tally.family(), config);
      scopes =
          switch (kind.tally.home()) {
            case HTTP -> FilterStats.ofHttpFilter(graph, discovered, holder, place, own);
            case ROOT -> FilterStats.spellings(own).toList();
            case ROUTED_CLUSTER ->
                FilterStats.spellings("." + own)
                    .map(scope -> scope.startsWith(".") ? scope : "." + scope)
                    .distinct()
                    .toList();
          };
    }
    return new ServiceCall(holder, place, kind, cluster, config, scopes);
  }

  private boolean isOverride() {
    return place.isUnder("typed_per_filter_config");
  }

  /** An override fails as its filter is told to, and counts in that filter's stats. */
  private ServiceCall throughItsFilters(Graph graph, Map<ResourceKey, List<ServiceCall>> filters) {
    List<ServiceCall> sameKind =
        Stream.concat(Stream.of(holder), graph.dependents(holder).stream())
            .flatMap(
                key ->
                    Stream.concat(
                        Stream.of(key),
                        graph.edgesFrom(key).stream()
                            .map(Edge::to)
                            .filter(to -> to.type() == ResourceType.EXTENSION)))
            .flatMap(key -> filters.getOrDefault(key, List.of()).stream())
            .filter(call -> call.kind == kind)
            .toList();
    String name = keyIn("typed_per_filter_config");
    List<ServiceCall> named =
        sameKind.stream().filter(call -> call.filterName().equals(name)).toList();
    List<ServiceCall> own = named.isEmpty() ? sameKind : named;
    return new ServiceCall(
        holder,
        place,
        kind,
        cluster,
        own.isEmpty() ? config : own.get(0).config,
        own.stream().flatMap(call -> call.scopes.stream()).distinct().toList());
  }

  private String filterName() {
    return filter().map(filter -> filter.get("name").text()).orElse(holder.name());
  }

  private Optional<Value> filter() {
    return place.nearest(around -> around.field().endsWith("filters")).map(Place::value);
  }

  /** Whether the filter is off unless a route, a runtime value or metadata turns it on. */
  boolean mayBeOff() {
    return filter().filter(filter -> filter.get("disabled").isTrue()).isPresent()
        || config.has("filter_enabled")
        || config.has("filter_enabled_metadata");
  }

  private String keyIn(String map) {
    return place
        .nearest(entry -> entry.parent() != null && entry.parent().field().equals(map))
        .map(Place::field)
        .orElse("");
  }

  /** Such as {@code filter "authz" of listener "web"}. */
  public String caller() {
    String owner = holder.type() == ResourceType.PROXY ? "the bootstrap" : holder.described();
    String part = place.isUnder("tracing") ? "the tracer" : place.described();
    String provider = kind == ServiceKind.JWKS ? "provider \"" + keyIn("providers") + "\" in " : "";
    return provider + (part.isEmpty() ? owner : part + " of " + owner);
  }

  /** Such as {@code cluster "authz"}. */
  public String callee() {
    return cluster != null
        ? cluster.described()
        : "target \"" + place.value().get("target_uri").text() + "\"";
  }
}
