package dev.afterack.model.engine;

import dev.afterack.model.FindingCode;
import dev.afterack.model.Problem;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Intent;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Remembers when things were first seen, for second reads and for grace. */
final class Sightings {
  private final Map<String, Instant> before;
  private final Map<String, Instant> seen = new HashMap<>();
  private final Scene scene;
  private boolean wantsAnotherLook;

  Sightings(Map<String, Instant> before, Scene scene) {
    this.before = before;
    this.scene = scene;
  }

  /** When this unbroken run of sightings began. */
  Instant firstSeen(String what) {
    Instant first = before.getOrDefault(what, scene.now());
    // A clock that was set back must not hold a fault in doubt until it has caught up.
    return seen.computeIfAbsent(what, key -> first.isAfter(scene.now()) ? scene.now() : first);
  }

  /** Whether the evidence comes from reads that began after this was first seen. */
  boolean isConfirmed(String what, boolean needsIntent) {
    Instant first = firstSeen(what);
    Intent intent = scene.intent();
    boolean byAdmin = !scene.hasAdmin() || scene.admin().readAt().isAfter(first);
    boolean byIntent =
        intent == null || (scene.hasAdmin() && !needsIntent) || intent.readAt().isAfter(first);
    boolean confirmed = scene.evidence().saved() || (byAdmin && byIntent);
    wantsAnotherLook |= !confirmed;
    return confirmed;
  }

  /** Whether it has been seen for the whole grace period, as of the given read. */
  boolean hasOutlastedGrace(String what, Instant readAt) {
    return !scene.evidence().saved()
        && !readAt.isBefore(firstSeen(what).plus(scene.policy().grace()));
  }

  boolean wantsAnotherLook() {
    return wantsAnotherLook;
  }

  /** A gap in the evidence ends no run. */
  Map<String, Instant> remembered(boolean evidenceLacks) {
    Map<String, Instant> all = new HashMap<>(evidenceLacks ? before : Map.of());
    if (evidenceLacks && scene.evidence().admin().failure() == null) {
      all.keySet().removeIf(what -> what.startsWith(FindingCode.PROXY_UNREACHABLE.word()));
    }
    // Or pushes that come faster than the grace period would hide a stale resource for ever.
    for (ResourceType type : ResourceType.values()) {
      if (scene.intent() != null && scene.awaitsIntent(type)) {
        String stale = new Problem(FindingCode.CONFIG_STALE, new ResourceKey(type, "")).toString();
        before.entrySet().stream()
            .filter(was -> was.getKey().startsWith(stale))
            .forEach(was -> all.put(was.getKey(), was.getValue()));
      }
    }
    all.putAll(seen);
    return Map.copyOf(all);
  }
}
