package dev.afterack.server.alerts;

import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.ReceiverStatus;
import dev.afterack.alerts.Silence;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the API shows of alerts, and where it files silences. Thread-safe. */
public interface AlertDesk {
  /** Each is tried on every finding at every evaluation. */
  int MAX_SILENCES = 1_000;

  List<CurrentAlert> alerts();

  List<ReceiverStatus> receivers();

  /** False on a replica that only shows the alerts that another sends. */
  default boolean sends() {
    return true;
  }

  /** The config key of a receiver's kind, such as {@code slack}; null if none has the name. */
  @Nullable String kindOf(String receiver);

  /** Why alerts cannot be read from the store or written to it; null if they can. */
  @Nullable String storeError();

  /** Also those that have ended. This and the next two block on the store, and fail as it does. */
  List<Silence> silences();

  /** Returns false, and adds nothing, if {@link #MAX_SILENCES} have not ended. */
  boolean addSilence(Silence silence, Instant now);

  /** Returns the silence as it now is; empty if none has the id. Ending one twice is no error. */
  Optional<Silence> endSilence(String id, Instant now);
}
