package dev.afterack.collector.admin;

import static dev.afterack.collector.admin.SortedEntries.merged;
import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one type's entries by the cheapest requests that this Envoy allows. Good for one round. */
final class DumpReader {
  /** Asking by name pays while there are this many entries for each request. */
  private static final int ENTRIES_PER_REQUEST = 40;

  private final Pages pages;
  private final Mirror mirror;
  private @Nullable CompletableFuture<Optional<ConfigDump>> plainDump;

  DumpReader(Pages pages, Mirror mirror) {
    this.pages = pages;
    this.mirror = mirror;
  }

  /** A part's whole section. */
  CompletableFuture<Optional<ConfigDump>> whole(Part part) {
    return Pages.either(
        pages.section(part).thenApply(dump -> noteSection(part, dump)),
        () -> part == Part.ENDPOINT_SETS ? endpointsUnmasked() : plain());
  }

  private Optional<ConfigDump> noteSection(Part part, Optional<ConfigDump> dump) {
    if (dump.isPresent()) {
      mirror.sizes.put(part, pages.lastBytes());
      if (dump.get().bootstrap() != null) {
        // It ignores masks, so one plain dump is cheaper than one for each type.
        Part.dumps().forEach(each -> pages.avoid(AdminPaths.section(each)));
      }
    }
    return dump;
  }

  private CompletableFuture<Optional<ConfigDump>> endpointsUnmasked() {
    return pages
        .get(AdminPaths.DUMP_WITH_ENDPOINTS, parser(Part.ENDPOINT_SETS))
        .thenApply(
            dump -> {
              mirror.sizes.put(Part.ENDPOINT_SETS, pages.lastBytes());
              if (dump.isPresent() && !dump.get().entries().containsKey(ENDPOINTS)) {
                pages.avoid(AdminPaths.DUMP_WITH_ENDPOINTS);
              }
              return dump;
            });
  }

  private CompletableFuture<Optional<ConfigDump>> plain() {
    if (plainDump == null) {
      Set<ResourceType> types = EnumSet.complementOf(EnumSet.of(ResourceType.PROXY));
      plainDump =
          pages
              .get(AdminPaths.DUMP, pages.parsers().configDump(types))
              .thenApply(
                  dump -> {
                    long bytes = dump.isPresent() ? pages.lastBytes() : 0;
                    Part.dumps().forEach(part -> mirror.sizes.put(part, bytes));
                    return dump;
                  });
    }
    return plainDump;
  }

  /** The known entries with the named ones read again; empty where the whole section is better. */
  CompletableFuture<Optional<List<Dumped>>> named(Part part, Set<String> names) {
    List<Dumped> known = mirror.entries(part);
    List<List<String>> batches = AdminPaths.batches(names);
    if ((batches.isEmpty() && !names.isEmpty())
        || batches.size() * ENTRIES_PER_REQUEST > known.size()
        || !narrows(part)) {
      return completedFuture(Optional.empty());
    }
    CompletableFuture<Optional<List<Dumped>>> fresh = completedFuture(Optional.of(List.of()));
    for (List<String> batch : batches) {
      fresh =
          fresh.thenCompose(
              soFar -> soFar.isEmpty() ? completedFuture(soFar) : add(part, batch, soFar.get()));
    }
    return fresh.thenApply(
        all -> all.map(entries -> merged(known, entries, entry -> names.contains(entry.name()))));
  }

  /** Older Envoys ignore {@code name_regex}, and would send the whole section for each batch. */
  private boolean narrows(Part part) {
    return mirror.hasDump(part)
        && mirror.process.isAtLeast(1, 20)
        && pages.refusal(AdminPaths.section(part)) == 0;
  }

  private CompletableFuture<Optional<List<Dumped>>> add(
      Part part, List<String> names, List<Dumped> soFar) {
    return pages
        .getOnce(AdminPaths.entries(part, names), parser(part))
        .thenApply(
            answer ->
                answer.map(
                    dump ->
                        merged(
                            soFar, dump.of(part.type()), entry -> names.contains(entry.name()))));
  }

  /**
   * The clusters, by listing when each active one was updated and reading only those that were. The
   * list has no names, so no cluster may have been added or removed. Empty where that does not pay.
   */
  CompletableFuture<Optional<List<Dumped>>> updatedClusters() {
    List<Dumped> active = activeIn(mirror.entries(Part.CLUSTERS));
    if (active.size() < 2 * ENTRIES_PER_REQUEST || !narrows(Part.CLUSTERS)) {
      return completedFuture(Optional.empty());
    }
    return pages
        .get(AdminPaths.CLUSTER_TIMES, pages.parsers().updateTimes())
        .thenCompose(
            answer -> {
              if (answer.isEmpty() || answer.get().size() != active.size()) {
                return completedFuture(Optional.empty());
              }
              List<Instant> times = answer.get();
              Set<String> updated = new HashSet<>();
              for (int i = 0; i < times.size(); i++) {
                if (!times.get(i).equals(active.get(i).updatedAt())) {
                  updated.add(active.get(i).name());
                }
              }
              // If positions misled us, the result does not have the listed times.
              return named(Part.CLUSTERS, updated)
                  .thenApply(clusters -> clusters.filter(all -> timesOf(all).equals(times)))
                  .thenCompose(this::withWarmingClusters);
            });
  }

  private CompletableFuture<Optional<List<Dumped>>> withWarmingClusters(
      Optional<List<Dumped>> clusters) {
    if (clusters.isEmpty()) {
      return completedFuture(clusters);
    }
    return pages
        .get(AdminPaths.WARMING_CLUSTERS, parser(Part.CLUSTERS))
        .thenApply(
            answer ->
                answer.map(
                    dump ->
                        merged(
                            clusters.get(),
                            dump.of(CLUSTER),
                            entry -> entry.phase() == Phase.WARMING)));
  }

  private static List<Dumped> activeIn(List<Dumped> clusters) {
    return clusters.stream().filter(cluster -> cluster.phase() == Phase.ACTIVE).toList();
  }

  private static List<Instant> timesOf(List<Dumped> clusters) {
    return activeIn(clusters).stream()
        .map(cluster -> Objects.requireNonNullElse(cluster.updatedAt(), Instant.MAX))
        .toList();
  }

  private AnswerParser<ConfigDump> parser(Part part) {
    return pages.parsers().configDump(EnumSet.of(part.type()));
  }
}
