package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.GrpcClient;
import dev.afterack.model.graph.Edge;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A gRPC application lacks a resource that it asks for, or a virtual host for its target. */
final class GrpcMissing implements Rule {
  private static final Function<Value, List<String>> DOMAINS =
      tree ->
          Place.find(tree, place -> place.field().equals("virtual_hosts")).stream()
              .flatMap(host -> host.value().get("domains").items().stream())
              .map(domain -> domain.text().toLowerCase(Locale.ROOT))
              .toList();

  @Override
  public FindingCode code() {
    return FindingCode.REFERENCE_MISSING;
  }

  @Override
  public void check(Scene scene, Report report) {
    GrpcCache.of(scene)
        .forEach(
            (key, copies) -> {
              if (!report.isBlamed(key)) {
                findAbsence(
                    scene, report, key, copies.stream().filter(one -> one.held() == null).toList());
              }
              if (!report.isBlamed(key)) {
                copies.forEach(one -> findUnmatchedTarget(scene, report, one));
              }
            });
  }

  private void findAbsence(
      Scene scene, Report report, ResourceKey key, List<GrpcClient.Subscription> lacking) {
    if (lacking.isEmpty()) {
      return;
    }
    Set<GrpcClient.Status> statuses =
        lacking.stream().map(GrpcClient.Subscription::status).collect(Collectors.toSet());
    boolean absent = statuses.contains(GrpcClient.Status.DOES_NOT_EXIST);
    boolean withheld = statuses.contains(GrpcClient.Status.RECEIVED_ERROR);
    String fault =
        absent ? "does not exist" : withheld ? "was answered with an error" : "has not arrived";
    Claim claim =
        new Claim(
                code(),
                key,
                key.described()
                    + " "
                    + fault
                    + ", so "
                    + GrpcCache.rpcs(lacking)
                    + " that depend on it fail or wait.")
            .related(scene.graph().edgesTo(key).stream().map(Edge::from).toList())
            .excerpt(GrpcCache.SOURCE, GrpcCache.excerpt(lacking))
            .fix(
                "Have the control plane send it to this node, or correct the name that asks for it. Check that the application can reach its control plane.")
            .state(ResourceState.MISSING);
    if (!absent && !withheld && !statuses.contains(GrpcClient.Status.TIMEOUT)) {
      String reason = "Requested, and not delivered yet.";
      claim.afterGrace("", reason);
      report.await(key, reason);
    }
    report.serving(key, false);
    report.raise(claim);
  }

  /**
   * gRPC ACKs a table that has no host for its target. A channel may override its authority, so the
   * table is blamed only if the channel also asks for no cluster.
   */
  private void findUnmatchedTarget(Scene scene, Report report, GrpcClient.Subscription table) {
    Dumped held = table.held();
    ResourceKey key = table.key();
    boolean hasHosts =
        held != null
            && (key.type() == ResourceType.ROUTE
                || held.content().tree().at("api_listener", "api_listener").has("route_config"));
    if (held == null || !hasHosts || !table.scope().startsWith("xds:")) {
      return;
    }
    String target = table.scope().replaceFirst("^xds:(//[^/]*)?/?", "").toLowerCase(Locale.ROOT);
    if (held.content().derived(DOMAINS).stream().anyMatch(domain -> matches(domain, target))
        || asksForACluster(scene, table.scope())) {
      return;
    }
    report.raise(
        new Claim(
                code(),
                key,
                key.described()
                    + " has no virtual host for \""
                    + target
                    + "\", so RPCs to "
                    + table.scope()
                    + " fail.")
            .excerpt(GrpcCache.SOURCE, "domains: " + held.content().derived(DOMAINS))
            .fix("Add the target, with its port if it has one, to the domains of a virtual host.")
            .state(ResourceState.FAILED));
  }

  private static boolean asksForACluster(Scene scene, String scope) {
    GrpcClient client = scene.admin().grpc();
    return client != null
        && client.subscriptions().stream()
            .anyMatch(one -> one.key().type() == ResourceType.CLUSTER && one.scope().equals(scope));
  }

  private static boolean matches(String domain, String target) {
    if (domain.startsWith("*")) {
      return target.length() >= domain.length() && target.endsWith(domain.substring(1));
    }
    return domain.endsWith("*")
        ? target.length() >= domain.length()
            && target.startsWith(domain.substring(0, domain.length() - 1))
        : domain.equals(target);
  }
}
