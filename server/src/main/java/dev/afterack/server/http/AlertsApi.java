package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.ReceiverStatus;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The alerts that have not resolved, and how their receivers are doing. */
record AlertsApi(Supplier<AlertDesk> desk) {
  static void addTo(Api api, Supplier<AlertDesk> desk) {
    AlertsApi alerts = new AlertsApi(desk);
    api.get("alerts", (query, path) -> alerts.alerts(query));
    api.get("receivers", (query, path) -> alerts.receivers(query));
  }

  JsonNode alerts(Query query) {
    query.allow("state", "severity", "code", "resource", "receiver", "q", "limit", "cursor");
    Set<CurrentAlert.State> states = query.anyOf("state", CurrentAlert.State.class);
    Set<Severity> severities = query.anyOf("severity", Severity.class);
    List<String> codes =
        query.all().getOrDefault("code", List.of()).stream()
            .flatMap(value -> Arrays.stream(value.split(",", -1)))
            .map(code -> Query.parse("code", code.strip(), AlertMatcher::checkCode))
            .toList();
    Optional<ResourceKey> resource = query.resource();
    Optional<String> receiver = query.one("receiver", text -> text);
    Predicate<String> search = query.search();
    List<CurrentAlert> all = desk.get().alerts();
    List<CurrentAlert> matching =
        all.stream()
            .filter(
                one -> states.contains(one.state()) && severities.contains(one.alert().severity()))
            .filter(one -> codes.isEmpty() || codes.contains(one.alert().code()))
            .filter(one -> resource.map(one.alert().resource()::equals).orElse(true))
            .filter(one -> receiver.map(one.receivers()::contains).orElse(true))
            .filter(one -> search.test(one.alert().title() + " " + one.alert().message()))
            .toList();
    return Pages.of(query, matching, AlertsApi::sortKey, AlertsApi::alert)
        .set("states", Json.counts(CurrentAlert.State.values(), all, CurrentAlert::state));
  }

  JsonNode receivers(Query query) {
    query.allow("limit", "cursor");
    return Pages.of(
        query,
        desk.get().receivers(),
        status -> (status.ok() ? "1" : "0") + status.name(),
        this::receiver);
  }

  private static String sortKey(CurrentAlert current) {
    Alert alert = current.alert();
    String first = current.state() == CurrentAlert.State.FIRING ? "0" : "1";
    return first
        + Pages.rank(alert.severity())
        + alert.code()
        + " "
        + alert.resource()
        + " "
        + alert.id();
  }

  private static JsonNode alert(CurrentAlert current) {
    Alert alert = current.alert();
    ObjectNode json =
        Json.object()
            .put("id", alert.id())
            .put("state", current.state().word())
            .put("title", alert.title())
            .put("code", alert.code())
            .put("severity", alert.severity().word());
    json.putObject("resource")
        .put("type", alert.resource().type().word())
        .put("name", alert.resource().name());
    ObjectNode labels = json.putObject("labels");
    alert.labels().forEach(labels::put);
    json.put("message", alert.message())
        .put("fix", alert.fix())
        .put("affected", alert.affected())
        .put("total", alert.total());
    json.set("proxies", Json.array(alert.proxies(), TextNode::valueOf));
    json.put("startsAt", Json.time(alert.startsAt())).put("flapping", current.flapping());
    json.set("silencedBy", Json.array(current.silencedBy(), TextNode::valueOf));
    return json.set("receivers", Json.array(current.receivers(), TextNode::valueOf));
  }

  private JsonNode receiver(ReceiverStatus status) {
    return Json.object()
        .put("name", status.name())
        .put("kind", desk.get().kindOf(status.name()))
        .put("ok", status.ok())
        .put("pending", status.pending())
        .put("oldestPendingAt", Json.time(status.oldestPendingAt()))
        .put("lastError", status.lastError())
        .put("lastSuccessAt", Json.time(status.lastSuccessAt()))
        .put("nextAttemptAt", Json.time(status.nextAttemptAt()))
        .put("delivered", status.delivered())
        .put("failed", status.failed())
        .put("refused", status.refused())
        .put("lastRefusal", status.lastRefusal());
  }
}
