package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.inventory.PluginItem;
import dev.afterack.model.inventory.PluginItem.Config;
import dev.afterack.model.inventory.PluginItem.OnFailure;
import dev.afterack.model.inventory.PluginItem.State;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.http.Holdings.Holding;
import dev.afterack.server.http.Holdings.Row;
import dev.afterack.server.json.Json;
import java.util.Collections;
import java.util.Comparator;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One answer about the fleet's Wasm plugins, worst first. */
final class PluginList {
  private final Query query;
  private final Holdings<PluginItem, State> holdings;

  PluginList(FleetView view, Query query) {
    query.allow("state", "onFailure", "name", "q", "proxy", "selector", "by", "limit", "cursor");
    this.query = query;
    holdings =
        new Holdings<>(
            view,
            query,
            State.class,
            PluginItem::state,
            assessment -> assessment.inventory().plugins(),
            item -> item.config().name());
  }

  JsonNode answer() {
    Predicate<Holding<PluginItem>> found = filter();
    return holdings
        .overview(holdings.copies(found))
        .setAll(
            Pages.of(
                query,
                holdings.rows(found.and(holdings.stateFilter())),
                row -> Pages.rank(worst(row).item().state()) + row.id(),
                this::row));
  }

  private Predicate<Holding<PluginItem>> filter() {
    Set<OnFailure> policies = query.anyOf("onFailure", OnFailure.class);
    String name = query.one("name", Function.identity()).orElse(null);
    Predicate<String> text = query.search();
    return holding -> {
      Config config = holding.item().config();
      return policies.contains(config.onFailure())
          && (name == null || name.equals(config.name()))
          && Stream.of(
                  config.name(),
                  config.location(),
                  config.sha256(),
                  "sha256:" + config.sha256(),
                  config.vmId(),
                  holding.proxy())
              .anyMatch(text);
    };
  }

  private static Holding<PluginItem> worst(Row<PluginItem> row) {
    return Collections.min(row.holdings(), Comparator.comparing(each -> each.item().state()));
  }

  private JsonNode row(Row<PluginItem> row) {
    Holding<PluginItem> worst = worst(row);
    PluginItem item = worst.item();
    Config config = item.config();
    ObjectNode shown =
        holdings
            .json(worst, item.reason(), item.users())
            .put("kind", config.kind().word())
            .put("source", config.source().word())
            .put("location", config.location().isEmpty() ? null : config.location())
            .put("sha256", config.sha256().isEmpty() ? null : config.sha256())
            .put("vmId", config.vmId())
            .put("onFailure", config.onFailure().word());
    shown.set(
        "vms",
        item.vms() == null
            ? shown.nullNode()
            : Json.object()
                .put("counted", item.vms().counted())
                .put("expected", item.vms().expected()));
    ObjectNode json = Json.object().put("name", config.name());
    json.setAll(holdings.counts(row));
    return json.put(
            "variantCount",
            row.holdings().stream()
                .map(each -> each.item().config())
                .map(each -> each.sha256().isEmpty() ? each.location() : each.sha256())
                .distinct()
                .count())
        .set("worst", shown);
  }
}
