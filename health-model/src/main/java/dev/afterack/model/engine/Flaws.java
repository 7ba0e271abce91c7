package dev.afterack.model.engine;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Provenance;
import dev.afterack.model.Provenance.Flaw;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.InertOverrides;
import dev.afterack.model.analysis.Shadows;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.FilterOverride;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows each shadowed route and inert override by itself. A finding covers all of a resource's,
 * so its age cannot tell whether a push brought a new one.
 */
final class Flaws {
  private final Scene scene;
  private final Map<ResourceKey, Map<Value, FindingCode>> found = new HashMap<>();

  Flaws(Scene scene, List<Finding> findings) {
    this.scene = scene;
    Set<ResourceKey> inert = new HashSet<>();
    for (Finding finding : findings) {
      if (finding.severity() == Severity.INFO) {
        continue;
      }
      if (finding.code() == FindingCode.ROUTE_SHADOWED) {
        addShadows(finding.resource());
      } else if (finding.code() == FindingCode.OVERRIDE_INERT) {
        inert.add(finding.resource());
        inert.addAll(finding.related());
      }
    }
    if (!inert.isEmpty()) {
      InertOverrides.of(scene).stream()
          .filter(one -> inert.contains(one.holder()))
          .forEach(this::addInert);
    }
  }

  Set<ResourceKey> singledOut() {
    return found.keySet();
  }

  List<Flaw> of(ResourceKey key, Provenance before) {
    if (!found.containsKey(key)) {
      return List.of();
    }
    Map<Value, Instant> since = new HashMap<>();
    before.flaws().forEach(flaw -> since.put(flaw.piece(), flaw.since()));
    return found.get(key).entrySet().stream()
        .map(
            flaw ->
                new Flaw(
                    flaw.getValue(), flaw.getKey(), since.getOrDefault(flaw.getKey(), scene.now())))
        .toList();
  }

  private void addShadows(ResourceKey key) {
    Content content = scene.graph().content(key);
    if (content != null) {
      Shadows.in(content)
          .forEach(
              shadow ->
                  add(
                      key,
                      FindingCode.ROUTE_SHADOWED,
                      new Value.Text(shadow.virtualHost()),
                      shadow.later()));
    }
  }

  private void addInert(InertOverrides.Inert inert) {
    Content holder = scene.graph().content(inert.holder());
    for (FilterOverride override :
        holder == null ? List.<FilterOverride>of() : FilterOverride.in(holder.tree())) {
      if (override.filter().equals(inert.override().filter())
          && override.type().equals(inert.override().type())
          && !override.disables()) {
        // A virtual host or table changes with each of its routes, and its override does not.
        Value around = override.place().value();
        Value piece = around.has("match") ? around : around.get("typed_per_filter_config");
        Value host =
            override
                .place()
                .nearest(place -> place.field().equals("virtual_hosts"))
                .map(place -> place.value().get("name"))
                .orElse(new Value.Text(""));
        Stream.concat(Stream.of(inert.holder()), inert.listeners().stream())
            .forEach(key -> add(key, FindingCode.OVERRIDE_INERT, host, piece));
      }
    }
  }

  private void add(ResourceKey key, FindingCode code, Value virtualHost, Value piece) {
    found
        .computeIfAbsent(key, any -> new LinkedHashMap<>())
        .putIfAbsent(new Value.Items(List.of(virtualHost, piece)), code);
  }
}
