package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.Deliveries;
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
import org.jspecify.annotations.Nullable;

/** Something in use refers to what is not there for it. */
final class ReferenceMissing implements Rule {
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
    for (ResourceKey key : graph.referenced()) {
      if (!Deliveries.isAbsent(scene, key)) {
        continue;
      }
      List<Edge> needs = graph.edgesTo(key).stream().filter(graph::isNeeded).toList();
      report.serving(key, false);
      if (needs.isEmpty() || report.isBlamed(key)) {
        continue;
      }
      if (graph.warming(key) != null && key.type() != ResourceType.SECRET) {
        report.await(key, "Warming, while " + needs.get(0).described() + " already refers to it.");
      } else {
        report.raise(claim(scene, key, needs));
      }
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
            scene.graph().active(key) != null && key.type() == ResourceType.SECRET
                ? "Its config source changed, so Envoy waits for it anew: have the control plane send it again."
                : "Have the control plane send it, or correct or remove the reference.");
  }

  private static Severity severity(Scene scene, Edge edge) {
    if (edge.to().type() == ResourceType.ENDPOINTS && !scene.graph().isRouted(edge.to())) {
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
          place.field().contains("http_filters") ? "requests get 500" : "connections are closed";
      case ENDPOINTS ->
          scene.graph().isRouted(edge.to())
              ? "requests routed there get 503"
              : "it has no hosts, though nothing is routed there";
      case CLUSTER ->
          switch (edge.reference().use()) {
            case MIRROR -> "no request is mirrored";
            case SERVICE -> "every call to that service fails";
            case SOURCE -> "nothing can be fetched from it";
            case MEMBER -> "the aggregate cannot use it";
            default ->
                place.extensionType().endsWith("Proxy")
                    ? "connections are closed"
                    : "requests routed to it get 503";
          };
      default -> Consequences.ofAbsent(edge.to().type());
    };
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
