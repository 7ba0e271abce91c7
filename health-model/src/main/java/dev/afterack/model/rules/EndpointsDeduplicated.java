package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Node;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** An assignment lists an address twice, and Envoy has silently kept only the first. */
final class EndpointsDeduplicated implements Rule {

  @Override
  public FindingCode code() {
    return FindingCode.ENDPOINTS_DEDUPLICATED;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.intent() == null) {
      return;
    }
    for (Node node : scene.graph().nodes(ResourceType.ENDPOINTS)) {
      Intended intended = scene.intended(node.key());
      Content wanted = intended == null ? null : intended.content();
      Content live = scene.graph().content(node.key());
      if (wanted != null
          && live != null
          && !Endpoint.repeatedIn(wanted).isEmpty()
          && Endpoint.in(live).size() < Endpoint.in(wanted).size()
          && Endpoint.agree(wanted, live)) {
        report.raise(claim(scene, node.key(), wanted, live));
      }
    }
  }

  private Claim claim(Scene scene, ResourceKey key, Content wanted, Content live) {
    Set<String> repeated = new LinkedHashSet<>(Endpoint.repeatedIn(wanted));
    String message =
        "%s lists %s more than once, so Envoy keeps %d of its %d endpoints and the later entries get no traffic."
            .formatted(
                key.described(),
                Sentences.list(repeated),
                Endpoint.in(live).size(),
                Endpoint.in(wanted).size());
    return new Claim(code(), key, message)
        .related(scene.graph().edgesTo(key).stream().map(Edge::from).toList())
        .excerpt(Claim.CSDS, listed(wanted, repeated))
        .excerpt("/config_dump", listed(live, repeated))
        .fix(
            "List each address once. To put one host in several subsets, give it a list of values and set list_as_any.")
        .fromIntent();
  }

  private static String listed(Content assignment, Set<String> addresses) {
    return Endpoint.in(assignment).stream()
        .filter(endpoint -> addresses.contains(endpoint.address()))
        .map(
            each ->
                "%s: priority %d, locality %s, weight %d, metadata %s"
                    .formatted(
                        each.address(),
                        each.priority(),
                        each.locality(),
                        each.weight(),
                        each.metadata()))
        .collect(Collectors.joining("\n"));
  }
}
