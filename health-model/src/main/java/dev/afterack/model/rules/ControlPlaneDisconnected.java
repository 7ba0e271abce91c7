package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Outages;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.analysis.XdsSource;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The proxy has been cut off from a source of its config for the whole grace period. */
final class ControlPlaneDisconnected implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.CONTROL_PLANE_DISCONNECTED;
  }

  @Override
  public List<String> stats() {
    return Stream.concat(Outages.STATS.stream(), Stream.of("\\.assignment_stale$")).toList();
  }

  @Override
  public void check(Scene scene, Report report) {
    Outages outages = Outages.of(scene);
    if (!outages.unseen().isEmpty() && !scene.evidence().saved()) {
      report.cannotSee(
          new BlindSpot(
              "control plane stats",
              "No stat shows the stream to "
                  + described(outages.unseen())
                  + ", so its loss is noticed only from failing connections or through CSDS.",
              "Admit control_plane.connected_state and that cluster's upstream_rq_active in the stats_matcher."));
    }
    if (outages.all().isEmpty()) {
      return;
    }
    List<XdsSource> sources = outages.all().stream().map(Outages.Outage::source).toList();
    List<ResourceKey> expired = expiredEndpoints(scene);
    String lost = "Envoy is cut off from " + described(sources);
    Claim claim =
        new Claim(
                code(),
                ResourceKey.PROXY,
                lost
                    + ", so traffic gets the config that it last received"
                    + (expired.isEmpty()
                        ? "."
                        : ", and 503 where endpoints expired: "
                            + Sentences.resources(expired)
                            + "."))
            .related(
                sources.stream()
                    .flatMap(source -> source.clusters().stream())
                    .map(name -> new ResourceKey(ResourceType.CLUSTER, name))
                    .toList())
            .impact(expired)
            .fix("Check that the control plane runs, and that Envoy can reach it and is let in.")
            .afterGrace("", lost + ".");
    outages.all().forEach(outage -> claim.excerpt(outage.shownBy(), outage.excerpt()));
    report.raise(claim);
  }

  private static String described(List<XdsSource> sources) {
    List<String> clusters =
        sources.stream()
            .flatMap(source -> source.clusters().stream())
            .map(name -> "cluster \"" + name + "\"")
            .toList();
    return clusters.isEmpty()
        ? "its control plane"
        : "its control plane at " + Sentences.list(clusters);
  }

  /** Those that {@code endpoint_stale_after} has emptied. */
  private static List<ResourceKey> expiredEndpoints(Scene scene) {
    List<ResourceKey> expired = new ArrayList<>();
    for (Node node : scene.graph().nodes(ResourceType.ENDPOINTS)) {
      Dumped active = node.active();
      if (active != null
          && Endpoint.in(active.content()).isEmpty()
          && Subscriptions.total(scene, node.key(), "assignment_stale") > 0) {
        expired.add(node.key());
      }
    }
    return expired;
  }
}
