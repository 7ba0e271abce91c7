package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Dumped;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Failed updates that may leave a secret's dump as it was. Its {@code last_updated} moves only when
 * new contents are taken, so a failure stands for as long as that stands still.
 */
public final class SecretUpdates {
  public static final String ROTATION_FAILED = "key_rotation_failed";
  public static final List<String> STATS =
      List.of("^sds\\..*\\.(key_rotation_failed|update_time)$");

  private static final Function<Scene, Map<String, List<Dumped>>> EARLIER_BY_NAME =
      scene ->
          Stream.ofNullable(scene.earlier())
              .flatMap(
                  earlier -> earlier.dumps().getOrDefault(ResourceType.SECRET, List.of()).stream())
              .collect(Collectors.groupingBy(Dumped::name));

  private SecretUpdates() {}

  /** Whether Envoy's latest attempt to reload the secret's files failed. */
  public static boolean rotationFailed(Scene scene, ResourceKey secret) {
    Dumped active = scene.graph().active(secret);
    if (active == null || Subscriptions.total(scene, secret, ROTATION_FAILED) == 0) {
      return false;
    }
    SecretLoad load = SecretLoads.of(scene).get(secret);
    boolean isFault = load != null && load.isFault();
    // Without a NACK, only its files can have brought what is not loaded.
    boolean onlyFilesExplain =
        isFault && Subscriptions.isKnownZero(scene, secret, "update_rejected");
    boolean failed =
        scene.counters().hasBaseline()
            ? rise(scene, secret, ROTATION_FAILED) > 0
                && (isFault || unchanged(scene, active).isPresent())
            : neverRotated(scene, secret, active);
    // When the right key follows, an older Envoy shows that in /certs alone.
    String kind = isFault ? "secret/mismatch/" : "secret/rotation/";
    return latch(scene, kind, active, failed || onlyFilesExplain);
  }

  /**
   * Whether Envoy stored a version that it could not use, and that the dump does not tell from the
   * one before: it names a missing file, say, or differs in its key alone. The same contents are
   * ACKed from then on.
   */
  public static boolean refusedUnseen(Scene scene, ResourceKey secret) {
    Dumped active = scene.graph().active(secret);
    if (active == null || !scene.admin().process().isAtLeast(1, 40)) {
      return false;
    }
    boolean refused =
        rise(scene, secret, "update_rejected") > 0
            && rise(scene, secret, "update_success") == 0
            && !scene.admin().unsettled().contains(ResourceType.SECRET)
            && unchanged(scene, active)
                .filter(was -> !was.version().equals(active.version()))
                .isPresent();
    return latch(scene, "secret/refused/", active, refused);
  }

  /** With one delivery only, the failure came after it, and any later success would show. */
  private static boolean neverRotated(Scene scene, ResourceKey secret, Dumped active) {
    Instant updatedAt = active.updatedAt();
    return updatedAt != null
        && scene.admin().process().isAtLeast(1, 40)
        && Subscriptions.total(scene, secret, "update_success") == 1
        && updatedAt.toEpochMilli() <= Subscriptions.total(scene, secret, "update_time");
  }

  /** The same entry at the poll before, unless it has been updated since. */
  private static Optional<Dumped> unchanged(Scene scene, Dumped active) {
    return scene.shared(EARLIER_BY_NAME).getOrDefault(active.name(), List.of()).stream()
        .filter(was -> was.phase() == active.phase())
        .filter(was -> Objects.equals(was.updatedAt(), active.updatedAt()))
        .filter(was -> was.content().equals(active.content()))
        .findFirst();
  }

  private static boolean latch(Scene scene, String prefix, Dumped active, boolean begins) {
    String note = prefix + active.name();
    String token = active.updatedAt() + " " + active.content().digest();
    boolean stands = begins || token.equals(scene.notes().get(note));
    if (stands) {
      scene.notes().keep(note, token);
    }
    return stands;
  }

  private static long rise(Scene scene, ResourceKey secret, String stat) {
    return Subscriptions.prefixes(scene, secret).stream()
        .mapToLong(prefix -> scene.counters().rise(prefix + stat))
        .sum();
  }
}
