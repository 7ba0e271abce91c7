package dev.afterack.server.history;

import org.jdbi.v3.core.Handle;

/** Refuses the writes of a replica whose lease has ended. */
final class Fence {
  /** The epoch of a process that shares its store with none. */
  static final long NONE = 0;

  /** Trying again cannot help. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refused() {
      super("another replica has taken over");
    }
  }

  private Fence() {}

  /** The lock keeps the lease from ending before the transaction does. */
  static void check(Handle sql, long epoch) {
    if (epoch != NONE
        && sql.select("SELECT 1 FROM replica WHERE epoch = ? FOR KEY SHARE", epoch)
            .mapTo(Integer.class)
            .findOne()
            .isEmpty()) {
      throw new Refused();
    }
  }
}
