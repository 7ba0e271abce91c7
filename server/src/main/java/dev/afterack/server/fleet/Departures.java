package dev.afterack.server.fleet;

import dev.afterack.model.Keepsake;
import dev.afterack.model.Memory;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the latches of targets that left the list, so that a gap in discovery costs no Envoy its
 * readiness. They count again only once that same process answers: addresses are reused.
 */
final class Departures {
  static final Duration KEPT = Duration.ofHours(1);

  static final int LEAST_ROOM = 256;

  private record Departure(Instant at, Instant processStart, Map<String, String> notes) {}

  /** Oldest first. */
  private final Map<String, Departure> byKey = new LinkedHashMap<>();

  private int room = LEAST_ROOM;

  /** The whole fleet may drop out at once, while others come and go. */
  void makeRoomFor(int targets) {
    room = Math.max(room, 2 * targets);
  }

  void add(Member member, Instant now) {
    Keepsake keepsake = member.memory.keepsake();
    Instant processStart = keepsake.processStart();
    if (processStart != null) {
      byKey.remove(member.key);
      byKey.put(member.key, new Departure(now, processStart, keepsake.notes()));
    }
  }

  /** Gives a target its latches back, if they are about the process that has just answered. */
  void resume(Member member, Instant processStart) {
    Departure left = byKey.remove(member.key);
    if (left != null && left.processStart().equals(processStart)) {
      Keepsake now = member.memory.keepsake();
      member.memory =
          Memory.restored(
              new Keepsake(
                  processStart,
                  now.verdict(),
                  now.sync(),
                  now.findings(),
                  now.states(),
                  left.notes()));
    }
  }

  void expire(Instant now) {
    Iterator<Departure> oldestFirst = byKey.values().iterator();
    while (oldestFirst.hasNext()
        && (now.isAfter(oldestFirst.next().at().plus(KEPT)) || byKey.size() > room)) {
      oldestFirst.remove();
    }
  }
}
