package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a filter's own config, and where it keeps its stats, which depends on where it runs. */
public final class FilterStats {
  /** Where an HTTP filter that came through ECDS keeps its stats. */
  public enum Discovered {
    /** Where the filter chain that first asked for it does. */
    WITH_ITS_HOST,
    /** Beside those of its subscription, as before Envoy 1.40. */
    UNDER_ITS_NAME;

    static Discovered on(EnvoyProcess process) {
      return process.isAtLeast(1, 0) && !process.isAtLeast(1, 40) ? UNDER_ITS_NAME : WITH_ITS_HOST;
    }
  }

  private FilterStats() {}

  /** Makes a function of the scene whose result is kept with the graph. */
  public static <T> Function<Scene, T> derivation(BiFunction<Graph, Discovered, T> derive) {
    Function<Graph, T> withHost = graph -> derive.apply(graph, Discovered.WITH_ITS_HOST);
    Function<Graph, T> underName = graph -> derive.apply(graph, Discovered.UNDER_ITS_NAME);
    return scene ->
        scene
            .graph()
            .derived(
                Discovered.on(scene.admin().process()) == Discovered.WITH_ITS_HOST
                    ? withHost
                    : underName);
  }

  /** The fields of the extension config that a place is or lies in. */
  public static Value configAround(Place place) {
    Value any =
        place
            .nearest(around -> around.value().has(Value.TYPE))
            .map(Place::value)
            .orElse(Value.ABSENT);
    return TypedConfig.of(any).fields();
  }

  /** Such as {@code lua.} or {@code lua.PREFIX.}. */
  public static String ownPart(String family, Value config) {
    String prefix = config.get("stat_prefix").text();
    return family + "." + (prefix.isEmpty() || prefix.endsWith(".") ? prefix : prefix + ".");
  }

  /**
   * False for what lies in the bootstrap's copy of a resource, or in a default that is replaced.
   */
  public static boolean runs(Graph graph, Place place) {
    return !place.isUnder("static_resources")
        && !(place.isUnder("default_config")
            && place
                .nearest(filter -> filter.value().has("config_discovery"))
                .map(
                    filter ->
                        graph.active(
                            new ResourceKey(
                                ResourceType.EXTENSION, filter.value().get("name").text())))
                .isPresent());
  }

  /** Every prefix that an HTTP filter's stats may have, up to the stat itself. */
  public static List<String> ofHttpFilter(
      Graph graph, Discovered discovered, ResourceKey holder, Place place, String ownPart) {
    Stream<String> hosts =
        holder.type() != ResourceType.EXTENSION
            ? around(graph, holder, place)
            : graph.edgesTo(holder).stream()
                .flatMap(
                    edge ->
                        discovered == Discovered.WITH_ITS_HOST
                            ? around(graph, edge.from(), edge.reference().place())
                            : Stream.of(subscription(edge)));
    return hosts.flatMap(host -> spellings(host + ownPart)).distinct().toList();
  }

  /** Some filters sanitize their stats' names, and others do not. */
  public static Stream<String> spellings(String prefix) {
    return Stream.of(prefix, Stats.sanitize(prefix + ".")).distinct();
  }

  private static String subscription(Edge use) {
    boolean upstream =
        use.from().type() == ResourceType.CLUSTER
            || use.reference().place().isUnder("upstream_http_filters");
    return "extension_config_discovery."
        + (upstream ? "upstream_" : "")
        + "http_filter."
        + use.to().name()
        + ".";
  }

  private static Stream<String> around(Graph graph, ResourceKey holder, Place place) {
    Content content = graph.content(holder);
    if (holder.type() == ResourceType.CLUSTER && content != null) {
      return Stream.of(Counters.prefixOf(content));
    }
    return place
        .nearest(
            manager -> manager.value().has("http_filters") && manager.value().has("stat_prefix"))
        .stream()
        .map(manager -> "http." + manager.value().get("stat_prefix").text())
        .flatMap(
            prefix ->
                // Envoy leaves the dot out for a router's upstream filters.
                place.isUnder("upstream_http_filters")
                    ? Stream.of(prefix + ".", prefix)
                    : Stream.of(prefix + "."));
  }
}
