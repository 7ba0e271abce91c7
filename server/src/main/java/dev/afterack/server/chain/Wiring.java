package dev.afterack.server.chain;

import dev.afterack.model.Assessment;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.analysis.WasmPlugin;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Reference;
import dev.afterack.model.graph.References;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole graph of one proxy, with listeners opened up into filter chains and Wasm plugins. */
final class Wiring {
  private final Map<String, Part> parts = new HashMap<>();
  private final Map<ResourceKey, List<Part>> inner = new HashMap<>();
  private final Map<Part, WasmPlugin> plugins = new HashMap<>();
  private final Map<String, Integer> twins = new HashMap<>();

  /** With {@code intended}, the control plane's contents stand in for those that are not seen. */
  Wiring(Assessment assessment, boolean intended) {
    for (ResourceStatus status : assessment.resources().values()) {
      Part owner = resource(status.key());
      owner.status = status;
      Content content = status.live() == null && intended ? status.intended() : status.live();
      if (content != null) {
        owner.config = content.tree();
        open(owner, status, content);
      }
    }
  }

  List<Part> all() {
    return parts.values().stream().sorted(Part.IN_TRAFFIC_ORDER).toList();
  }

  @Nullable Part find(String id) {
    return parts.get(id);
  }

  /** Adds it if nothing is known of it. */
  Part resource(ResourceKey key) {
    return parts.computeIfAbsent(key.toString(), id -> new Part(id, Kind.of(key), key.name(), key));
  }

  /** The resource, and what lies in it. */
  List<Part> partsOf(ResourceKey key) {
    return Stream.concat(Stream.of(resource(key)), inner.getOrDefault(key, List.of()).stream())
        .toList();
  }

  @Nullable WasmPlugin plugin(Part part) {
    return plugins.get(part);
  }

  private void open(Part owner, ResourceStatus status, Content content) {
    IdentityHashMap<Value, Part> holders = new IdentityHashMap<>();
    if (owner.kind == Kind.LISTENER) {
      for (Value chain : content.tree().get("filter_chains").items()) {
        holders.put(chain, add(owner, Kind.FILTERS, Captions.chainName(chain), chain));
      }
      Value fallback = content.tree().get("default_filter_chain");
      if (fallback.isPresent()) {
        String name = fallback.get("name").textOr("default");
        holders.put(fallback, add(owner, Kind.FILTERS, name, fallback));
      }
    }
    for (WasmPlugin plugin : WasmPlugin.in(content)) {
      Place place = plugin.place();
      String name = plugin.name().isEmpty() ? place.described() : plugin.name();
      Part part = add(holder(place, holders, owner), Kind.WASM, name, place.value());
      holders.put(place.value(), part);
      plugins.put(part, plugin);
    }
    Set<ResourceKey> unnamed = new LinkedHashSet<>(status.references());
    for (Reference reference : References.in(content)) {
      unnamed.remove(reference.target());
      holder(reference.place(), holders, owner)
          .linkTo(resource(reference.target()), useOf(reference));
    }
    // Route scopes, which a listener subscribes to without naming them.
    unnamed.forEach(key -> owner.linkTo(resource(key), Chain.Use.NEEDS));
  }

  /** An id rests on names and not on positions, so it outlives changes to the parts around it. */
  private Part add(Part holder, Kind kind, String name, Value config) {
    String stem = kind.word() + "/" + holder.id + "/" + name;
    String id = stem;
    while (parts.containsKey(id)) {
      id = stem + "/" + (1 + twins.merge(stem, 1, Integer::sum));
    }
    Part part = new Part(id, kind, name, holder.resource);
    part.config = config;
    parts.put(id, part);
    inner.computeIfAbsent(holder.resource, key -> new ArrayList<>()).add(part);
    holder.linkTo(part, Chain.Use.NEEDS);
    return part;
  }

  private static Part holder(Place place, IdentityHashMap<Value, Part> holders, Part owner) {
    return place
        .nearest(around -> holders.containsKey(around.value()))
        .map(around -> holders.get(around.value()))
        .orElse(owner);
  }

  private static Chain.Use useOf(Reference reference) {
    if (reference.need() == Reference.Need.IDLE || reference.need() == Reference.Need.ON_DEMAND) {
      return Chain.Use.OPTIONAL;
    }
    return switch (reference.use()) {
      case PART, TRAFFIC, MEMBER -> Chain.Use.NEEDS;
      case MIRROR, SERVICE, SOURCE -> Chain.Use.CALLS;
    };
  }
}
