package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.TlsUser;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Content;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster's new connections fail verification, while pooled ones may hide that for hours. */
final class UpstreamTlsFailing implements Rule {
  private static final String HANDSHAKES = "ssl.handshake";

  /** What each failure counter says about the upstream's certificate. */
  private static final Map<String, String> FAILURES =
      new TreeMap<>(
          Map.of(
              "ssl.fail_verify_error", "is expired or from a CA that it does not trust",
              "ssl.fail_verify_san", "lacks the required subject alternative name",
              "ssl.fail_verify_cert_hash", "is not one of the pinned ones",
              "ssl.fail_verify_no_cert", "is absent"));

  @Override
  public FindingCode code() {
    return FindingCode.UPSTREAM_TLS_FAILING;
  }

  @Override
  public List<String> stats() {
    return List.of("^cluster\\..*\\.ssl\\.(handshake|fail_verify_[a-z_]+)$");
  }

  @Override
  public void check(Scene scene, Report report) {
    Graph graph = scene.graph();
    Map<String, List<ResourceKey>> byPrefix = new LinkedHashMap<>();
    for (Node node : graph.nodesWhere(ResourceType.CLUSTER, TlsUser.ANY)) {
      Content cluster = graph.content(node.key());
      // One that accepts untrusted peers counts failures too, and then connects.
      if (cluster != null
          && !TlsUser.in(cluster).isEmpty()
          && TlsUser.in(cluster).stream().noneMatch(user -> user.acceptsUntrusted(graph))) {
        byPrefix
            .computeIfAbsent(Counters.prefixOf(cluster), prefix -> new ArrayList<>())
            .add(node.key());
      }
    }
    if (byPrefix.keySet().stream()
        .anyMatch(prefix -> !scene.counters().shows(prefix + "ssl.fail_verify_error"))) {
      report.cannotSee(
          new BlindSpot(
              "upstream TLS stats",
              "Connections that fail to verify an upstream's certificate are not noticed.",
              "Admit cluster.*.ssl.fail_verify_* and cluster.*.ssl.handshake in the stats matcher, and let /stats be read."));
    }
    byPrefix.forEach(
        (prefix, clusters) -> {
          if (isFailing(scene, prefix)) {
            report.raise(claim(scene, prefix, clusters));
          }
        });
  }

  private boolean isFailing(Scene scene, String prefix) {
    Counters counters = scene.counters();
    // A first look has no movement to go by, but can tell that no handshake ever succeeded.
    boolean byTotals = !counters.hasBaseline() && counters.isKnownZero(prefix + HANDSHAKES);
    long failures =
        FAILURES.keySet().stream()
            .mapToLong(
                stat -> byTotals ? counters.value(prefix + stat) : counters.rise(prefix + stat))
            .sum();
    return Trouble.lasts(
        scene, code().word() + "/" + prefix, failures, counters.rise(prefix + HANDSHAKES));
  }

  private Claim claim(Scene scene, String prefix, List<ResourceKey> clusters) {
    Counters counters = scene.counters();
    List<String> seen =
        FAILURES.keySet().stream().filter(stat -> counters.value(prefix + stat) > 0).toList();
    String why = seen.stream().map(FAILURES::get).collect(Collectors.joining(", or "));
    boolean sole = clusters.size() == 1;
    Claim claim =
        new Claim(
                code(),
                sole ? clusters.get(0) : ResourceKey.PROXY,
                (sole ? "" : "one of ")
                    + Sentences.resources(clusters)
                    + " cannot verify its upstream's certificate"
                    + (why.isEmpty() ? "" : ", which " + why)
                    + "; requests that need a new connection get 503, while pooled connections still work.")
            .related(clusters)
            .related(clusters.stream().flatMap(cluster -> authorities(scene, cluster)).toList())
            .excerpt(
                "/stats",
                counters.excerpt(
                    Stream.concat(seen.stream(), Stream.of(HANDSHAKES))
                        .map(stat -> prefix + stat)
                        .toArray(String[]::new)))
            .fix(
                "Trust the upstream's CA and names again, or give the upstream a certificate that passes. Drop a CA only once nothing serves under it.");
    if (sole) {
      return claim.state(ResourceState.FAILED);
    }
    clusters.forEach(
        cluster ->
            claim.mark(
                cluster,
                ResourceState.UNVERIFIED,
                "It shares its stats with other clusters; an alt_stat_name of its own would tell."));
    return claim;
  }

  private static Stream<ResourceKey> authorities(Scene scene, ResourceKey cluster) {
    return Stream.ofNullable(scene.graph().content(cluster))
        .flatMap(content -> TlsUser.in(content).stream())
        .flatMap(user -> Stream.ofNullable(user.authority()))
        .map(name -> new ResourceKey(ResourceType.SECRET, name));
  }
}
