package dev.afterack.alerts;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Bounds the alerts of one lane, and with them its state and the size of every message. */
final class Overflow {
  static final int MAX_ALERTS_PER_CODE = 100;

  /** More room, for what begins after the folded alert has fired and so would join it unheard. */
  static final int RESERVE = 100;

  private Overflow() {}

  /**
   * Replaces the new observations for which a code has no room by one that stands for them all.
   * They come out again only when all fit, so that each freed place does not page.
   */
  static void fold(
      Map<AlertKey, Observation> observations, Map<AlertKey, Track> open, AlertSettings settings) {
    Map<String, List<AlertKey>> newByCode =
        observations.keySet().stream()
            .filter(key -> !open.containsKey(key))
            .collect(Collectors.groupingBy(AlertKey::code));
    newByCode.forEach(
        (code, keys) -> {
          AlertKey many = new AlertKey(code, Alert.MANY, Map.of());
          long taken =
              open.keySet().stream()
                  .filter(key -> key.code().equals(code) && !key.equals(many))
                  .count();
          long room = Math.max(0, MAX_ALERTS_PER_CODE - taken);
          if (keys.size() <= room) {
            return;
          }
          Track folded = open.get(many);
          Stream<AlertKey> admitted =
              folded == null
                  ? keys.stream().limit(room)
                  : latecomers(keys, observations, folded, settings)
                      .limit(Math.max(0, MAX_ALERTS_PER_CODE + RESERVE - taken));
          Set<AlertKey> own = admitted.collect(Collectors.toSet());
          List<Observation> rest =
              keys.stream()
                  .filter(key -> !own.contains(key))
                  .map(key -> Objects.requireNonNull(observations.remove(key)))
                  .toList();
          if (!rest.isEmpty()) {
            observations.put(many, Observation.fold(rest));
          }
        });
  }

  private static Stream<AlertKey> latecomers(
      List<AlertKey> keys,
      Map<AlertKey, Observation> observations,
      Track folded,
      AlertSettings settings) {
    Instant firedAt = folded.alert().startsAt().plus(settings.fireAfter());
    return keys.stream()
        .filter(key -> Objects.requireNonNull(observations.get(key)).since().isAfter(firedAt));
  }
}
