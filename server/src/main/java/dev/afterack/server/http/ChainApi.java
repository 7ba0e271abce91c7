package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Finding;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Severity;
import dev.afterack.server.chain.Chain;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import org.jspecify.annotations.Nullable;

/** The picture of one proxy's chain. */
final class ChainApi {
  private ChainApi() {}

  static void addTo(Api api, Backend backend) {
    api.get("proxies/{id}/chain", (query, path) -> chain(backend.view(), query, path.get(0)));
  }

  private static JsonNode chain(FleetView view, Query query, String id) {
    query.allow("focus");
    String focus = query.one("focus", Chain::parseId).orElse(null);
    Chain chain = Chain.of(ProxiesApi.find(view, id).assessment(), focus);
    ObjectNode json = Json.object().put("focus", chain.focus()).put("intended", chain.intended());
    json.set("nodes", Json.array(chain.nodes(), ChainApi::node));
    json.set("folds", Json.array(chain.folds(), ChainApi::fold));
    json.set("links", Json.array(chain.links(), ChainApi::link));
    return json;
  }

  private static JsonNode node(Chain.Node node) {
    ResourceStatus status = node.status();
    Finding finding = node.finding();
    ObjectNode json =
        Json.object()
            .put("id", node.id())
            .put("kind", node.kind().word())
            .put("name", node.name())
            .put("detail", node.detail())
            .put("state", status == null ? null : status.state().word())
            .put("fault", word(node.fault()))
            .put("code", finding == null ? null : finding.code().word())
            .put(
                "reason",
                finding != null ? finding.message() : status == null ? "" : status.reason());
    return json.set("resource", ProxyJson.key(node.resource(), ""));
  }

  private static JsonNode fold(Chain.Fold fold) {
    return Json.object()
        .put("id", fold.id())
        .put("kind", fold.kind().word())
        .put("count", fold.count())
        .put("faults", fold.faults())
        .put("fault", word(fold.fault()));
  }

  private static JsonNode link(Chain.Link link) {
    return Json.object()
        .put("from", link.from())
        .put("to", link.to())
        .put("use", link.use().word())
        .put("fault", word(link.fault()));
  }

  private static @Nullable String word(@Nullable Severity severity) {
    return severity == null ? null : severity.word();
  }
}
