package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Selector;
import dev.afterack.model.Word;
import dev.afterack.model.content.Content;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The resources of one proxy, and one resource across the fleet. */
record ResourcesApi(FleetView view) {
  private static final int MAX_VARIANTS = 20;

  static void addTo(Api api, Backend backend) {
    ResourcesApi resources = new ResourcesApi(backend.view());
    RolloutApi rollouts = new RolloutApi(backend.view());
    ResourceNamesApi names = new ResourceNamesApi(backend.view());
    api.get("resources", (query, path) -> names.list(query));
    api.get(
        "rollouts/{type}/{name}",
        (query, path) -> rollouts.get(query, key(path.get(0), path.get(1))));
    api.get("proxies/{id}/resources", (query, path) -> resources.ofProxy(query, path.get(0)));
    api.get(
        "proxies/{id}/resources/{type}/{name}",
        (query, path) -> resources.onProxy(query, path.get(0), path.get(1), path.get(2)));
    api.get(
        "resources/{type}/{name}",
        (query, path) -> resources.acrossFleet(query, path.get(0), path.get(1)));
  }

  JsonNode ofProxy(Query query, String id) {
    query.allow("type", "state", "q", "references", "limit", "cursor");
    int references = query.most("references");
    Set<ResourceType> types = query.anyOf("type", ResourceType.class);
    Set<ResourceState> states = query.anyOf("state", ResourceState.class);
    Predicate<String> search = query.search();
    List<ResourceStatus> matching =
        ProxiesApi.find(view, id).assessment().resources().values().stream()
            .filter(status -> types.contains(status.key().type()))
            .filter(status -> states.contains(status.state()) && search.test(status.key().name()))
            .toList();
    return Pages.of(
        query,
        matching,
        status ->
            Pages.rank(status.state()) + Pages.rank(status.key().type()) + status.key().name(),
        status -> ProxyJson.resource(status, references));
  }

  JsonNode onProxy(Query query, String id, String type, String name) {
    query.allow();
    ResourceKey key = key(type, name);
    ResourceStatus status = ProxiesApi.find(view, id).assessment().resources().get(key);
    if (status == null) {
      throw HttpProblem.notFound("Proxy " + id + " has no " + key.described() + ".");
    }
    ObjectNode json = ProxyJson.resource(status);
    json.set("live", Json.contents(status.live()));
    json.set("intended", Json.contents(status.intended()));
    return json;
  }

  JsonNode acrossFleet(Query query, String type, String name) {
    query.allow("state", "selector", "digest", "limit", "cursor");
    ResourceKey key = key(type, name);
    Set<ResourceState> states = query.anyOf("state", ResourceState.class);
    Selector selector = query.selector();
    String digest = query.one("digest", String::strip).orElse(null);
    List<Holding> selected =
        Holding.all(view, key).stream()
            .filter(h -> selector.matches(h.holder().proxy().labels()))
            .toList();
    List<Holding> matching =
        selected.stream()
            .filter(holding -> states.contains(holding.status().state()))
            .filter(holding -> digest == null || digest.equals(holding.status().digest()))
            .toList();
    ObjectNode json = ProxyJson.key(key, "");
    json.set("states", Json.counts(ResourceState.values(), selected, h -> h.status().state()));
    addVariants(json, selected);
    return json.setAll(Pages.of(query, matching, Holding::sortKey, ResourcesApi::row));
  }

  private static void addVariants(ObjectNode json, List<Holding> holdings) {
    Map<Content, Integer> holders = new HashMap<>();
    for (Holding holding : holdings) {
      if (holding.status().live() != null) {
        holders.merge(holding.status().live(), 1, Integer::sum);
      }
    }
    List<Map.Entry<Content, Integer>> commonest =
        holders.entrySet().stream()
            .sorted(
                Map.Entry.<Content, Integer>comparingByValue(Comparator.reverseOrder())
                    .thenComparing(variant -> variant.getKey().digest()))
            .limit(MAX_VARIANTS)
            .toList();
    json.put("variantCount", holders.size());
    json.set(
        "variants",
        Json.array(
            commonest,
            variant ->
                Json.object()
                    .put("digest", variant.getKey().digest())
                    .put("proxyCount", variant.getValue())
                    .set("live", Json.contents(variant.getKey()))));
  }

  private static JsonNode row(Holding holding) {
    return Json.object()
        .put("proxy", holding.holder().id())
        .put("verdict", holding.holder().assessment().verdict().word())
        .setAll(ProxyJson.resource(holding.status()));
  }

  static ResourceKey key(String type, String name) {
    return new ResourceKey(
        Query.parse("type", type, text -> Word.parse(ResourceType.class, text)), name);
  }
}
