package dev.afterack.collector.admin;

import dev.afterack.model.ResourceType;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What has to be read again: whole parts, and what some parts hold of single clusters. */
final class Work {
  private final Set<Part> whole = EnumSet.noneOf(Part.class);
  private final Map<Part, Set<String>> clusters = new EnumMap<>(Part.class);

  Work add(Part... parts) {
    return add(Arrays.asList(parts));
  }

  Work add(Collection<Part> parts) {
    whole.addAll(parts);
    return this;
  }

  Work add(Work other) {
    whole.addAll(other.whole);
    other.clusters.forEach((part, names) -> names.forEach(name -> addCluster(part, name)));
    return this;
  }

  /** The cluster is named as in its stats. */
  void addCluster(Part part, String statName) {
    clusters.computeIfAbsent(part, unused -> new HashSet<>()).add(statName);
  }

  boolean has(Part part) {
    return whole.contains(part) || clusters.containsKey(part);
  }

  boolean hasWhole(Part part) {
    return whole.contains(part);
  }

  boolean hasAnyWhole() {
    return !whole.isEmpty();
  }

  boolean isEmpty() {
    return whole.isEmpty() && clusters.isEmpty();
  }

  /** Of any part. */
  Set<String> clusters() {
    return clusters.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
  }

  Set<String> clusters(Part part) {
    return clusters.getOrDefault(part, Set.of());
  }

  /** The types whose dumps it touches. */
  Set<ResourceType> types() {
    return Part.dumps().stream()
        .filter(this::has)
        .map(Part::type)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
