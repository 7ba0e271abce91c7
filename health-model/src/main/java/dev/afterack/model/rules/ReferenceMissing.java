package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.Deliveries;
import dev.afterack.model.analysis.RouteSources;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Place;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Reference.Need;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something in use refers to what is not there for it. */
final class ReferenceMissing implements Rule {
  private static final String RESEND =
      "A changed config source makes Envoy wait for it anew: have the control plane send it again, or spell the source as before.";

  @Override
  public FindingCode code() {
    return FindingCode.REFERENCE_MISSING;
  }

  @Override
  public List<String> stats() {
    return Deliveries.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    Graph graph = scene.graph();
    Set<ResourceKey> blamed = report.blamed();
    for (ResourceKey key : Deliveries.inQuestion(scene)) {
      if (!Deliveries.isAbsent(scene, key)) {
        if (key.type() == ResourceType.ROUTE && !blamed.contains(key)) {
          checkEachUser(scene, report, key);
        }
        continue;
      }
      List<Edge> needs = graph.edgesTo(key).stream().filter(graph::isNeeded).toList();
      report.serving(key, false);
      if (needs.isEmpty() || blamed.contains(key)) {
        continue;
      }
      if (graph.warming(key) != null && key.type() != ResourceType.SECRET) {
        report.await(key, "Warming, while " + needs.get(0).described() + " already refers to it.");
      } else {
        report.raise(claim(scene, key, needs));
      }
    }
  }

  /** A table that is dumped can still be missing for those who ask for it in other words. */
  private void checkEachUser(Scene scene, Report report, ResourceKey table) {
    RouteSources.Shortfall shortfall = RouteSources.shortfall(scene, table);
    for (Edge edge : shortfall.lacking()) {
      report.raise(
          new Claim(
                  code(),
                  edge.from(),
                  table.described()
                      + " is missing for "
                      + edge.described()
                      + ", which asks for it through another config source than those that have it, so its requests get 404.")
              .state(ResourceState.FAILED)
              .related(List.of(table))
              .excerpt("/config_dump", edge.from() + ": " + edge.reference().place().value())
              .fix(RESEND));
    }
    List<ResourceKey> suspects = shortfall.suspects().stream().map(Edge::from).distinct().toList();
    String doubt =
        "It may have asked anew for "
            + table.described()
            + " and not got it; a request, or sending the table again, would settle it.";
    if (!shortfall.certain()) {
      suspects.forEach(suspect -> report.mark(suspect, ResourceState.UNVERIFIED, doubt));
    } else if (!suspects.isEmpty()) {
      Claim claim =
          new Claim(
                  code(),
                  suspects.size() == 1 ? suspects.get(0) : ResourceKey.PROXY,
                  table.described()
                      + " has not reached every config source that "
                      + Sentences.resources(suspects)
                      + " name for it, so some of their requests get 404.")
              .related(suspects)
              .related(List.of(table))
              .fix(RESEND);
      suspects.forEach(suspect -> claim.mark(suspect, ResourceState.UNVERIFIED, doubt));
      report.raise(claim);
    }
  }

  private Claim claim(Scene scene, ResourceKey key, List<Edge> needs) {
    Edge worst =
        needs.stream().min(Comparator.comparing(edge -> severity(scene, edge))).orElseThrow();
    String users = Sentences.list(needs.stream().map(Edge::described).toList());
    return new Claim(
            code(),
            key,
            key.described()
                + " is missing for "
                + users
                + ", so "
                + consequence(scene, worst)
                + ".")
        .severity(severity(scene, worst))
        .state(ResourceState.MISSING)
        .related(needs.stream().map(Edge::from).toList())
        .excerpt("/config_dump", worst.from() + ": " + worst.reference().place().value())
        .excerpt(Claim.CSDS, controlPlaneView(scene.intended(key)))
        .fix(
            scene.graph().active(key) != null && key.type() != ResourceType.ENDPOINTS
                ? RESEND
                : "Have the control plane send it, or correct or remove the reference.");
  }

  private static Severity severity(Scene scene, Edge edge) {
    // An internal listener stands in for an endpoint.
    boolean hosts =
        edge.to().type() == ResourceType.ENDPOINTS || edge.to().type() == ResourceType.LISTENER;
    if (hosts && !scene.graph().isRouted(edge.to())) {
      return Severity.INFO;
    }
    return edge.reference().need() == Need.DEFAULTED ? Severity.WARNING : Severity.ERROR;
  }

  private static String consequence(Scene scene, Edge edge) {
    Place place = edge.reference().place();
    if (edge.reference().need() == Need.DEFAULTED) {
      return "its default config runs instead";
    }
    return switch (edge.to().type()) {
      case SECRET ->
          !place.isUnder("common_tls_context")
              ? "whatever needs that secret fails"
              : edge.from().type() == ResourceType.CLUSTER
                  ? "requests to that cluster get 503"
                  : "TLS handshakes are reset";
      case EXTENSION ->
          place.field().contains("http_filters")
                  || place.field().equals("dynamic_config")
                  || place.isUnder("upgrade_configs")
              ? "requests get 500"
              : "connections are closed";
      case ENDPOINTS ->
          scene.graph().isRouted(edge.to())
              ? "requests routed there get 503"
              : "it has no hosts, though nothing is routed there";
      case CLUSTER ->
          switch (edge.reference().use()) {
            case MIRROR -> "no request is mirrored";
            case SERVICE ->
                place.value().has("cluster_min_healthy_percentages")
                    ? "health checks get 503"
                    : "every call to that service fails";
            case SOURCE -> "nothing can be fetched from it";
            case MEMBER -> "the aggregate cannot use it";
            default -> ofTraffic(place);
          };
      default -> Consequences.ofAbsent(edge.to().type());
    };
  }

  private static String ofTraffic(Place place) {
    String type = place.extensionType();
    if (type.contains(".tcp_proxy.")) {
      return "connections are closed";
    }
    if (type.contains("_proxy.")) {
      return "what is routed to it fails";
    }
    String status =
        switch (place.value().get("cluster_not_found_response_code").text()) {
          case "NOT_FOUND" -> "404";
          case "INTERNAL_SERVER_ERROR" -> "500";
          default -> "503";
        };
    return "requests routed to it get " + status;
  }

  private static String controlPlaneView(@Nullable Intended intended) {
    if (intended == null) {
      return "";
    }
    return intended.delivery() == Intended.Delivery.ABSENT
        ? "Envoy asks for it, and the control plane has none."
        : "The control plane has version \""
            + intended.version()
            + "\": "
            + intended.delivery().word()
            + ".";
  }
}
