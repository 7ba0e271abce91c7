package dev.afterack.server.history;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** Stores with shrunken limits, for the tests of other packages. */
public final class TunedStores {
  private TunedStores() {}

  public static Store sweepingAtOnce(Path directory) {
    return Store.open(Examples.in(directory), Clock.systemUTC(), Examples.QUICK);
  }

  public static StoreException unreadable() {
    return new StoreException("History cannot be read.");
  }

  /** It drops every transition. */
  public static Store withoutBuffer(Path directory) {
    return Store.open(
        Examples.in(directory),
        Clock.systemUTC(),
        new Tuning(0, Duration.ofMillis(20), Duration.ofHours(1), 100, Examples.PATIENCE));
  }
}
