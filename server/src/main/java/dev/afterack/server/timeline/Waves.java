package dev.afterack.server.timeline;

import dev.afterack.server.history.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers like transitions that follow each other closely, as those of one push do. */
public final class Waves {
  /** More like transitions than this in one assessment are gathered whatever their resource. */
  private static final int FEW = 5;

  private record Likeness(
      String kind, String type, @Nullable String code, @Nullable String from, @Nullable String to) {
    static Likeness of(Change change) {
      return new Likeness(change.kind(), change.type(), change.code(), change.from(), change.to());
    }
  }

  private record Burst(String proxy, Instant at, Likeness likeness) {
    static Burst of(Change change) {
      return new Burst(change.proxy(), change.at(), Likeness.of(change));
    }
  }

  private record Signature(Likeness likeness, @Nullable String name) {}

  private record Subject(String proxy, String name) {}

  private record Open(List<Change> changes, Set<Subject> subjects) {}

  private Waves() {}

  /**
   * Changes and waves are oldest first. A subject that repeats begins a new wave, so flaps show.
   */
  public static List<List<Change>> of(List<Change> changes, Duration pause) {
    Map<Burst, Integer> bursts = new HashMap<>();
    changes.forEach(change -> bursts.merge(Burst.of(change), 1, Integer::sum));
    Map<Signature, Open> open = new HashMap<>();
    List<List<Change>> waves = new ArrayList<>();
    for (Change change : changes) {
      boolean many = bursts.getOrDefault(Burst.of(change), 0) > FEW;
      Signature signature = new Signature(Likeness.of(change), many ? null : change.name());
      Subject subject = new Subject(change.proxy(), change.name());
      Open wave = open.get(signature);
      if (wave == null
          || wave.subjects().contains(subject)
          || wave.changes().get(wave.changes().size() - 1).at().plus(pause).isBefore(change.at())) {
        wave = new Open(new ArrayList<>(), new HashSet<>());
        open.put(signature, wave);
        waves.add(wave.changes());
      }
      wave.changes().add(change);
      wave.subjects().add(subject);
    }
    return waves;
  }
}
