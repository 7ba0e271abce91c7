package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.CurrentAlert;
import dev.afterack.model.Assessment;
import dev.afterack.model.Durations;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The fleet as a whole: its summary, problems and sources. */
record OverviewApi(Backend backend) {
  static void addTo(Api api, Backend backend) {
    OverviewApi overview = new OverviewApi(backend);
    api.get("summary", (query, path) -> overview.summary(query));
    api.get("problems", (query, path) -> overview.problems(query));
    api.get("sources", (query, path) -> overview.sources(query));
  }

  JsonNode summary(Query query) {
    query.allow("selector");
    List<Watched> proxies = selected(query);
    List<Assessment> assessments = proxies.stream().map(Watched::assessment).toList();
    ObjectNode json = Json.object().put("proxies", proxies.size());
    json.set("verdicts", Json.counts(Verdict.values(), assessments, Assessment::verdict));
    json.set("syncs", Json.counts(Sync.values(), assessments, Assessment::sync));
    json.set(
        "problems",
        Json.counts(Severity.values(), FleetProblem.in(proxies), p -> p.worst().severity()));
    Optional<Instant> newest =
        assessments.stream()
            .map(Assessment::evidenceAt)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder());
    AlertDesk desk = backend.operations().desk();
    json.put(
            "alertsFiring",
            desk.alerts().stream()
                .filter(alert -> alert.state() == CurrentAlert.State.FIRING)
                .count())
        .put(
            "receiversFailing",
            desk.receivers().stream().filter(receiver -> !receiver.ok()).count())
        .set("config", Writes.json(backend.operations().config()));
    return json.put(
            "ackedNotInEffect", assessments.stream().filter(OverviewApi::isAckedYetBroken).count())
        .put(
            "sourcesFailing",
            backend.view().sources().stream().filter(source -> source.error() != null).count())
        .put("evidenceAt", Json.time(newest.orElse(null)))
        .put("interval", Durations.format(backend.interval()))
        .put("version", backend.version())
        .put("storeError", backend.storeTrouble());
  }

  JsonNode problems(Query query) {
    query.allow("severity", "code", "resource", "proxy", "selector", "q", "limit", "cursor");
    Set<Severity> severities = query.anyOf("severity", Severity.class);
    Set<FindingCode> codes = query.anyOf("code", FindingCode.class);
    Optional<ResourceKey> resource = query.resource();
    Optional<String> proxyId = query.one("proxy", text -> text);
    Predicate<String> search = query.search();
    List<Watched> proxies = selected(query);
    List<FleetProblem> matching =
        FleetProblem.in(proxies).stream()
            .filter(problem -> severities.contains(problem.worst().severity()))
            .filter(problem -> codes.contains(problem.worst().code()))
            .filter(problem -> resource.map(problem.worst().resource()::equals).orElse(true))
            .filter(problem -> proxyId.map(problem::affects).orElse(true))
            .filter(p -> search.test(p.worst().problem() + " " + p.worst().message()))
            .toList();
    return Pages.of(query, matching, FleetProblem::sortKey, p -> p.toJson(proxies.size()));
  }

  JsonNode sources(Query query) {
    query.allow("kind", "ok", "limit", "cursor");
    Set<SourceStatus.Kind> kinds = query.anyOf("kind", SourceStatus.Kind.class);
    Optional<Boolean> ok = query.one("ok", OverviewApi::truth);
    List<SourceStatus> matching =
        backend.view().sources().stream()
            .filter(source -> kinds.contains(source.kind()))
            .filter(source -> ok.map(wanted -> wanted == source.ok()).orElse(true))
            .toList();
    return Pages.of(
        query,
        matching,
        source -> (source.ok() ? "1" : "0") + Pages.rank(source.kind()) + source.address(),
        OverviewApi::source);
  }

  private List<Watched> selected(Query query) {
    Selector selector = query.selector();
    return backend.view().all().stream().filter(w -> selector.matches(w.proxy().labels())).toList();
  }

  private static boolean isAckedYetBroken(Assessment assessment) {
    return assessment.sync() == Sync.ACKED
        && assessment.findings().stream().anyMatch(found -> found.severity() == Severity.ERROR);
  }

  private static JsonNode source(SourceStatus source) {
    return Json.object()
        .put("kind", source.kind().word())
        .put("address", source.address())
        .put("proxy", source.proxy())
        .put("ok", source.ok())
        .put("error", source.error())
        .put("lastSuccessAt", Json.time(source.lastSuccessAt()));
  }

  private static boolean truth(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException(text + " (expected: true or false)");
    }
    return text.equals("true");
  }
}
