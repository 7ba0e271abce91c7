package dev.afterack.collector.istiod;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one replica has said about one proxy. A dump does not tell which push it shows. So its part
 * for a type counts only while that type's nonce is the one from before the dump, and only once a
 * listing from after the dump has shown that.
 */
final class ProxyRecord {
  private static final String EFFECT =
      "istiod's contents for this proxy are not known or not current, so live contents cannot be compared with them.";
  private static final BlindSpot QUEUED =
      new BlindSpot(
          Intent.Withheld.QUEUED,
          EFFECT,
          "Wait for its turn, hold a gate request for it with wait=, or lower istiod.dumpEvery.");
  private static final BlindSpot TURNED_OFF =
      new BlindSpot("csds contents", EFFECT, "Set istiod.dumpEvery to a duration, such as 1s.");

  /**
   * @param before the statuses in the last listing before it was asked for
   */
  record Dump(
      String proxyId, Map<ResourceType, TypeStatus> before, Map<ResourceKey, Content> contents) {}

  final String name;
  private Map<ResourceType, TypeStatus> statuses = Map.of();
  private @Nullable Dump confirmed;
  private @Nullable Dump unconfirmed;
  private @Nullable Map<ResourceKey, Intended> resources;
  private @Nullable String trouble;
  private Instant triedAt = Instant.EPOCH;

  ProxyRecord(String name) {
    this.name = name;
  }

  Map<ResourceType, TypeStatus> statuses() {
    return statuses;
  }

  Instant triedAt() {
    return triedAt;
  }

  boolean hasTrouble() {
    return trouble != null;
  }

  @Nullable Dump unconfirmed() {
    return unconfirmed;
  }

  void dumped(Dump dump, Instant now) {
    unconfirmed = dump;
    trouble = null;
    triedAt = now;
  }

  void failed(String why, Instant now) {
    unconfirmed = null;
    trouble = why;
    triedAt = now;
  }

  /**
   * Takes a new listing.
   *
   * @param confirms whether the latest dump can only have been of this proxy
   */
  void listed(Map<ResourceType, TypeStatus> latest, boolean confirms) {
    if (confirms || !latest.equals(statuses)) {
      resources = null;
    }
    confirmed = confirms ? unconfirmed : confirmed;
    unconfirmed = null;
    statuses = latest;
  }

  /** Drops the contents, which may be a namesake's. */
  void forget() {
    confirmed = null;
    resources = null;
  }

  boolean isRefusing() {
    return statuses.values().stream().anyMatch(status -> !status.error().isEmpty());
  }

  /** The types that the proxy uses, and whose current contents are not known. */
  Set<ResourceType> outdated() {
    Set<ResourceType> outdated = EnumSet.noneOf(ResourceType.class);
    statuses.forEach(
        (type, status) -> {
          if (DumpReader.TYPES.contains(type) && !status.sent().isEmpty() && !isCurrent(type)) {
            outdated.add(type);
          }
        });
    return outdated;
  }

  private boolean isCurrent(ResourceType type) {
    TypeStatus now = statuses.get(type);
    TypeStatus then = confirmed == null ? null : confirmed.before().get(type);
    return now != null && then != null && !now.sent().isEmpty() && now.sent().equals(then.sent());
  }

  Intent intent(Instant readAt, boolean dumpsAreOn) {
    // An unchanged proxy keeps its map, so that what follows can tell at a glance.
    Map<ResourceKey, Intended> current = resources != null ? resources : currentResources();
    resources = current;
    Map<ResourceType, Intended> types = new EnumMap<>(ResourceType.class);
    statuses.forEach(
        (type, status) -> {
          // Contents tell what a NACK did, so it is told of the whole type only where they lack.
          if (status.error().isEmpty()
              || current.keySet().stream().noneMatch(key -> key.type() == type)) {
            types.put(type, status.of(null));
          }
        });
    return new Intent(readAt, name, "", true, current, Map.copyOf(types), withheld(dumpsAreOn));
  }

  private Map<ResourceKey, Intended> currentResources() {
    Map<ResourceKey, Intended> current = new HashMap<>();
    if (confirmed != null) {
      confirmed
          .contents()
          .forEach(
              (key, content) -> {
                TypeStatus status = statuses.get(key.type());
                if (status != null && isCurrent(key.type())) {
                  current.put(key, status.of(content));
                }
              });
    }
    return Map.copyOf(current);
  }

  private Intent.@Nullable Withheld withheld(boolean dumpsAreOn) {
    Set<ResourceType> outdated = outdated();
    if (outdated.isEmpty()) {
      return null;
    }
    if (!dumpsAreOn) {
      return new Intent.Withheld(Set.of(), TURNED_OFF);
    }
    // Where no dump has ever come, there is nothing to wait for.
    return trouble == null
        ? new Intent.Withheld(outdated, QUEUED)
        : new Intent.Withheld(
            confirmed == null ? Set.of() : outdated,
            new BlindSpot("csds contents", EFFECT, trouble));
  }
}
