package dev.afterack.alerts;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Bounds the alerts of one lane, and with them its state and the size of every message. */
final class Overflow {
  static final int MAX_ALERTS_PER_CODE = 100;

  private Overflow() {}

  /**
   * Replaces the new observations for which a code has no room by one that stands for them all.
   * They come out again only when all fit, so that each freed place does not page.
   */
  static void fold(Map<AlertKey, Observation> observations, Set<AlertKey> open) {
    Map<String, List<AlertKey>> newByCode =
        observations.keySet().stream()
            .filter(key -> !open.contains(key))
            .collect(Collectors.groupingBy(AlertKey::code));
    newByCode.forEach(
        (code, keys) -> {
          AlertKey many = new AlertKey(code, Alert.MANY, Map.of());
          long taken =
              open.stream().filter(key -> key.code().equals(code) && !key.equals(many)).count();
          long room = Math.max(0, MAX_ALERTS_PER_CODE - taken);
          if (keys.size() > room) {
            List<Observation> rest =
                keys.stream()
                    .skip(open.contains(many) ? 0 : room)
                    .map(key -> Objects.requireNonNull(observations.remove(key)))
                    .toList();
            observations.put(many, Observation.fold(rest));
          }
        });
  }
}
