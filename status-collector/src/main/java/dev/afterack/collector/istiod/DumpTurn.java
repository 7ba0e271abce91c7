package dev.afterack.collector.istiod;

import dev.afterack.collector.targets.Turns;
import dev.afterack.collector.targets.Turns.Need;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A replica's turn for its next dump, where that passes through a budget. For one thread. */
final class DumpTurn {
  private final Turns turns;
  private Turns.@Nullable Turn asked;
  private AtomicBoolean come = new AtomicBoolean();

  DumpTurn(Turns turns) {
    this.turns = turns;
  }

  /** Asks for one unless it has, and does not wait: listings must go on meanwhile. */
  boolean hasCome(Interest interest) {
    turns.rank(
        switch (interest) {
          case AWAITED -> Need.AWAITED;
          case SUSPECT -> Need.SUSPECT;
          case POLLED, LISTED, NONE -> Need.ROUTINE;
        });
    if (asked == null) {
      AtomicBoolean flag = new AtomicBoolean();
      come = flag;
      asked = turns.ask(() -> flag.set(true));
    }
    return come.get();
  }

  void end(boolean dumped) {
    if (asked != null) {
      asked.end(dumped);
      asked = null;
    }
  }
}
