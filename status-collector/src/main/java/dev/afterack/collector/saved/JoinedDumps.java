package dev.afterack.collector.saved;

import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.EdsClusters;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ListenerError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of all the dumps of one proxy. A whole section wins over excerpts of it. */
final class JoinedDumps {
  private final Map<ResourceType, List<Dumped>> entries = new EnumMap<>(ResourceType.class);
  private final Set<ResourceType> excerpts = EnumSet.noneOf(ResourceType.class);
  private final List<ListenerError> listenerErrors;
  private final Set<ResourceKey> maybeWarming;

  JoinedDumps(List<Page.Dump> pages, @Nullable Map<String, List<Host>> hosts) {
    for (ResourceType type : ResourceType.values()) {
      List<Page.Dump> having =
          pages.stream().filter(page -> page.dump().entries().containsKey(type)).toList();
      Optional<Page.Dump> whole =
          having.stream().filter(page -> !page.excerpts().contains(type)).findFirst();
      if (whole.isPresent()) {
        entries.put(type, whole.get().dump().of(type));
      } else if (!having.isEmpty()) {
        excerpts.add(type);
        entries.put(
            type,
            having.stream().flatMap(page -> page.dump().of(type).stream()).distinct().toList());
      }
    }
    listenerErrors =
        pages.stream().flatMap(page -> page.dump().listenerErrors().stream()).distinct().toList();
    Set<String> unsure = new HashSet<>();
    if (excerpts.contains(ResourceType.CLUSTER)) {
      pages.forEach(page -> unsure.addAll(page.unsure()));
      entries.computeIfPresent(
          ResourceType.CLUSTER, (type, clusters) -> withPhases(clusters, unsure, hosts));
    }
    maybeWarming =
        unsure.stream()
            .filter(name -> hosts == null)
            .map(name -> new ResourceKey(ResourceType.CLUSTER, name))
            .collect(Collectors.toUnmodifiableSet());
    pages.stream()
        .map(page -> page.dump().bootstrap())
        .map(bootstrap -> bootstrap == null ? null : bootstrap.content())
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(this::addStatic);
    entries.computeIfPresent(ResourceType.ENDPOINTS, (type, sets) -> throughEds(sets));
    entries.replaceAll((type, list) -> list.stream().sorted(ConfigDump.ORDER).toList());
  }

  /** A dump that a tool made up, as egctl does, lists the bootstrap's resources nowhere else. */
  private void addStatic(Content bootstrap) {
    for (ResourceType type : List.of(ResourceType.CLUSTER, ResourceType.SECRET)) {
      List<Dumped> listed = entries.get(type);
      if (listed == null) {
        continue;
      }
      Set<String> names = listed.stream().map(Dumped::name).collect(Collectors.toSet());
      Stream<Dumped> unlisted =
          bootstrap.tree().at("static_resources", type.word() + "s").items().stream()
              .map(
                  tree ->
                      new Dumped(tree.get("name").text(), Phase.STATIC, "", null, Content.of(tree)))
              .filter(entry -> !names.contains(entry.name()));
      entries.put(type, Stream.concat(listed.stream(), unlisted).toList());
    }
  }

  /** A cluster warms if {@code /clusters} lacks it, or if it is the newer of two with one name. */
  private static List<Dumped> withPhases(
      List<Dumped> clusters, Set<String> unsure, @Nullable Map<String, List<Host>> hosts) {
    Set<String> seen = new HashSet<>();
    List<Dumped> phased = new ArrayList<>();
    List<Dumped> oldestFirst = new ArrayList<>(clusters);
    oldestFirst.sort(
        Comparator.comparing(Dumped::updatedAt, Comparator.nullsFirst(Comparator.naturalOrder())));
    for (Dumped cluster : oldestFirst) {
      String name = cluster.name();
      boolean warms =
          unsure.contains(name) && (!seen.add(name) || (hosts != null && !hosts.containsKey(name)));
      phased.add(
          warms
              ? new Dumped(
                  name, Phase.WARMING, cluster.version(), cluster.updatedAt(), cluster.content())
              : cluster);
    }
    return phased;
  }

  /** Without all the clusters, no set can be ruled out. */
  private List<Dumped> throughEds(List<Dumped> sets) {
    List<Dumped> clusters = entries.get(ResourceType.CLUSTER);
    if (clusters != null && !excerpts.contains(ResourceType.CLUSTER)) {
      return EdsClusters.endpointSets(sets, clusters);
    }
    Set<String> seen = new HashSet<>();
    return sets.stream().filter(set -> seen.add(set.name())).toList();
  }

  Map<ResourceType, List<Dumped>> entries() {
    return Collections.unmodifiableMap(entries);
  }

  Set<ResourceType> excerpts() {
    return Set.copyOf(excerpts);
  }

  List<ListenerError> listenerErrors() {
    return listenerErrors;
  }

  /** The clusters that are listed as active, and could as well be warming. */
  Set<ResourceKey> maybeWarming() {
    return maybeWarming;
  }
}
