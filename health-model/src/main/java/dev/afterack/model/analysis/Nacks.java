package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Which NACKs still stand, from Envoy's counters alone. Counters latch, so this follows their
 * movement, and notes each suspect with its count of successes so that a restart carries on.
 *
 * <p>Listeners and clusters have one subscription for the type, whose suspect is the proxy. Other
 * types have one for each resource, and a NACK counts against all of them.
 */
public final class Nacks {
  private static final Function<Scene, Nacks> ANALYSIS = Nacks::new;
  private static final List<ResourceType> TYPES =
      List.of(
          ResourceType.LISTENER,
          ResourceType.CLUSTER,
          ResourceType.ROUTE,
          ResourceType.ENDPOINTS,
          ResourceType.SECRET,
          ResourceType.EXTENSION);

  /**
   * What the counters say about one type.
   *
   * @param suspects any of these may have been refused; empty if no NACK is known to stand
   * @param unresolved whether a NACK was counted that is not known either to stand or to be healed
   * @param excerpt the counters behind it
   */
  public record Standing(List<ResourceKey> suspects, boolean unresolved, String excerpt) {}

  private record Subscription(
      ResourceKey key,
      List<String> prefixes,
      long successes,
      long rejections,
      long newSuccesses,
      long newRejections) {}

  private final Scene scene;
  private final Map<ResourceType, Standing> standings = new EnumMap<>(ResourceType.class);

  public static Nacks of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private Nacks(Scene scene) {
    this.scene = scene;
    TYPES.forEach(type -> standings.put(type, follow(type)));
  }

  public Standing standing(ResourceType type) {
    return standings.getOrDefault(type, new Standing(List.of(), false, ""));
  }

  public boolean anyStands() {
    return standings.values().stream().anyMatch(standing -> !standing.suspects().isEmpty());
  }

  /**
   * The listeners or clusters that changed after the last accepted response: a refused one did it.
   */
  public static List<ResourceKey> changedByRefusedResponse(Scene scene, ResourceType type) {
    String prefix = Subscriptions.prefixOfWhole(type);
    Counters counters = scene.counters();
    if (counters.value(prefix + "update_rejected") == 0
        || !counters.shows(prefix + "update_time")) {
      return List.of();
    }
    long acceptedAt = counters.value(prefix + "update_time");
    String acceptedVersion = counters.text(prefix + "version_text");
    List<ResourceKey> changed = new ArrayList<>();
    for (Node node : scene.graph().nodes(type)) {
      Dumped newest = node.newest();
      // What Envoy adds by itself, such as a forward proxy's sub-cluster, has no version.
      if (newest != null
          && newest.phase() != Dumped.Phase.STATIC
          && !newest.version().isEmpty()
          && newest.updatedAt() != null
          && newest.updatedAt().toEpochMilli() > acceptedAt
          && (type == ResourceType.LISTENER || !newest.version().equals(acceptedVersion))) {
        changed.add(node.key());
      }
    }
    return changed;
  }

  private Standing follow(ResourceType type) {
    List<Subscription> all = subscriptions(type);
    if (all.stream().allMatch(subscription -> subscription.rejections == 0)) {
      return new Standing(List.of(), false, "");
    }
    String notePrefix = "nack/" + type.word() + "/";
    Map<String, String> noted = scene.notes().under(notePrefix);
    List<Subscription> suspects =
        noted.isEmpty() ? newSuspects(type, all) : remainingSuspects(all, noted);
    suspects.forEach(
        suspect ->
            scene.notes().keep(notePrefix + suspect.key.name(), Long.toString(suspect.successes)));

    String healedNote = "nack-healed/" + type.word();
    long rejections = all.stream().mapToLong(Subscription::rejections).max().orElse(0);
    boolean accepted = all.stream().anyMatch(subscription -> subscription.newSuccesses > 0);
    boolean refused = all.stream().anyMatch(subscription -> subscription.newRejections > 0);
    // On delta xDS a later success may be about another resource, and so proves no healing.
    boolean healed =
        suspects.isEmpty()
            && (String.valueOf(rejections).equals(scene.notes().get(healedNote))
                || (!scene.usesDelta() && (!noted.isEmpty() || (accepted && !refused))));
    if (healed) {
      scene.notes().keep(healedNote, String.valueOf(rejections));
    }
    String[] stats =
        suspects.stream()
            .limit(5)
            .flatMap(suspect -> suspect.prefixes.stream())
            .flatMap(prefix -> Stream.of(prefix + "update_rejected", prefix + "update_success"))
            .filter(scene.counters()::has)
            .toArray(String[]::new);
    return new Standing(
        suspects.stream().map(Subscription::key).toList(),
        suspects.isEmpty() && !healed,
        scene.counters().excerpt(stats));
  }

  private List<Subscription> newSuspects(ResourceType type, List<Subscription> all) {
    List<Subscription> neverAccepted =
        all.stream().filter(each -> each.rejections > 0 && each.successes == 0).toList();
    if (!neverAccepted.isEmpty()) {
      return neverAccepted;
    }
    if (Subscriptions.isWhole(type)
        && !scene.admin().unsettled().contains(type)
        && !changedByRefusedResponse(scene, type).isEmpty()) {
      return all;
    }
    List<Subscription> refused = all.stream().filter(each -> each.newRejections > 0).toList();
    // Fewer successes than NACKs: a resend loop may just have been healed. If not, it goes on.
    if (refused.stream()
        .anyMatch(each -> each.newSuccesses > 0 && each.newSuccesses < each.newRejections)) {
      return List.of();
    }
    List<Subscription> unaccepted =
        refused.stream().filter(each -> each.newSuccesses == 0).toList();
    // A delta response leaves most resources out, so their lack of a success convicts none.
    return scene.usesDelta() && !unaccepted.isEmpty() ? refused : unaccepted;
  }

  private static List<Subscription> remainingSuspects(
      List<Subscription> all, Map<String, String> noted) {
    List<Subscription> unhealed =
        all.stream()
            .filter(each -> String.valueOf(each.successes).equals(noted.get(each.key.name())))
            .toList();
    if (unhealed.size() == noted.size()) {
      return unhealed;
    }
    // One suspect was accepted or left. It was the culprit, unless that same response was refused.
    return unhealed.stream().filter(each -> each.newRejections == 1).toList();
  }

  private List<Subscription> subscriptions(ResourceType type) {
    if (Subscriptions.isWhole(type)) {
      return List.of(subscription(ResourceKey.PROXY, List.of(Subscriptions.prefixOfWhole(type))));
    }
    return scene.graph().referenced().stream()
        .filter(key -> key.type() == type)
        .map(key -> subscription(key, Subscriptions.prefixes(scene, key)))
        .toList();
  }

  private Subscription subscription(ResourceKey key, List<String> prefixes) {
    Counters counters = scene.counters();
    return new Subscription(
        key,
        prefixes,
        sum(prefixes, "update_success", counters::value),
        sum(prefixes, "update_rejected", counters::value),
        sum(prefixes, "update_success", counters::rise),
        sum(prefixes, "update_rejected", counters::rise));
  }

  private static long sum(List<String> prefixes, String stat, ToLongFunction<String> read) {
    return prefixes.stream().mapToLong(prefix -> read.applyAsLong(prefix + stat)).sum();
  }
}
