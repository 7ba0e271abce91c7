package dev.afterack.collector.admin;

import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.LISTENER;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.EdsClusters;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.ListenerError;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads one list of work into a mirror, together with whatever the changes it finds bring along.
 */
final class Round {

  private static final CompletableFuture<Boolean> UNCHANGED = completedFuture(false);

  private final Pages pages;
  private final Mirror mirror;
  private final Work work;
  private final Instant readAt;
  private final boolean sameClusterNames;
  private final DumpReader dumps;
  private final HostsReader hosts;
  private final Set<Part> changed = EnumSet.noneOf(Part.class);

  /** The parts of which only the clusters in the work were read. */
  private final Set<Part> narrowed = EnumSet.noneOf(Part.class);

  /** {@code sameClusterNames} promises that no cluster was added or removed. */
  Round(Pages pages, Mirror mirror, Work work, Instant readAt, boolean sameClusterNames) {
    this.pages = pages;
    this.mirror = mirror;
    this.work = new Work().add(work);
    this.readAt = readAt;
    this.sameClusterNames = sameClusterNames;
    this.dumps = new DumpReader(pages, mirror);
    this.hosts = new HostsReader(pages, mirror);
  }

  /** Once it has run: whether nothing changed beyond the clusters that the work names. */
  boolean changedOnlyNamedClusters() {
    return narrowed.containsAll(changed) && !hosts.gotMoreThanAsked();
  }

  /** Gives the parts that turned out to have changed. */
  CompletableFuture<Set<Part>> run() {
    CompletableFuture<Set<Part>> done = completedFuture(changed);
    for (Part part : Part.values()) {
      done =
          done.thenCompose(
                  unused -> work.has(part) || part == Part.INIT_TARGETS ? read(part) : UNCHANGED)
              .thenApply(
                  differs -> {
                    if (differs) {
                      changed.add(part);
                      work.add(part.dependents());
                    }
                    return changed;
                  });
    }
    return done;
  }

  private CompletableFuture<Boolean> read(Part part) {
    return switch (part) {
      case LISTENERS -> dumps.whole(part).thenApply(this::putListeners);
      case CLUSTERS -> readClusters();
      case EXTENSIONS -> Gaps.dumpsExtensions(mirror.process) ? readSection(part) : UNCHANGED;
      case SCOPES, ROUTES, SECRETS -> readSection(part);
      case ENDPOINT_SETS -> readEndpointSets();
      case HOSTS -> readHosts();
      case CERTS -> readCerts();
      case INIT_TARGETS -> readInitTargets();
      case VERSIONS -> readVersions();
    };
  }

  private CompletableFuture<Optional<List<Dumped>>> section(Part part) {
    return dumps.whole(part).thenApply(answer -> answer.map(dump -> dump.of(part.type())));
  }

  private CompletableFuture<Boolean> readSection(Part part) {
    return section(part).thenApply(entries -> mirror.putDump(part, entries.orElse(null)));
  }

  private boolean putListeners(Optional<ConfigDump> dump) {
    List<ListenerError> errors = dump.map(ConfigDump::listenerErrors).orElse(List.of());
    // A control plane that resends a refused listener changes nothing but the error's time.
    boolean newErrors = !timeless(errors).equals(timeless(mirror.listenerErrors));
    if (!errors.equals(mirror.listenerErrors)) {
      mirror.listenerErrors = errors;
    }
    return mirror.putDump(Part.LISTENERS, dump.map(d -> d.of(LISTENER)).orElse(null)) || newErrors;
  }

  private static List<ListenerError> timeless(List<ListenerError> errors) {
    return errors.stream()
        .map(error -> new ListenerError(error.name(), error.details(), null, error.attempted()))
        .toList();
  }

  private CompletableFuture<Boolean> readClusters() {
    List<Dumped> before = mirror.entries(Part.CLUSTERS);
    return Pages.either(
            sameClusterNames ? dumps.updatedClusters() : completedFuture(Optional.empty()),
            () -> section(Part.CLUSTERS))
        .thenApply(
            clusters -> {
              boolean differs = mirror.putDump(Part.CLUSTERS, clusters.orElse(null));
              if (differs) {
                followClusters(new HashSet<>(before));
              }
              return differs;
            });
  }

  private void followClusters(Set<Dumped> before) {
    if (!mirror.hasDump(Part.CLUSTERS)) {
      work.add(Part.ENDPOINT_SETS, Part.HOSTS);
    }
    for (Dumped cluster : mirror.entries(Part.CLUSTERS)) {
      if (cluster.phase().serves() && !before.contains(cluster)) {
        String statName = ClusterIndex.statName(cluster.content().tree());
        work.addCluster(Part.ENDPOINT_SETS, statName);
        work.addCluster(Part.HOSTS, statName);
      }
    }
    // What belonged to removed clusters goes without a request.
    if (mirror.hasDump(Part.ENDPOINT_SETS) && putEndpointSets(mirror.entries(Part.ENDPOINT_SETS))) {
      changed.add(Part.ENDPOINT_SETS);
    }
    hosts.keepOnly(
        mirror.entries(Part.CLUSTERS).stream()
            .filter(cluster -> cluster.phase().serves())
            .map(Dumped::name)
            .collect(Collectors.toSet()));
  }

  /** What the clusters in the work are called in a part; empty if all of it has to be read. */
  private Optional<Set<String>> namesIn(Part part, Function<ClusterIndex.Cluster, String> naming) {
    return work.hasWhole(part)
        ? Optional.empty()
        : mirror.clusters.resolve(work.clusters(part), naming);
  }

  /** Reads a part by the names that the work's clusters have in it; empty if that cannot be. */
  private <T> CompletableFuture<Optional<T>> byName(
      Part part,
      Function<ClusterIndex.Cluster, String> naming,
      Function<Set<String>, CompletableFuture<Optional<T>>> reader) {
    return noting(
        part, namesIn(part, naming).map(reader).orElseGet(() -> completedFuture(Optional.empty())));
  }

  private <T> CompletableFuture<Optional<T>> noting(
      Part part, CompletableFuture<Optional<T>> narrow) {
    return narrow.thenApply(
        answer -> {
          answer.ifPresent(unused -> narrowed.add(part));
          return answer;
        });
  }

  private CompletableFuture<Boolean> readEndpointSets() {
    Part part = Part.ENDPOINT_SETS;
    if (!mirror.hasDump(Part.CLUSTERS)) {
      return completedFuture(mirror.putDump(part, null));
    }
    if (!mirror.clusters.anyUsesEds()) {
      return completedFuture(mirror.putDump(part, List.of()));
    }
    return Pages.either(
            byName(part, ClusterIndex.Cluster::service, names -> dumps.named(part, names)),
            // An Envoy that ignores include_eds sends no such section.
            () -> dumps.whole(part).thenApply(dump -> dump.map(d -> d.entries().get(ENDPOINTS))))
        .thenApply(
            sets -> sets.isPresent() ? putEndpointSets(sets.get()) : mirror.putDump(part, null));
  }

  private boolean putEndpointSets(List<Dumped> dumped) {
    return mirror.putDump(
        Part.ENDPOINT_SETS, EdsClusters.endpointSets(dumped, mirror.clusters.services()));
  }

  private CompletableFuture<Boolean> readHosts() {
    return byName(Part.HOSTS, ClusterIndex.Cluster::name, hosts::named)
        .thenCompose(
            differs -> differs.isPresent() ? completedFuture(differs.get()) : hosts.all(readAt));
  }

  private CompletableFuture<Boolean> readCerts() {
    return pages
        .get(AdminPaths.CERTS, pages.parsers().certs())
        .thenApply(
            answer -> {
              mirror.sizes.put(Part.CERTS, answer.isPresent() ? pages.lastBytes() : 0);
              boolean differs = !answer.equals(Optional.ofNullable(mirror.tlsContexts));
              mirror.tlsContexts = differs ? answer.orElse(null) : mirror.tlsContexts;
              return differs;
            });
  }

  private CompletableFuture<Boolean> readInitTargets() {
    boolean waits =
        mirror.isStarting() || mirror.isWarming(Part.LISTENERS) || mirror.isWarming(Part.CLUSTERS);
    CompletableFuture<Optional<Map<String, List<String>>>> answer =
        waits
            ? pages.get(AdminPaths.INIT_DUMP, pages.parsers().initTargets())
            : completedFuture(Optional.empty());
    return answer.thenApply(
        found -> {
          Map<String, List<String>> targets = found.orElse(Map.of());
          boolean differs = !targets.equals(mirror.initTargets);
          mirror.initTargets = differs ? targets : mirror.initTargets;
          return differs;
        });
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged map stays the same object.
  private CompletableFuture<Boolean> readVersions() {
    StatsReader stats = new StatsReader(pages, mirror);
    CompletableFuture<Optional<Map<String, String>>> narrow =
        work.hasWhole(Part.VERSIONS)
            ? completedFuture(Optional.empty())
            : noting(Part.VERSIONS, stats.versionsOf(work.clusters(Part.VERSIONS)));
    return narrow
        .thenCompose(found -> found.isPresent() ? completedFuture(found.get()) : stats.versions())
        .thenApply(
            versions -> {
              boolean differs = versions != mirror.versions;
              mirror.versions = versions;
              return differs;
            });
  }
}
