package dev.afterack.server.alerts;

import dev.afterack.alerts.Silence;
import dev.afterack.server.Terminal;
import dev.afterack.server.history.StoredAlerts;
import dev.afterack.server.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds and ends silences. Each call blocks on the store, and fails as the store does. */
final class Silences {
  private static final Logger log = LoggerFactory.getLogger(Silences.class);

  private final StoredAlerts store;
  private final Runnable onChange;

  Silences(StoredAlerts store, Runnable onChange) {
    this.store = store;
    this.onChange = onChange;
  }

  List<Silence> all() {
    return store.silences();
  }

  synchronized boolean add(Silence silence, Instant now) {
    if (all().stream().filter(other -> other.endsAt().isAfter(now)).count()
        >= AlertDesk.MAX_SILENCES) {
      return false;
    }
    store.save(silence);
    onChange.run();
    log.info(
        "Silence {} lasts until {}: {}",
        silence.id(),
        Json.time(silence.endsAt()),
        Terminal.escape(silence.reason()));
    return true;
  }

  synchronized Optional<Silence> end(String id, Instant now) {
    Optional<Silence> found = all().stream().filter(silence -> silence.id().equals(id)).findFirst();
    if (found.isEmpty() || !found.get().endsAt().isAfter(now)) {
      return found;
    }
    Silence open = found.get();
    Instant start = open.startsAt().isAfter(now) ? now : open.startsAt();
    Silence ended = new Silence(id, open.match(), open.reason(), open.createdBy(), start, now);
    store.save(ended);
    onChange.run();
    log.info("Silence {} was ended", id);
    return Optional.of(ended);
  }
}
