package dev.afterack.collector.admin;

import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.LISTENER;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.EdsClusters;
import dev.afterack.collector.wire.StatValues;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ListenerError;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one list of work into a mirror, together with whatever the changes it finds bring along.
 */
final class Round {
  private static final int MAX_HOSTS_PATH = 4000;
  private static final CompletableFuture<Boolean> UNCHANGED = completedFuture(false);

  private final Pages pages;
  private final Mirror mirror;
  private final Work work;
  private final Instant readAt;
  private final boolean sameClusterNames;
  private final DumpReader dumps;
  private final Set<Part> changed = EnumSet.noneOf(Part.class);

  /** {@code sameClusterNames} promises that no cluster was added or removed. */
  Round(Pages pages, Mirror mirror, Work work, Instant readAt, boolean sameClusterNames) {
    this.pages = pages;
    this.mirror = mirror;
    this.work = new Work().add(work);
    this.readAt = readAt;
    this.sameClusterNames = sameClusterNames;
    this.dumps = new DumpReader(pages, mirror);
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
        work.addCluster(Part.ENDPOINT_SETS, ClusterIndex.statName(cluster));
        work.addCluster(Part.HOSTS, ClusterIndex.statName(cluster));
      }
    }
    // What belonged to removed clusters goes without a request.
    if (mirror.hasDump(Part.ENDPOINT_SETS) && putEndpointSets(mirror.entries(Part.ENDPOINT_SETS))) {
      changed.add(Part.ENDPOINT_SETS);
    }
    if (mirror.hosts != null) {
      Map<String, List<Host>> hosts = new HashMap<>(mirror.hosts);
      Set<String> serving = new HashSet<>();
      mirror.entries(Part.CLUSTERS).stream()
          .filter(cluster -> cluster.phase().serves())
          .forEach(cluster -> serving.add(cluster.name()));
      hosts.keySet().retainAll(serving);
      putHosts(Map.copyOf(hosts));
    }
  }

  /** What the clusters in the work are called in a part; empty if all of it has to be read. */
  private Optional<Set<String>> namesIn(Part part, Function<Dumped, String> naming) {
    return work.hasWhole(part)
        ? Optional.empty()
        : new ClusterIndex(mirror.entries(Part.CLUSTERS)).resolve(work.clusters(part), naming);
  }

  private CompletableFuture<Boolean> readEndpointSets() {
    Part part = Part.ENDPOINT_SETS;
    if (!mirror.hasDump(Part.CLUSTERS)) {
      return completedFuture(mirror.putDump(part, null));
    }
    if (mirror.entries(Part.CLUSTERS).stream().noneMatch(ClusterIndex::usesEds)) {
      return completedFuture(mirror.putDump(part, List.of()));
    }
    return Pages.either(
            namesIn(part, EdsClusters::serviceName)
                .map(names -> dumps.named(part, names))
                .orElseGet(() -> completedFuture(Optional.empty())),
            // An Envoy that ignores include_eds sends no such section.
            () -> dumps.whole(part).thenApply(dump -> dump.map(d -> d.entries().get(ENDPOINTS))))
        .thenApply(
            sets -> sets.isPresent() ? putEndpointSets(sets.get()) : mirror.putDump(part, null));
  }

  private boolean putEndpointSets(List<Dumped> dumped) {
    return mirror.putDump(
        Part.ENDPOINT_SETS, EdsClusters.endpointSets(dumped, mirror.entries(Part.CLUSTERS)));
  }

  private CompletableFuture<Boolean> readHosts() {
    Map<String, List<Host>> known = mirror.hosts;
    Set<String> names = namesIn(Part.HOSTS, Dumped::name).orElse(Set.of());
    String path = AdminPaths.hostsOf(names);
    if (known == null
        || names.isEmpty()
        || path.length() > MAX_HOSTS_PATH
        || pages.refusal(AdminPaths.HOSTS) != 0) {
      return readAllHosts();
    }
    return pages
        .getOnce(path, pages.parsers().hosts())
        .thenCompose(
            answer -> {
              if (answer.isEmpty()) {
                return readAllHosts();
              }
              Map<String, List<Host>> hosts = new HashMap<>(known);
              hosts.keySet().removeAll(names);
              hosts.putAll(answer.get());
              return completedFuture(putHosts(Map.copyOf(hosts)));
            });
  }

  private CompletableFuture<Boolean> readAllHosts() {
    return Pages.either(
            pages.get(AdminPaths.HOSTS, pages.parsers().hosts()),
            () -> pages.get(AdminPaths.HOSTS_AS_TEXT, pages.parsers().hostsFromText()))
        .thenApply(
            hosts -> {
              mirror.sizes.put(Part.HOSTS, hosts.isPresent() ? pages.lastBytes() : 0);
              mirror.hostsReadAt = hosts.isPresent() ? readAt : null;
              return putHosts(hosts.orElse(null));
            });
  }

  private boolean putHosts(@Nullable Map<String, List<Host>> hosts) {
    boolean differs = !Objects.equals(hosts, mirror.hosts);
    mirror.hosts = differs ? hosts : mirror.hosts;
    return differs;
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

  private CompletableFuture<Boolean> readVersions() {
    Supplier<AnswerParser<StatValues>> parser =
        () -> pages.parsers().stats(name -> name.endsWith(".version_text"), List.of());
    return Pages.either(
            pages.get(AdminPaths.VERSIONS, parser.get()),
            () -> pages.get(AdminPaths.STATS, parser.get()))
        .thenApply(
            answer -> {
              Map<String, String> versions = answer.map(StatValues::texts).orElse(Map.of());
              boolean differs = !versions.equals(mirror.versions);
              mirror.versions = differs ? Map.copyOf(versions) : mirror.versions;
              return differs;
            });
  }
}
