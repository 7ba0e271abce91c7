package dev.afterack.collector.wire;

import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.ListenerError;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One answer of {@code /config_dump}.
 *
 * @param entries by type, in {@link #ORDER}; a type is left out if the answer had no such section.
 *     Endpoint sets are as dumped: see {@link EdsClusters}
 * @param bootstrap null if the answer had no such section
 */
public record ConfigDump(
    Map<ResourceType, List<Dumped>> entries,
    List<ListenerError> listenerErrors,
    @Nullable Bootstrap bootstrap) {

  /** Envoy dumps some types in the order of a hash table, which would make equal dumps differ. */
  public static final Comparator<Dumped> ORDER =
      Comparator.comparing(Dumped::phase)
          .thenComparing(Dumped::name)
          .thenComparing(entry -> entry.content().digest())
          .thenComparing(Dumped::version)
          .thenComparing(Dumped::updatedAt, Comparator.nullsFirst(Comparator.naturalOrder()));

  /**
   * The bootstrap section.
   *
   * @param version Envoy's, such as {@code 1.40.0}; empty if not given
   * @param loadedAt when the process started, on its own clock
   * @param content null if it was not asked for
   */
  public record Bootstrap(
      String nodeId,
      String nodeCluster,
      String version,
      @Nullable Instant loadedAt,
      @Nullable Content content) {}

  public List<Dumped> of(ResourceType type) {
    return entries.getOrDefault(type, List.of());
  }
}
