package dev.afterack.model;

import dev.afterack.model.graph.Pool;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some statuses, each as an outline that the whole fleet shares, and the versions and times that
 * are one proxy's own.
 */
final class StatusPage {
  private static final Pool<ResourceStatus> OUTLINES = new Pool<>();
  private static final int OWN_PARTS = 7;

  private final ResourceStatus[] outlines;
  private final @Nullable Object[] own;
  private final boolean allEffective;

  StatusPage(List<ResourceStatus> statuses) {
    outlines = new ResourceStatus[statuses.size()];
    own = new Object[OWN_PARTS * statuses.size()];
    int at = 0;
    for (int position = 0; position < outlines.length; position++) {
      ResourceStatus status = statuses.get(position);
      Provenance past = status.provenance();
      outlines[position] =
          OUTLINES.shared(
              with(status, null, null, Instant.MAX, Instant.MAX, Instant.MAX, null, List.of()));
      own[at++] = status.version();
      own[at++] = status.intendedVersion();
      own[at++] = status.since();
      own[at++] = past.knownSince();
      own[at++] = past.seenAt();
      own[at++] = past.receivedAt();
      own[at++] = past.versions();
    }
    allEffective = statuses.stream().allMatch(status -> status.state() == ResourceState.EFFECTIVE);
  }

  boolean isAllEffective() {
    return allEffective;
  }

  ResourceStatus outline(int position) {
    return outlines[position];
  }

  @SuppressWarnings("unchecked") // The parts are read as the constructor wrote them.
  ResourceStatus get(int position) {
    int at = OWN_PARTS * position;
    return with(
        outlines[position],
        (String) own[at],
        (String) own[at + 1],
        (Instant) Objects.requireNonNull(own[at + 2]),
        (Instant) Objects.requireNonNull(own[at + 3]),
        (Instant) Objects.requireNonNull(own[at + 4]),
        (Instant) own[at + 5],
        (List<String>) Objects.requireNonNull(own[at + 6]));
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
