package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Selector;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.json.ProxyJson;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** {@code /api/v1/resources}: each name once, whichever proxies have it. */
record ResourceNamesApi(FleetView view) {
  private static final class Holders {
    ResourceState worst = ResourceState.EFFECTIVE;
    int count;

    void add(ResourceState state) {
      worst = state.compareTo(worst) < 0 ? state : worst;
      count++;
    }
  }

  JsonNode list(Query query) {
    query.allow("type", "q", "selector", "limit", "cursor");
    Set<ResourceType> types = query.anyOf("type", ResourceType.class);
    Selector selector = query.selector();
    Predicate<String> search = query.search();
    Map<ResourceKey, Holders> byName = new HashMap<>();
    for (Proxy proxy : view.proxies()) {
      if (selector.matches(proxy.labels())) {
        proxy
            .assessment()
            .resources()
            .forEach(
                (key, status) ->
                    byName.computeIfAbsent(key, any -> new Holders()).add(status.state()));
      }
    }
    byName.keySet().removeIf(key -> !types.contains(key.type()) || !search.test(key.name()));
    return Pages.of(
        query,
        byName.entrySet(),
        each ->
            Pages.rank(each.getValue().worst)
                + Pages.rank(each.getKey().type())
                + each.getKey().name(),
        each ->
            ProxyJson.key(each.getKey(), "")
                .put("state", each.getValue().worst.word())
                .put("proxyCount", each.getValue().count));
  }
}
