package dev.afterack.server.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Assessment;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.Finding;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Statuses;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;

/** A proxy, its findings and its resources, as users' scripts know them. */
public final class ProxyJson {
  private ProxyJson() {}

  public static ObjectNode proxy(Watched watched) {
    return proxy(watched, Integer.MAX_VALUE);
  }

  public static ObjectNode proxy(Watched watched, int mostFindings) {
    Assessment assessment = watched.assessment();
    SourceStatus admin = watched.admin();
    EnvoyProcess process = assessment.process();
    ObjectNode json = Json.object().put("id", watched.id());
    watched.proxy().labels().forEach(json.putObject("labels")::put);
    json.put("sync", assessment.sync().word())
        .put("verdict", assessment.verdict().word())
        .put("reason", assessment.reason());
    json.set("visibility", Json.array(assessment.visibility(), ProxyJson::blindSpot));
    json.put("evidenceAt", Json.time(assessment.evidenceAt()))
        .put("address", admin == null ? null : admin.address())
        .put(
            "envoyVersion",
            process == null || process.version().isEmpty() ? null : process.version())
        .put("grpcLibrary", process == null ? null : process.grpcLibrary());
    json.set(
        "resourceCounts",
        Json.counts(
            ResourceState.values(),
            Statuses.outlines(assessment.resources()),
            ResourceStatus::state));
    json.set(
        "findings",
        Json.array(
            assessment.findings().stream().limit(mostFindings).toList(),
            found -> finding(found, watched.id())));
    return json;
  }

  public static ObjectNode resource(ResourceStatus status) {
    return resource(status, Integer.MAX_VALUE);
  }

  public static ObjectNode resource(ResourceStatus status, int mostReferences) {
    ObjectNode json =
        key(status.key(), "")
            .put("state", status.state().word())
            .put("serving", status.serving())
            .put("reason", status.reason())
            .put("version", status.version())
            .put("intendedVersion", status.intendedVersion())
            .put("digest", status.digest())
            .put("since", Json.time(status.since()));
    json.set(
        "references",
        Json.array(
            status.references().stream().limit(mostReferences).toList(), key -> key(key, "")));
    return json;
  }

  /** The model gives the proxy as a subject no name; here it gets the one that is passed. */
  public static ObjectNode key(ResourceKey key, String proxyId) {
    return Json.object()
        .put("type", key.type().word())
        .put("name", key.type() == ResourceType.PROXY ? proxyId : key.name());
  }

  public static ObjectNode finding(Finding finding, String proxyId) {
    ObjectNode json =
        Json.object().put("code", finding.code().word()).put("severity", finding.severity().word());
    json.set("resource", key(finding.resource(), proxyId));
    json.set("related", Json.array(finding.related(), key -> key(key, proxyId)));
    json.set("impact", Json.array(finding.impact(), key -> key(key, proxyId)));
    json.put("message", finding.message())
        .put("fix", finding.fix())
        .put("docs", finding.code().docs());
    json.set("evidence", Json.array(finding.evidence(), ProxyJson::excerpt));
    return json.put("since", Json.time(finding.since()));
  }

  private static ObjectNode excerpt(Finding.Excerpt excerpt) {
    return Json.object()
        .put("source", excerpt.source())
        .put("text", excerpt.text())
        .put("at", Json.time(excerpt.at()));
  }

  private static ObjectNode blindSpot(BlindSpot spot) {
    return Json.object()
        .put("evidence", spot.evidence())
        .put("effect", spot.effect())
        .put("fix", spot.fix());
  }
}
