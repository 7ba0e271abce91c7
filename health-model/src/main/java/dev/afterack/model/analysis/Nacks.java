package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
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
 * <p>Route tables, endpoint sets and secrets have a subscription each, and a NACK counts against
 * all of their type. Elsewhere the counters name no resource, and the suspect is the proxy.
 */
public final class Nacks {
  private static final Function<Scene, Nacks> ANALYSIS = Nacks::new;
  private static final List<ResourceType> TYPES =
      List.of(
          ResourceType.LISTENER,
          ResourceType.CLUSTER,
          ResourceType.ROUTE,
          ResourceType.ENDPOINTS,
          ResourceType.SCOPED_ROUTE,
          ResourceType.VIRTUAL_HOST,
          ResourceType.RUNTIME,
          ResourceType.SECRET);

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
      long newRejections) {

    boolean movedSince(Map<String, String> noted) {
      return !String.valueOf(successes).equals(noted.get(key.name()));
    }

    boolean isClearedNow() {
      return rejections == 0 || newSuccesses > 0;
    }
  }

  private final Scene scene;
  private final Map<ResourceType, Standing> standings = new EnumMap<>(ResourceType.class);

  public static Nacks of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private Nacks(Scene scene) {
    this.scene = scene;
    if (scene.counters().countsAny("update_rejected")) {
      TYPES.forEach(type -> standings.put(type, follow(type)));
    }
  }

  public Standing standing(ResourceType type) {
    return standings.getOrDefault(type, new Standing(List.of(), false, ""));
  }

  public boolean anyStands() {
    return standings.values().stream().anyMatch(standing -> !standing.suspects().isEmpty())
        || ExtensionLoads.of(scene).isNacked();
  }

  private Standing follow(ResourceType type) {
    List<Subscription> all = subscriptions(type);
    long rejections = all.stream().mapToLong(Subscription::rejections).max().orElse(0);
    if (rejections == 0) {
      return new Standing(List.of(), false, "");
    }
    if (all.stream().anyMatch(each -> each.rejections > 0 && !showsSuccesses(each))) {
      return new Standing(List.of(), true, "");
    }
    Notes notes = scene.notes();
    String suspectNote = "nack/" + type.word() + "/";
    String endNote = "nack-ended/" + type.word();
    Map<String, String> noted = notes.under(suspectNote);
    List<Subscription> refused = all.stream().filter(each -> each.newRejections > 0).toList();
    boolean repeated = isRepeated(type, refused);

    List<Subscription> suspects;
    boolean mayHaveEnded = false;
    if (isShownByState(type, all)) {
      suspects = all;
    } else if (!refused.isEmpty()) {
      suspects = suspectsAmong(refused);
      // A success amid resends may have ended them, which only the next poll shows.
      mayHaveEnded = repeated && refused.stream().anyMatch(each -> mayBeMended(each, noted));
      if (mayHaveEnded) {
        String doubtNote = "nack-doubted/" + type.word();
        suspects =
            !noted.isEmpty() ? named(all, noted) : notes.has(doubtNote) ? suspects : List.of();
        notes.pass(doubtNote, "");
      }
    } else if (!noted.isEmpty()) {
      // If one suspect was accepted or has left, it may have been the culprit.
      List<Subscription> same = named(all, noted);
      suspects =
          same.size() == noted.size() && same.stream().noneMatch(each -> each.movedSince(noted))
              ? same
              : List.of();
    } else {
      suspects = notes.has(endNote) ? List.of() : suspectsFromBefore(all);
    }

    for (Subscription suspect : suspects) {
      notes.keep(
          suspectNote + suspect.key.name(), mayHaveEnded ? "" : Long.toString(suspect.successes));
    }
    if (!suspects.isEmpty()) {
      return new Standing(
          suspects.stream().map(Subscription::key).toList(), false, excerpt(suspects));
    }
    // On delta xDS a later success may be about another resource, and so proves no healing.
    boolean healed =
        refused.isEmpty()
            && (String.valueOf(rejections).equals(notes.get(endNote))
                || (!scene.usesDelta()
                    && (!noted.isEmpty() || all.stream().allMatch(Subscription::isClearedNow))));
    notes.keep(endNote, healed ? String.valueOf(rejections) : "");
    return new Standing(List.of(), !healed, "");
  }

  private boolean showsSuccesses(Subscription subscription) {
    return subscription.prefixes.stream()
        .anyMatch(prefix -> scene.counters().shows(prefix + "update_success"));
  }

  /** Whether the control plane answers each NACK with the same response again. */
  private boolean isRepeated(ResourceType type, List<Subscription> refused) {
    String note = "nack-counted/" + type.word();
    if (!refused.isEmpty()) {
      scene.notes().pass(note, "");
    }
    return scene.notes().has(note) || refused.stream().anyMatch(each -> each.newRejections > 1);
  }

  private boolean isShownByState(ResourceType type, List<Subscription> all) {
    return Subscriptions.isWhole(type)
        && (all.get(0).successes == 0
            || (!scene.admin().unsettled().contains(type)
                && !SideEffects.sinceLastAccepted(scene, type).isEmpty()));
  }

  private List<Subscription> suspectsAmong(List<Subscription> refused) {
    List<Subscription> unaccepted =
        refused.stream().filter(each -> each.newSuccesses < each.newRejections).toList();
    // A delta response leaves most resources out, so their lack of a success convicts none.
    return scene.usesDelta() && !unaccepted.isEmpty() ? refused : unaccepted;
  }

  /** What comes before the culprit in a resent response is accepted each time, and says nothing. */
  private static boolean mayBeMended(Subscription subscription, Map<String, String> noted) {
    return subscription.newSuccesses > 0
        && (subscription.newSuccesses != subscription.newRejections
            || noted.containsKey(subscription.key.name()));
  }

  /**
   * A NACK that nobody watched is known to stand only if it ended the wait for a resource that has
   * not been accepted since. That need not be the culprit, since any NACK ends all waits.
   */
  private static List<Subscription> suspectsFromBefore(List<Subscription> all) {
    List<Subscription> refused = all.stream().filter(each -> each.rejections > 0).toList();
    return refused.stream().anyMatch(each -> each.successes == 0) ? refused : List.of();
  }

  private static List<Subscription> named(List<Subscription> all, Map<String, String> noted) {
    return all.stream().filter(each -> noted.containsKey(each.key.name())).toList();
  }

  private String excerpt(List<Subscription> suspects) {
    return scene
        .counters()
        .excerpt(
            suspects.stream()
                .limit(5)
                .flatMap(suspect -> suspect.prefixes.stream())
                .flatMap(prefix -> Stream.of(prefix + "update_rejected", prefix + "update_success"))
                .filter(scene.counters()::has)
                .toArray(String[]::new));
  }

  private List<Subscription> subscriptions(ResourceType type) {
    if (Subscriptions.isWhole(type)) {
      return List.of(subscription(ResourceKey.PROXY, List.of(Subscriptions.prefixOfWhole(type))));
    }
    List<String> pooled = pooledPrefixes(type);
    if (!pooled.isEmpty()) {
      return List.of(subscription(ResourceKey.PROXY, pooled));
    }
    return scene.graph().referenced().stream()
        .filter(key -> key.type() == type)
        .map(key -> subscription(key, Subscriptions.prefixes(scene, key)))
        .toList();
  }

  /** The stats of the types whose counters name no resource. */
  private List<String> pooledPrefixes(ResourceType type) {
    return switch (type) {
      case RUNTIME -> List.of("runtime.");
      case SCOPED_ROUTE -> httpPrefixesWith(".scoped_rds.");
      case VIRTUAL_HOST -> httpPrefixesWith(".vhds.");
      default -> List.of();
    };
  }

  private List<String> httpPrefixesWith(String part) {
    String stat = "update_rejected";
    return scene.counters().names("http.").stream()
        .filter(name -> name.endsWith("." + stat) && name.contains(part))
        .map(name -> name.substring(0, name.length() - stat.length()))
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
