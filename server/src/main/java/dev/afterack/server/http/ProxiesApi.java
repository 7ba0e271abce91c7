package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Selector;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** {@code /api/v1/proxies}. */
record ProxiesApi(FleetView view) {
  private static final List<Verdict> WORST_FIRST =
      List.of(Verdict.FAILING, Verdict.UNKNOWN, Verdict.WARNING, Verdict.CONVERGING, Verdict.OK);

  /** One secret can have thousands of users. */
  private static final int MAX_NAMED = 50;

  private enum Order implements Word {
    ID,
    VERDICT
  }

  static void addTo(Api api, Backend backend) {
    ProxiesApi proxies = new ProxiesApi(backend.view());
    api.get("proxies", (query, path) -> proxies.list(query));
    api.get("proxies/{id}", (query, path) -> proxies.one(query, path.get(0)));
    api.get("proxies/{id}/findings", (query, path) -> proxies.findings(query, path.get(0)));
  }

  JsonNode list(Query query) {
    query.allow(
        "verdict",
        "sync",
        "selector",
        "code",
        "resource",
        "q",
        "sort",
        "findings",
        "limit",
        "cursor");
    int findings = query.most("findings");
    Set<Verdict> verdicts = query.anyOf("verdict", Verdict.class);
    Set<Sync> syncs = query.anyOf("sync", Sync.class);
    Selector selector = query.selector();
    Predicate<String> search = query.search();
    Order order = query.one("sort", text -> Word.parse(Order.class, text)).orElse(Order.ID);
    List<Watched> matching =
        view.all().stream()
            .filter(watched -> verdicts.contains(watched.assessment().verdict()))
            .filter(watched -> syncs.contains(watched.assessment().sync()))
            .filter(watched -> selector.matches(watched.proxy().labels()))
            .filter(having(query))
            .filter(watched -> mentions(watched, search))
            .toList();
    return Pages.of(
        query,
        matching,
        watched -> sortKey(watched, order),
        watched -> ProxyJson.proxy(watched, findings));
  }

  JsonNode one(Query query, String id) {
    query.allow("findings");
    return ProxyJson.proxy(find(view, id), query.most("findings"));
  }

  JsonNode findings(Query query, String id) {
    query.allow("code", "resource", "limit", "cursor");
    Predicate<Finding> wanted = wanted(query);
    Watched watched = find(view, id);
    List<Finding> matching = watched.assessment().findings().stream().filter(wanted).toList();
    return Pages.of(
        query,
        matching,
        ProxiesApi::worstFirst,
        finding -> brief(ProxyJson.finding(finding, watched.id())));
  }

  private static JsonNode brief(JsonNode finding) {
    ObjectNode json = Json.object().set("finding", finding);
    return json.put("relatedTotal", cut(finding, "related", MAX_NAMED))
        .put("impactTotal", cut(finding, "impact", MAX_NAMED));
  }

  /** Shortens a list, and returns how long it was. */
  private static int cut(JsonNode json, String field, int most) {
    ArrayNode list = json.withArrayProperty(field);
    int total = list.size();
    while (list.size() > most) {
      list.remove(list.size() - 1);
    }
    return total;
  }

  private static String worstFirst(Finding finding) {
    return Pages.rank(finding.severity())
        + Pages.rank(finding.code())
        + Pages.rank(finding.resource().type())
        + finding.resource().name();
  }

  private static Predicate<Finding> wanted(Query query) {
    Set<FindingCode> codes = query.anyOf("code", FindingCode.class);
    Optional<ResourceKey> resource = query.resource();
    return found ->
        codes.contains(found.code()) && resource.map(found.resource()::equals).orElse(true);
  }

  static Watched find(FleetView view, String id) {
    Watched watched = view.find(id);
    if (watched == null) {
      throw HttpProblem.notFound("No proxy has the id " + id + ". /api/v1/proxies lists them.");
    }
    return watched;
  }

  /** With a code, the resource is that finding's subject; alone, it may also just be there. */
  private static Predicate<Watched> having(Query query) {
    Optional<ResourceKey> resource = query.resource();
    Predicate<Finding> wanted = wanted(query);
    Predicate<Watched> finds = watched -> watched.assessment().findings().stream().anyMatch(wanted);
    return query.has("code")
        ? finds
        : finds.or(
            w -> resource.isEmpty() || w.assessment().resources().containsKey(resource.get()));
  }

  private static boolean mentions(Watched watched, Predicate<String> search) {
    SourceStatus admin = watched.admin();
    return search.test(watched.id())
        || (admin != null && search.test(admin.address()))
        || watched.proxy().labels().entrySet().stream()
            .anyMatch(label -> search.test(label.getKey() + "=" + label.getValue()));
  }

  private static String sortKey(Watched watched, Order order) {
    return order == Order.ID
        ? watched.id()
        : WORST_FIRST.indexOf(watched.assessment().verdict()) + watched.id();
  }
}
