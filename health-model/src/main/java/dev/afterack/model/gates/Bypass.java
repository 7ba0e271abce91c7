package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Provenance;
import dev.afterack.model.Provenance.Era;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.FilterLayout;
import dev.afterack.model.content.Content;
import dev.afterack.model.graph.Graph;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Until when connections from before some contents can get past them. */
final class Bypass {
  private Bypass() {}

  /** Null if none can, and {@link Instant#MAX} if no end is known. */
  static @Nullable Instant until(Assessment assessment, ResourceStatus status, Wanted wanted) {
    List<Era> own = status.provenance().eras();
    return switch (status.key().type()) {
      case LISTENER ->
          sinceAll(
              own,
              earlier ->
                  wanted.wasMetBy(earlier)
                      && FilterLayout.worksAlike(earlier, own.get(own.size() - 1).content()));
      case ROUTE, EXTENSION, SCOPED_ROUTE, SECRET ->
          users(assessment, status.key())
              .flatMap(
                  eras ->
                      Stream.of(
                          status.key().type() == ResourceType.SECRET ? null : untilSameLayout(eras),
                          untilReconnected(status.provenance(), eras)))
              .filter(Objects::nonNull)
              .max(Comparator.naturalOrder())
              .orElse(null);
      default -> null;
    };
  }

  /** The eras of each listener that uses a table, extension config or secret. */
  private static Stream<List<Era>> users(Assessment assessment, ResourceKey part) {
    return assessment.resources().values().stream()
        .filter(
            status ->
                status.key().type() == ResourceType.LISTENER
                    && !status.provenance().eras().isEmpty())
        .filter(
            listener ->
                Graph.closure(List.of(listener.key()), key -> partsOf(assessment, key))
                    .contains(part))
        .map(listener -> listener.provenance().eras());
  }

  /**
   * Old connections get a new table or HTTP filter config with their next request, unless their
   * chain has been replaced, and lacked the filter or used another table.
   */
  private static @Nullable Instant untilSameLayout(List<Era> eras) {
    Set<String> layout = FilterLayout.of(eras.get(eras.size() - 1).content());
    return sinceAll(eras, earlier -> FilterLayout.of(earlier).equals(layout));
  }

  /**
   * A config that is read once for each connection binds all once the chains have been replaced.
   */
  private static @Nullable Instant untilReconnected(Provenance config, List<Era> listener) {
    if (config.eras().stream().allMatch(era -> era.bypassUntil() == null)) {
      return null;
    }
    Instant receivedAt = Objects.requireNonNullElse(config.receivedAt(), Instant.MAX);
    for (Era era : listener) {
      if (!era.chainsSince().isBefore(receivedAt)) {
        return era.bypassUntil();
      }
    }
    return Instant.MAX;
  }

  private static Stream<ResourceKey> partsOf(Assessment assessment, ResourceKey key) {
    return assessment.needsOf(key).filter(part -> part.type() != ResourceType.CLUSTER);
  }

  /** What matters has been active since the first of the latest eras that were all good enough. */
  private static @Nullable Instant sinceAll(List<Era> eras, Predicate<Content> goodEnough) {
    int first = eras.size() - 1;
    while (first > 0 && goodEnough.test(eras.get(first - 1).content())) {
      first--;
    }
    return first < 0 ? Instant.MAX : eras.get(first).bypassUntil();
  }
}
