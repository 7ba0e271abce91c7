package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Sets;
import dev.afterack.model.evidence.Host;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads {@code /clusters} into a mirror. Each method gives whether the hosts changed. */
final class HostsReader {
  private final Pages pages;
  private final Mirror mirror;
  private boolean ignoresFilter;

  HostsReader(Pages pages, Mirror mirror) {
    this.pages = pages;
    this.mirror = mirror;
  }

  /** Empty where the whole page is better, or the only way. */
  CompletableFuture<Optional<Boolean>> named(Set<String> clusters) {
    Map<String, List<Host>> known = mirror.hosts;
    if (known == null) {
      return completedFuture(Optional.empty());
    }
    List<List<String>> batches = AdminPaths.hostBatches(clusters);
    if ((batches.isEmpty() && !clusters.isEmpty())
        || (batches.size() > 1 && 2 * clusters.size() > known.size())
        || pages.refusal(AdminPaths.HOSTS) != 0) {
      return completedFuture(Optional.empty());
    }
    return read(batches.iterator(), clusters, new HashMap<>());
  }

  private CompletableFuture<Optional<Boolean>> read(
      Iterator<List<String>> batches, Set<String> clusters, Map<String, List<Host>> fresh) {
    if (!batches.hasNext()) {
      // Only the whole page can tell a cluster that has just gone from a wrong answer.
      boolean lacksKnown =
          Sets.difference(clusters, fresh.keySet()).stream()
              .anyMatch(Objects.requireNonNull(mirror.hosts)::containsKey);
      return completedFuture(lacksKnown ? Optional.empty() : Optional.of(put(clusters, fresh)));
    }
    return pages
        .getOnce(AdminPaths.hostsOf(batches.next()), pages.parsers().hosts())
        .thenCompose(
            answer -> {
              if (answer.isEmpty()) {
                return completedFuture(Optional.empty());
              }
              // An older Envoy ignores the filter.
              if (!clusters.containsAll(answer.get().keySet())) {
                ignoresFilter = true;
                return completedFuture(Optional.of(putAll(answer.get())));
              }
              fresh.putAll(answer.get());
              return read(batches, clusters, fresh);
            });
  }

  /** Whether {@link #named} was given every cluster's hosts. */
  boolean gotMoreThanAsked() {
    return ignoresFilter;
  }

  CompletableFuture<Boolean> all(Instant readAt) {
    return Pages.either(
            pages.get(AdminPaths.HOSTS, pages.parsers().hosts()),
            () ->
                pages.get(AdminPaths.HOSTS_AS_TEXT, WholeLines.of(pages.parsers().hostsFromText())))
        .thenApply(
            hosts -> {
              mirror.sizes.put(Part.HOSTS, hosts.isPresent() ? pages.lastBytes() : 0);
              mirror.hostsReadAt = hosts.isPresent() ? readAt : null;
              if (hosts.isPresent()) {
                return putAll(hosts.get());
              }
              boolean had = mirror.hosts != null;
              mirror.hosts = null;
              return had;
            });
  }

  /** What belonged to removed clusters goes without a request. */
  void keepOnly(Set<String> clusters) {
    if (mirror.hosts != null) {
      put(Sets.difference(mirror.hosts.keySet(), clusters), Map.of());
    }
  }

  private boolean putAll(Map<String, List<Host>> fresh) {
    return put(mirror.hosts == null ? Set.of() : mirror.hosts.keySet(), fresh);
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged map stays the same object.
  private boolean put(Set<String> askedFor, Map<String, List<Host>> fresh) {
    Map<String, List<Host>> known = mirror.hosts;
    mirror.hosts = SharedKeysMap.updated(known == null ? Map.of() : known, askedFor, fresh);
    return mirror.hosts != known;
  }
}
