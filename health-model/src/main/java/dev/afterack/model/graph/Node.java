package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that the dumps hold under one type and name. */
public record Node(ResourceKey key, List<Dumped> entries) {
  private static final Comparator<Dumped> TIE_BREAK =
      Comparator.comparing(Dumped::phase)
          .thenComparing(entry -> entry.content().digest())
          .thenComparing(Dumped::version);

  /** The entry that traffic gets; the newest, where one name is active twice. */
  public @Nullable Dumped active() {
    Dumped newest = null;
    // By index: an iterator here is a fifth of an assessment's time.
    for (int i = 0; i < entries.size(); i++) {
      Dumped entry = entries.get(i);
      if (entry.phase().serves() && (newest == null || isNewer(entry, newest))) {
        newest = entry;
      }
    }
    return newest;
  }

  /** Whether the name is active twice, with different contents. */
  public boolean isAmbiguous() {
    return entries.size() > 1
        && entries.stream()
                .filter(entry -> entry.phase() == Phase.ACTIVE)
                .map(Dumped::content)
                .distinct()
                .count()
            > 1;
  }

  /** Where the times do not tell, the order in the dump must not either. */
  private static boolean isNewer(Dumped entry, Dumped other) {
    Instant at = entry.updatedAt();
    if (at == null || other.updatedAt() == null || at.equals(other.updatedAt())) {
      return TIE_BREAK.compare(entry, other) < 0;
    }
    return at.isAfter(other.updatedAt());
  }

  public @Nullable Dumped warming() {
    return inPhase(Phase.WARMING);
  }

  public @Nullable Dumped inPhase(Phase phase) {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).phase() == phase) {
        return entries.get(i);
      }
    }
    return null;
  }

  /** The active entry, else the warming one; null if it only drains. */
  public @Nullable Dumped current() {
    Dumped active = active();
    return active != null ? active : warming();
  }

  /** The warming entry, else the active one: what Envoy accepted last. */
  public @Nullable Dumped newest() {
    Dumped warming = warming();
    return warming != null ? warming : active();
  }
}
