package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.afterack.model.Finding;
import dev.afterack.model.Problem;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One code and resource, with the proxies that have it. The worst finding speaks for all. */
final class FleetProblem {
  private static final int PROXIES_NAMED = 20;

  private final List<String> proxyIds = new ArrayList<>();
  private Finding worst;
  private Instant since;

  private FleetProblem(Finding first) {
    worst = first;
    since = first.since();
  }

  static Collection<FleetProblem> in(List<Watched> proxies) {
    Map<Problem, FleetProblem> problems = new HashMap<>();
    for (Watched watched : proxies) {
      for (Finding finding : watched.assessment().findings()) {
        problems
            .computeIfAbsent(finding.problem(), unused -> new FleetProblem(finding))
            .add(watched.id(), finding);
      }
    }
    return problems.values();
  }

  private void add(String proxyId, Finding finding) {
    proxyIds.add(proxyId);
    if (finding.severity().compareTo(worst.severity()) < 0) {
      worst = finding;
    }
    if (finding.since().isBefore(since)) {
      since = finding.since();
    }
  }

  Finding worst() {
    return worst;
  }

  boolean affects(String proxyId) {
    return proxyIds.contains(proxyId);
  }

  /** By severity, then by how many proxies have it. */
  String sortKey() {
    return Pages.rank(worst.severity()) + (Integer.MAX_VALUE - proxyIds.size()) + worst.problem();
  }

  JsonNode toJson(int proxyTotal) {
    ObjectNode json =
        Json.object().put("code", worst.code().word()).put("severity", worst.severity().word());
    json.set("resource", ProxyJson.key(worst.resource(), ""));
    json.put("message", worst.message())
        .put("fix", worst.fix())
        .put("docs", worst.code().docs())
        .put("since", Json.time(since))
        .put("proxyCount", proxyIds.size())
        .put("proxyTotal", proxyTotal);
    List<String> named = proxyIds.subList(0, Math.min(PROXIES_NAMED, proxyIds.size()));
    return json.set("proxies", Json.array(named, TextNode::valueOf));
  }
}
