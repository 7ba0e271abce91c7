package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.TlsInventory.Slot;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What new connections get or are checked against, from SDS, files and inline data alike. */
public final class HeldCertificates {
  private static final Function<Scene, List<HeldCertificate>> ANALYSIS =
      scene -> new HeldCertificates(scene).all();

  /**
   * What {@code /certs} shows of one file, which each context read when it was made.
   *
   * @param firstReadAt when the oldest of its users was made; null if none is known to be behind
   */
  private record FileVersions(
      TlsMaterial oldest, TlsMaterial newest, @Nullable Instant firstReadAt) {}

  private final Scene scene;
  private final TlsInventory inventory;
  private final Map<ResourceKey, Optional<TlsMaterial>> bySecret = new HashMap<>();
  private final Map<String, Optional<FileVersions>> byFile = new HashMap<>();

  public static List<HeldCertificate> of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  /** By the name of the secret, else the path of the file, else the owner's type and name. */
  public static Map<String, Certificate> byName(Scene scene) {
    Map<String, Certificate> byName = new TreeMap<>();
    for (HeldCertificate each : of(scene)) {
      String path = each.configured().path();
      String name =
          each.secret() != null
              ? each.subject().name()
              : path.isEmpty() ? each.owner().toString() : path;
      each.lastToExpire()
          .ifPresent(
              certificate ->
                  byName.merge(
                      name, certificate, (a, b) -> b.notAfter().isBefore(a.notAfter()) ? b : a));
    }
    return byName;
  }

  private HeldCertificates(Scene scene) {
    this.scene = scene;
    this.inventory = TlsInventory.of(scene);
  }

  private List<HeldCertificate> all() {
    return inventory.slots().stream()
        .filter(slot -> slot.serves() && slot.isComplete())
        .map(this::held)
        .toList();
  }

  private HeldCertificate held(Slot slot) {
    TlsMaterial configured = slot.material();
    SecretLoad load = slot.secret() == null ? null : SecretLoads.of(scene).get(slot.secret());
    Optional<TlsMaterial> held = Optional.of(configured);
    boolean superseded = false;
    if (!configured.path().isEmpty()) {
      Optional<FileVersions> file =
          byFile.computeIfAbsent(
              configured.isAuthority() + configured.path(), key -> versionsOf(configured));
      superseded =
          file.map(FileVersions::firstReadAt)
              .filter(at -> at.equals(slot.entry().updatedAt()))
              .isPresent();
      held =
          file.map(superseded ? FileVersions::oldest : FileVersions::newest).filter(this::isWhole);
    } else if (load != null && load.isFault()) {
      held = bySecret.computeIfAbsent(load.key(), key -> insteadOf(load));
    }
    return new HeldCertificate(
        slot.owner(), slot.user(), slot.secret(), configured, held.orElse(null), superseded);
  }

  private Optional<TlsMaterial> insteadOf(SecretLoad load) {
    SecretLoads loads = SecretLoads.of(scene);
    List<TlsMaterial> older = loads.older(load);
    if (older.isEmpty() && load.loaded() > 0) {
      return Optional.of(load.delivered());
    }
    return older.size() == 1 && (!load.isAuthority() || loads.isSoleFault(load))
        ? Optional.of(older.get(0)).filter(this::isWhole)
        : Optional.empty();
  }

  /** The first certificate of a bundle says nothing about the rest. */
  private boolean isWhole(TlsMaterial listed) {
    return !listed.isAuthority() || inventory.listsWholeBundles();
  }

  private Optional<FileVersions> versionsOf(TlsMaterial file) {
    List<TlsMaterial> loaded =
        inventory.loadedAs(file).stream()
            .sorted(Comparator.comparing(each -> each.lastToExpire().orElseThrow().notAfter()))
            .toList();
    if (loaded.isEmpty()) {
      return Optional.empty();
    }
    TlsMaterial oldest = loaded.get(0);
    TlsMaterial newest = loaded.get(loaded.size() - 1);
    List<Instant> readAt =
        inventory.slotsFor(file).stream()
            .filter(slot -> slot.serves() && slot.isComplete())
            .flatMap(slot -> Stream.ofNullable(slot.entry().updatedAt()))
            .sorted()
            .toList();
    // With more entries than users, the old contents may be those of a context that was replaced.
    boolean someAreBehind =
        !oldest.wholeId().equals(newest.wholeId())
            && readAt.size() == loaded.size()
            && readAt.get(0).isBefore(readAt.get(readAt.size() - 1));
    return Optional.of(new FileVersions(oldest, newest, someAreBehind ? readAt.get(0) : null));
  }
}
