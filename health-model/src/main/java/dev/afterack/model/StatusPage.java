package dev.afterack.model;

import dev.afterack.model.graph.Pool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some statuses, each as an outline that the whole fleet shares, and the versions and times that
 * are one proxy's own.
 */
final class StatusPage {
  private static final Pool<ResourceStatus> OUTLINES = new Pool<>();
  private static final List<Function<ResourceStatus, @Nullable Object>> OWN_PARTS =
      List.of(
          ResourceStatus::version,
          ResourceStatus::intendedVersion,
          ResourceStatus::since,
          status -> status.provenance().knownSince(),
          status -> status.provenance().seenAt(),
          status -> status.provenance().receivedAt(),
          status -> status.provenance().versions());

  private final ResourceStatus[] outlines;

  /** For each of the own parts, an array of its values, or the one value that all statuses have. */
  private final @Nullable Object[] columns;

  private final boolean allEffective;

  StatusPage(List<ResourceStatus> statuses) {
    this(statuses, statuses.stream().map(StatusPage::outlineOf).toArray(ResourceStatus[]::new));
  }

  private StatusPage(List<ResourceStatus> statuses, ResourceStatus[] outlines) {
    this.outlines = outlines;
    columns = new Object[OWN_PARTS.size()];
    Arrays.setAll(columns, part -> column(statuses, OWN_PARTS.get(part)));
    allEffective = statuses.stream().allMatch(status -> status.state() == ResourceState.EFFECTIVE);
  }

  private static @Nullable Object column(
      List<ResourceStatus> statuses, Function<ResourceStatus, @Nullable Object> part) {
    @Nullable Object[] values = new Object[statuses.size()];
    boolean alike = true;
    for (int position = 0; position < values.length; position++) {
      values[position] = part.apply(statuses.get(position));
      alike = alike && Objects.equals(values[position], values[0]);
    }
    return alike ? values[0] : values;
  }

  private static ResourceStatus outlineOf(ResourceStatus status) {
    return OUTLINES.shared(
        with(status, null, null, Instant.MAX, Instant.MAX, Instant.MAX, null, List.of()));
  }

  /** It is this page itself if nothing differs. */
  StatusPage updated(
      List<ResourceKey> keys,
      Predicate<ResourceKey> stands,
      BiFunction<ResourceKey, @Nullable ResourceStatus, ResourceStatus> next) {
    List<ResourceStatus> statuses = null;
    ResourceStatus[] newOutlines = outlines;
    for (int position = 0; position < keys.size(); position++) {
      if (stands.test(keys.get(position))) {
        continue;
      }
      ResourceStatus was = get(position);
      ResourceStatus status = next.apply(keys.get(position), was);
      if (!status.equals(was)) {
        if (statuses == null) {
          statuses = new ArrayList<>(IntStream.range(0, size()).mapToObj(this::get).toList());
          newOutlines = outlines.clone();
        }
        statuses.set(position, status);
        newOutlines[position] = outlineOf(status);
      }
    }
    return statuses == null ? this : new StatusPage(statuses, newOutlines);
  }

  int size() {
    return outlines.length;
  }

  boolean isAllEffective() {
    return allEffective;
  }

  ResourceStatus outline(int position) {
    return outlines[position];
  }

  @SuppressWarnings("unchecked") // The parts are read in the order of OWN_PARTS.
  ResourceStatus get(int position) {
    return with(
        outlines[position],
        (String) own(0, position),
        (String) own(1, position),
        (Instant) Objects.requireNonNull(own(2, position)),
        (Instant) Objects.requireNonNull(own(3, position)),
        (Instant) Objects.requireNonNull(own(4, position)),
        (Instant) own(5, position),
        (List<String>) Objects.requireNonNull(own(6, position)));
  }

  private @Nullable Object own(int part, int position) {
    return columns[part] instanceof Object[] values ? values[position] : columns[part];
  }

  private static ResourceStatus with(
      ResourceStatus status,
      @Nullable String version,
      @Nullable String intendedVersion,
      Instant since,
      Instant knownSince,
      Instant seenAt,
      @Nullable Instant receivedAt,
      List<String> versions) {
    Provenance past = status.provenance();
    return new ResourceStatus(
        status.key(),
        status.state(),
        status.serving(),
        status.reason(),
        version,
        intendedVersion,
        status.live(),
        status.intended(),
        since,
        status.references(),
        status.needs(),
        new Provenance(
            knownSince,
            seenAt,
            receivedAt,
            versions,
            past.asIntended(),
            past.leftOver(),
            past.eras(),
            past.flaws(),
            past.needsHandshake()));
  }
}
