package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * {@code /api/v1/rollouts}: one resource across the fleet, at a size that its contents do not move.
 */
record RolloutApi(FleetView view) {
  private static final int MAX_GROUPS = 8;

  JsonNode get(Query query, ResourceKey key) {
    query.allow("state", "digest", "q", "limit", "cursor");
    Set<ResourceState> states = query.anyOf("state", ResourceState.class);
    String digest = query.one("digest", String::strip).orElse(null);
    Predicate<String> search = query.search();
    List<Holding> all = Holding.all(view, key);
    List<Holding> matching =
        all.stream()
            .filter(
                each -> states.contains(each.status().state()) && search.test(each.holder().id()))
            .filter(each -> digest == null || digest.equals(each.status().digest()))
            .toList();
    ObjectNode json = ProxyJson.key(key, "").put("proxyCount", all.size());
    json.set("states", states(all));
    json.set("intended", versions(all, RolloutApi::intendedVersion));
    json.set(
        "accepted",
        versions(
            all,
            status -> status.state() == ResourceState.REJECTED ? null : acceptedVersion(status)));
    List<List<Holding>> variants = Holding.grouped(all, ResourceStatus::digest);
    json.put("variantCount", variants.size());
    json.set(
        "variants", Json.array(variants.stream().limit(MAX_GROUPS).toList(), RolloutApi::variant));
    return json.setAll(Pages.of(query, matching, Holding::sortKey, RolloutApi::row));
  }

  private static @Nullable String intendedVersion(ResourceStatus status) {
    return status.intendedVersion() == null && status.intended() != null
        ? ""
        : status.intendedVersion();
  }

  private static @Nullable String acceptedVersion(ResourceStatus status) {
    return status.live() == null ? null : Objects.requireNonNullElse(status.version(), "");
  }

  private static JsonNode versions(
      List<Holding> all, Function<ResourceStatus, @Nullable String> versionOf) {
    List<List<Holding>> groups = Holding.grouped(all, versionOf);
    return Json.object()
        .put("proxyCount", groups.stream().mapToInt(List::size).sum())
        .set(
            "versions",
            Json.array(
                groups.stream().limit(MAX_GROUPS).toList(),
                group ->
                    Json.object()
                        .put("version", versionOf.apply(group.get(0).status()))
                        .put("proxyCount", group.size())));
  }

  private static JsonNode variant(List<Holding> group) {
    Holding worst = Collections.min(group, Comparator.comparing(Holding::sortKey));
    return Json.object()
        .put("digest", worst.status().digest())
        .put("proxyCount", group.size())
        .put("proxy", worst.holder().id())
        .set("states", states(group));
  }

  private static JsonNode states(List<Holding> holdings) {
    return Json.counts(ResourceState.values(), holdings, each -> each.status().state());
  }

  static ObjectNode row(Holding holding) {
    ResourceStatus status = holding.status();
    return Json.object()
        .put("proxy", holding.holder().id())
        .put("state", status.state().word())
        .put("serving", status.serving())
        .put("reason", status.reason())
        .put("intendedVersion", intendedVersion(status))
        .put("version", acceptedVersion(status))
        .put("digest", status.digest())
        .put("since", Json.time(status.since()));
  }
}
