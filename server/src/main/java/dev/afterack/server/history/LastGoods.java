package dev.afterack.server.history;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Statuses;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.server.history.LastGood.Pointer;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Notices when contents that were in effect are replaced. Until then the assessment has them, so a
 * quiet fleet costs nothing. Endpoints churn, so theirs stay in memory.
 */
final class LastGoods {
  private static final int MAX_ENDPOINT_SLOTS = 20_000;
  private static final int MAX_ENDPOINTS = 50_000;

  private record Slot(String proxyId, ResourceKey key) {}

  /** {@code lapsed} were effective with their present contents, and have not failed since. */
  private record Seen(Map<ResourceKey, ResourceStatus> resources, Set<ResourceKey> lapsed) {}

  private final Map<String, Seen> seen = new ConcurrentHashMap<>();
  private final Map<String, Seen> mirrored = new ConcurrentHashMap<>();
  private final Cache<Slot, Pointer> endpointSlots =
      CacheBuilder.newBuilder().maximumSize(MAX_ENDPOINT_SLOTS).build();
  private final Cache<String, Content> endpointSets =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_ENDPOINTS)
          .weigher((String digest, Content set) -> 1 + Endpoint.in(set).size())
          .build();

  /** Returns what is to be stored, by slot. */
  Map<String, LastGoodTable.Unsaved> observe(
      String proxyId, Map<ResourceKey, ResourceStatus> resources, Instant now) {
    return observe(seen, proxyId, proxyId, resources, now);
  }

  /** The owner stores all but the endpoints. */
  @SuppressWarnings("ReferenceEquality") // Unchanged resources arrive as the same map.
  void observeMirrored(
      String sourceKey, String proxyId, Map<ResourceKey, ResourceStatus> resources, Instant now) {
    Seen before = mirrored.get(sourceKey);
    if (!resources.isEmpty() && (before == null || before.resources() != resources)) {
      observe(mirrored, sourceKey, proxyId, resources, now);
    }
  }

  void forgetMirrored(String sourceKey) {
    mirrored.remove(sourceKey);
  }

  private Map<String, LastGoodTable.Unsaved> observe(
      Map<String, Seen> all,
      String name,
      String proxyId,
      Map<ResourceKey, ResourceStatus> resources,
      Instant now) {
    Seen before = all.getOrDefault(name, new Seen(Map.of(), Set.of()));
    Set<ResourceKey> lapsed = new HashSet<>();
    Map<String, LastGoodTable.Unsaved> replaced = new HashMap<>();
    for (ResourceStatus was : Statuses.noteworthy(before.resources(), resources)) {
      ResourceKey key = was.key();
      ResourceStatus is = resources.get(key);

      Content good = was.live();
      if (good == null
          || (was.state() != ResourceState.EFFECTIVE && !before.lapsed().contains(key))) {
        continue;
      }
      if (is != null && good.equals(is.live())) {
        if (is.state() != ResourceState.EFFECTIVE && is.state() != ResourceState.FAILED) {
          lapsed.add(key);
        }
      } else if (key.type() == ResourceType.ENDPOINTS) {
        keepEndpoints(new Slot(proxyId, key), good, new Pointer(good.digest(), was.version(), now));
      } else {
        replaced.put(
            LastGoodTable.slot(proxyId, key), new LastGoodTable.Unsaved(good, was.version(), now));
      }
    }
    all.put(name, new Seen(resources, lapsed));
    return replaced;
  }

  private synchronized void keepEndpoints(Slot slot, Content set, Pointer pointer) {
    endpointSets.put(set.digest(), set);
    endpointSlots.put(slot, pointer);
  }

  /** Drops the endpoints that were replaced before the cutoff, or are no longer anyone's last. */
  synchronized void expire(Instant cutoff) {
    Collection<Pointer> pointers = endpointSlots.asMap().values();
    pointers.removeIf(pointer -> pointer.replacedAt().isBefore(cutoff));
    endpointSets
        .asMap()
        .keySet()
        .retainAll(pointers.stream().map(Pointer::digest).collect(Collectors.toSet()));
  }

  void forget(String proxyId) {
    seen.remove(proxyId);
  }

  Optional<LastGood> ofEndpoints(String proxyId, ResourceKey key) {
    Pointer pointer = endpointSlots.getIfPresent(new Slot(proxyId, key));
    return pointer == null
        ? Optional.empty()
        : Optional.ofNullable(endpointSets.getIfPresent(pointer.digest()))
            .map(
                set ->
                    new LastGood(
                        set.digest(), pointer.version(), pointer.replacedAt(), set.toString()));
  }
}
