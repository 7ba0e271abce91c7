package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.FilterStats;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A Lua script raises errors at run time, and the request goes on without the rest of it. */
final class ScriptFailing implements Rule {
  private static final Function<Scene, Map<String, List<Script>>> BY_SCOPE =
      FilterStats.derivation(ScriptFailing::byScope);
  private static final String FIX =
      "Correct the script: Envoy's log has the error and its line. A stat_prefix for each filter tells them apart.";
  private static final Function<Value, List<Place>> FILTERS = tree -> ofType(tree, ".Lua");
  private static final Function<Value, List<Place>> OVERRIDES =
      tree -> ofType(tree, ".LuaPerRoute");

  private record Script(ResourceKey holder, Place place) {
    String described() {
      return (place.described().isEmpty() ? "" : place.described() + " of ") + holder.described();
    }
  }

  @Override
  public FindingCode code() {
    return FindingCode.SCRIPT_FAILING;
  }

  @Override
  public List<String> stats() {
    return List.of("lua\\.(.*\\.)?(errors|executions)$");
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    Counters counters = scene.counters();
    BY_SCOPE
        .apply(scene)
        .forEach(
            (scope, scripts) -> {
              long errors = counters.rise(scope + "errors");
              long clean = Math.max(0, counters.rise(scope + "executions") - errors);
              if (!counters.shows(scope + "errors")) {
                report.cannotSee(
                    new BlindSpot(
                        "lua stats",
                        "Errors in Lua scripts go unnoticed.",
                        "Admit the stats that contain \"lua.\" in stats_matcher, and allow /stats."));
              } else if (Trouble.lasts(scene, code().word() + "/" + scope, errors, clean)) {
                report.raise(
                    claim(scene.graph(), scripts)
                        .excerpt(
                            "/stats", counters.excerpt(scope + "errors", scope + "executions")));
              }
            });
  }

  private static List<Place> ofType(Value tree, String suffix) {
    return Place.find(
        tree, place -> place.value().has(Value.TYPE) && place.extensionType().endsWith(suffix));
  }

  private static Map<String, List<Script>> byScope(Graph graph, FilterStats.Discovered discovered) {
    Map<String, List<Script>> byScope = new TreeMap<>();
    graph.forEachInUse(
        (holder, content) -> {
          for (Place place : content.derived(FILTERS)) {
            if (FilterStats.runs(graph, place)) {
              String own = FilterStats.ownPart("lua", FilterStats.configAround(place));
              for (String scope : FilterStats.ofHttpFilter(graph, discovered, holder, place, own)) {
                byScope
                    .computeIfAbsent(scope, unused -> new ArrayList<>())
                    .add(new Script(holder, place));
              }
            }
          }
        });
    return byScope;
  }

  private Claim claim(Graph graph, List<Script> scripts) {
    List<ResourceKey> holders = scripts.stream().map(Script::holder).distinct().toList();
    List<String> names = scripts.stream().map(Script::described).distinct().toList();
    String message =
        "The Lua script of %s%s raises errors, so requests pass without the rest of it."
            .formatted(names.size() > 1 ? "at least one of " : "", Sentences.list(names));
    Claim claim =
        new Claim(code(), holders.size() == 1 ? holders.get(0) : ResourceKey.PROXY, message)
            .related(holders)
            .related(tablesWithScripts(graph, holders))
            .fix(FIX);
    if (holders.size() > 1) {
      holders.forEach(
          holder ->
              claim.mark(
                  holder,
                  ResourceState.UNVERIFIED,
                  "It shares counters with a Lua script that fails; a stat_prefix of its own would tell."));
    }
    return claim;
  }

  /** A route's own script counts under the filter that runs it. */
  private static List<ResourceKey> tablesWithScripts(Graph graph, List<ResourceKey> holders) {
    return graph.reachableFrom(holders, edge -> edge.reference().use() == Use.PART).stream()
        .filter(
            key -> {
              Content content = graph.content(key);
              return content != null && !content.derived(OVERRIDES).isEmpty();
            })
        .toList();
  }
}
