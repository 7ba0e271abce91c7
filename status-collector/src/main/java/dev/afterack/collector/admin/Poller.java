package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.AdminParsers;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.PollFailure.Cause;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Polls one address, and sees to it that each piece of evidence is of a single Envoy process. */
final class Poller {
  private static final String LISTENERS_STOPPED = "listener_manager.listener_stopped";

  private final AdminConnection connection;
  private final Pages pages;
  private final String statFilter;
  private @Nullable Mirror known;

  Poller(AdminConnection connection, AdminParsers parsers, String statFilter) {
    this.connection = connection;
    this.pages = new Pages(connection, parsers);
    this.statFilter = statFilter;
  }

  /** The caller waits for each poll before it starts the next. */
  CompletableFuture<AdminEvidence> poll(Poll.Occasion occasion) {
    if (occasion.slowTimer()) {
      pages.forgetRefusals();
      // After a hot restart, an open connection would stay with the old process.
      connection.drop();
    }
    // An open connection most likely leads to the known process, which the poll's end verifies.
    CompletableFuture<Mirror> mirror =
        known != null && connection.isOpen() ? completedFuture(known.copy()) : identify(occasion);
    return mirror
        .thenCompose(start -> attempt(start, occasion, false))
        .whenComplete(
            (evidence, error) -> {
              if (error != null) {
                pages.forgetRefusals();
                connection.drop();
              }
            });
  }

  private CompletableFuture<Mirror> identify(Poll.Occasion occasion) {
    return Identity.read(pages)
        .thenCompose(
            identity -> {
              Mirror old = known;
              if (old != null && identity.continues(old.identity)) {
                return occasion.slowTimer() ? completed(old) : completedFuture(old.copy());
              }
              if (old != null) {
                known = null;
                pages.forgetRefusals();
                return identify(occasion);
              }
              return identity.describe(pages).thenApply(process -> blank(identity, process));
            });
  }

  private Mirror blank(Identity identity, EnvoyProcess process) {
    return new Mirror(identity, process, StatsQuery.of(process, statFilter));
  }

  /** Asks again for any facts of the process that were refused. */
  private CompletableFuture<Mirror> completed(Mirror old) {
    Mirror mirror = old.copy();
    if (old.process.bootstrap() != null && old.process.concurrency() > 0) {
      return completedFuture(mirror);
    }
    return old.identity
        .describe(pages)
        .thenApply(
            process -> {
              boolean learnt =
                  (old.process.bootstrap() == null && process.bootstrap() != null)
                      || process.concurrency() > old.process.concurrency();
              return learnt ? blank(old.identity, process) : mirror;
            });
  }

  private CompletableFuture<AdminEvidence> attempt(
      Mirror mirror, Poll.Occasion occasion, boolean isRetry) {
    return new Poll(pages, mirror, occasion)
        .run()
        .thenCompose(
            evidence ->
                Identity.read(pages)
                    .thenCompose(
                        identity -> {
                          if (identity.continues(mirror.identity) && isWhole(mirror)) {
                            keep(mirror, identity);
                            return completedFuture(evidence);
                          }
                          return startOver(occasion, isRetry);
                        }));
  }

  private CompletableFuture<AdminEvidence> startOver(Poll.Occasion occasion, boolean isRetry) {
    known = null;
    pages.forgetRefusals();
    if (isRetry) {
      throw new PollException(
          Cause.BAD_ANSWER,
          "The Envoy at "
              + connection.address()
              + " changed twice during one poll. It keeps restarting, or the address balances"
              + " between several: give each Envoy's own address.");
    }
    return identify(occasion).thenCompose(fresh -> attempt(fresh, occasion, true));
  }

  /** What is in doubt is first read again from the start, since some stats do go away. */
  private boolean isWhole(Mirror mirror) {
    Optional<String> page = Plausibility.incompletePage(known, mirror);
    if (page.isPresent() && known == null) {
      throw new PollException(
          Cause.BAD_ANSWER,
          "The answer of %s to GET %s lacks what Envoy always lists. Does something in front of it cut or replace answers?"
              .formatted(connection.address(), page.get()));
    }
    return page.isEmpty();
  }

  private void keep(Mirror mirror, Identity identity) {
    // The old process of a hot restart stops its listeners when the new one has taken over.
    if (known != null && listenersStopped(mirror) != listenersStopped(known)) {
      connection.drop();
    }
    mirror.identity = identity;
    known = mirror;
  }

  private static long listenersStopped(Mirror mirror) {
    return mirror.stats == null ? 0 : mirror.stats.value(LISTENERS_STOPPED);
  }
}
