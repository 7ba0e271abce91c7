package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stats of one extension config's subscription. */
public final class ExtensionCounts {
  private static final List<String> COUNTERS =
      List.of("config_reload", "update_rejected", "update_success");

  private final Counters counters;
  private final ResourceKey key;
  private final @Nullable Dumped dumped;
  private final boolean wasAbsent;
  private final List<String> prefixes;

  /** For each extension config that something in use refers to. */
  static List<ExtensionCounts> of(Scene scene) {
    AdminEvidence earlier = scene.earlier();
    Set<String> held = new HashSet<>();
    if (earlier != null) {
      earlier
          .dumps()
          .getOrDefault(ResourceType.EXTENSION, List.of())
          .forEach(was -> held.add(was.name()));
    }
    return scene.graph().referenced().stream()
        .filter(key -> key.type() == ResourceType.EXTENSION)
        .map(key -> new ExtensionCounts(scene, key, earlier != null && !held.contains(key.name())))
        .toList();
  }

  /** The counters of one extension config, for a finding's evidence. */
  public static String excerpt(Scene scene, ResourceKey key) {
    ExtensionCounts counts = new ExtensionCounts(scene, key, false);
    return scene
        .counters()
        .excerpt(counts.names().filter(scene.counters()::has).toArray(String[]::new));
  }

  /** Whether Envoy has stored more than one config of this name. */
  public static boolean wasUpdated(Scene scene, ResourceKey key) {
    return new ExtensionCounts(scene, key, false).reloads() > 1;
  }

  private ExtensionCounts(Scene scene, ResourceKey key, boolean wasAbsent) {
    this.counters = scene.counters();
    this.key = key;
    this.dumped = scene.graph().active(key);
    this.wasAbsent = wasAbsent;
    List<String> kinds = Subscriptions.prefixes(scene, key);
    List<String> used =
        kinds.stream()
            .filter(prefix -> COUNTERS.stream().anyMatch(stat -> counters.has(prefix + stat)))
            .toList();
    this.prefixes = used.isEmpty() ? kinds : used;
  }

  ResourceKey key() {
    return key;
  }

  @Nullable Dumped dumped() {
    return dumped;
  }

  /** Whether the poll before found no config of this name. */
  boolean wasAbsent() {
    return wasAbsent;
  }

  boolean shown() {
    return names().allMatch(counters::shows);
  }

  /** Changes whenever Envoy stores a config. */
  String reload() {
    return shown() || dumped == null ? Long.toString(reloads()) : dumped.content().digest();
  }

  /** Whether the dumped config came after the last response that was accepted. */
  boolean isUnacked() {
    return dumped != null
        && dumped.updatedAt() != null
        && rejections() > 0
        && prefixes.stream().allMatch(prefix -> counters.shows(prefix + "update_time"))
        && prefixes.stream()
                .mapToLong(prefix -> counters.value(prefix + "update_time"))
                .max()
                .orElse(0)
            < dumped.updatedAt().toEpochMilli();
  }

  long reloads() {
    return sum("config_reload", counters::value);
  }

  long rejections() {
    return sum("update_rejected", counters::value);
  }

  long successes() {
    return sum("update_success", counters::value);
  }

  long newReloads() {
    return sum("config_reload", counters::rise);
  }

  long newRejections() {
    return sum("update_rejected", counters::rise);
  }

  long newSuccesses() {
    return sum("update_success", counters::rise);
  }

  private Stream<String> names() {
    return prefixes.stream().flatMap(prefix -> COUNTERS.stream().map(stat -> prefix + stat));
  }

  private long sum(String stat, ToLongFunction<String> read) {
    return prefixes.stream().mapToLong(prefix -> read.applyAsLong(prefix + stat)).sum();
  }
}
