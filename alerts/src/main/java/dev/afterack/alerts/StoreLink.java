package dev.afterack.alerts;

import dev.afterack.alerts.AlertStore.Change;
import dev.afterack.alerts.AlertStore.Contents;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the store's calls on another thread, one at a time, so that a hung database stops nothing.
 */
final class StoreLink {
  private static final Logger log = LoggerFactory.getLogger(StoreLink.class);

  static final Duration SILENCES_EVERY = Duration.ofSeconds(2);
  private static final Duration RETRY_EVERY = Duration.ofSeconds(1);

  private final AlertStore store;
  private final Executor thread;
  private final Changes changes;
  private final Consumer<Contents> restore;
  private final Runnable wake;

  /** Gives what to do with the answer, back on the engine's thread. */
  private @Nullable CompletableFuture<Runnable> call;

  private boolean loaded;
  private List<Silence> silences = List.of();
  private Instant silencesDueAt = Instant.MIN;
  private Instant retryAt = Instant.MIN;
  private boolean lastReadSilences;
  private @Nullable String loadOrCommitError;
  private @Nullable String silencesError;

  StoreLink(
      AlertStore store,
      Executor thread,
      Changes changes,
      Consumer<Contents> restore,
      Runnable wake) {
    this.store = store;
    this.thread = thread;
    this.changes = changes;
    this.restore = restore;
    this.wake = wake;
  }

  /** Takes in the answer to the last call, and makes the next. */
  void advance(Instant now) {
    collect(now);
    if (call != null) {
      return;
    }
    boolean mayWrite = !now.isBefore(retryAt);
    boolean commitDue = mayWrite && !changes.isEmpty();
    if (!loaded) {
      if (mayWrite) {
        begin(this::load, false);
      }
    } else if (!now.isBefore(silencesDueAt) && !(commitDue && lastReadSilences)) {
      silencesDueAt = now.plus(SILENCES_EVERY);
      begin(this::readSilences, true);
    } else if (commitDue) {
      Change change = changes.snapshot();
      begin(() -> commit(change), false);
    }
    collect(now);
  }

  void callAtOnce() {
    retryAt = Instant.MIN;
    rereadSilences();
  }

  void rereadSilences() {
    silencesDueAt = Instant.MIN;
  }

  boolean isLoaded() {
    return loaded;
  }

  boolean isFailing() {
    return loadOrCommitError != null;
  }

  /** Whether there is nothing more to store, or no way to. */
  boolean isSettled() {
    return !loaded || isFailing() || changes.isEmpty();
  }

  /** As last read, which holds while the store is down. */
  List<Silence> silences() {
    return silences;
  }

  @Nullable String error() {
    return loadOrCommitError != null ? loadOrCommitError : silencesError;
  }

  private Runnable load() {
    Contents contents = store.load();
    List<Silence> read = List.copyOf(store.silences());
    return () -> {
      loaded = true;
      silences = read;
      restore.accept(contents);
    };
  }

  private Runnable readSilences() {
    List<Silence> read = List.copyOf(store.silences());
    return () -> silences = read;
  }

  private Runnable commit(Change change) {
    store.commit(change);
    return () -> changes.stored(change);
  }

  private void begin(Supplier<Runnable> work, boolean readsSilences) {
    lastReadSilences = readsSilences;
    call = CompletableFuture.supplyAsync(work, thread);
    var unused = call.whenComplete((answer, failure) -> wake.run());
  }

  private void collect(Instant now) {
    if (call == null || !call.isDone()) {
      return;
    }
    CompletableFuture<Runnable> ended = call;
    call = null;
    String error = null;
    try {
      ended.join().run();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      error = Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
      if (error() == null) {
        log.warn("Alerts go on without their store: {}", error);
      }
    }
    if (lastReadSilences) {
      silencesError = error;
    } else {
      loadOrCommitError = error;
      retryAt = error == null ? Instant.MIN : now.plus(RETRY_EVERY);
    }
  }
}
