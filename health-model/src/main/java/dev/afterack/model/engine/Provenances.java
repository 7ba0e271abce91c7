package dev.afterack.model.engine;

import dev.afterack.model.Finding;
import dev.afterack.model.Provenance;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Handshakes;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries each resource's {@link Provenance} from one assessment to the next. */
final class Provenances {
  static final List<String> STATS =
      Stream.of(Eras.STATS, Versions.STATS, ConnectionFilters.STATS).flatMap(List::stream).toList();

  private final Scene scene;
  private final boolean sameProcess;
  private final Eras eras;
  private final Flaws flaws;
  private final Versions versions;

  /** One response assigns many endpoint sets. */
  private final Map<Long, Instant> times = new HashMap<>();

  Provenances(Scene scene, boolean sameProcess, List<Finding> findings) {
    this.flaws = new Flaws(scene, findings);
    this.scene = scene;
    this.sameProcess = sameProcess;
    this.eras = new Eras(scene);
    this.versions = new Versions(scene);
  }

  /** {@code singledOut} are the resources of which the rules have said something. */
  Footing footing(Set<ResourceKey> singledOut) {
    Set<ResourceKey> all = new HashSet<>(singledOut);
    all.addAll(flaws.singledOut());
    all.addAll(versions.singledOut());
    return Footing.of(scene, versions.premises(), all);
  }

  boolean isOfSameProcess() {
    return sameProcess;
  }

  Provenance of(
      ResourceKey key, @Nullable Dumped live, Ties ties, @Nullable ResourceStatus before) {
    if (live == null) {
      return Provenance.NONE;
    }
    boolean known = before != null && sameProcess && before.live() != null;
    Provenance was = before != null && known ? before.provenance() : Provenance.NONE;
    boolean same = before != null && known && live.content().equals(before.live());
    Intended intended = scene.intended(key);
    boolean asIntended =
        intended != null
            && (versions.isAsIntended(key, live, intended)
                || (before != null
                    && same
                    && was.asIntended()
                    && intended.version().equals(before.intendedVersion())
                    && Objects.equals(intended.content(), before.intended())));
    Instant receivedAt =
        key.type() != ResourceType.ENDPOINTS || scene.isGrpc()
            ? live.updatedAt()
            : same ? was.receivedAt() : lastAssignment(key);
    return new Provenance(
        known ? was.knownSince() : scene.now(),
        same ? was.seenAt() : scene.now(),
        receivedAt,
        versions.of(key, live, asIntended, same ? was : null),
        asIntended,
        isLeftOver(key, ties),
        eras(key, live, was),
        flaws.of(key, was),
        key.type() == ResourceType.SECRET && Handshakes.of(scene).isChoiceUnseen(key));
  }

  private boolean isLeftOver(ResourceKey key, Ties ties) {
    return !Subscriptions.isWhole(key.type())
        && scene.graph().knows(ResourceType.LISTENER)
        && !ties.inUse()
        && !ties.awaited();
  }

  private List<Provenance.Era> eras(ResourceKey key, Dumped live, Provenance was) {
    return switch (key.type()) {
      case LISTENER -> live.phase().serves() ? eras.follow(live, was) : List.of();
      case EXTENSION, SECRET ->
          live.phase().serves() ? ConnectionFilters.follow(scene, key, live, was) : List.of();
      default -> List.of();
    };
  }

  /** The endpoints dump has no times. */
  private @Nullable Instant lastAssignment(ResourceKey key) {
    long millis = versions.acceptedAt(key);
    return millis == 0 ? null : times.computeIfAbsent(millis, Instant::ofEpochMilli);
  }
}
