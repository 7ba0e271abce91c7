package dev.afterack.server.fleet;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Outcome;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import dev.afterack.model.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stores each change, then shows it, then lets it be sent as an event. So what the API has said
 * survives a crash, and whoever asks on an event sees what the event told.
 */
final class Publisher {
  /** A store in trouble delays the truth by no more than this. */
  private static final long STORE_WAIT_MILLIS = 1_000;

  private final FleetView view;
  private final Journal journal;
  private final Executor fleetThread;

  Publisher(FleetView view, Journal journal, Executor fleetThread) {
    this.view = view;
    this.journal = journal;
    this.fleetThread = fleetThread;
  }

  void publish(Member member, Outcome outcome) {
    journal.assessed(outcome);
    journal.holds(member.id, outcome.assessment().resources());
    if (!outcome.transitions().isEmpty()) {
      holdEvents(member);
    }
    CompletableFuture<Void> ready =
        CompletableFuture.allOf(member.published, store(member, outcome));
    Share.Showing showing = showing(member, outcome.assessment());
    int term = member.term;
    CompletableFuture<Void> hold = member.nextShow;
    member.nextShow = null;
    Runnable show =
        () -> {
          if (!member.gone && member.term == term) {
            view.show(member.key, showing, true);
          }
          release(hold);
        };
    // A newcomer is shown at once: a gate must not pass for want of knowing it.
    if (ready.isDone() || !member.shown) {
      member.shown = true;
      show.run();
    } else {
      member.published = ready.thenRunAsync(show, fleetThread);
    }
  }

  /** Shows what needs no storing, unless it would overtake something that does. */
  boolean replace(Member member, Assessment assessment) {
    boolean inTurn = member.shown && member.published.isDone();
    if (inTurn) {
      view.show(member.key, showing(member, assessment), true);
    }
    return inTurn;
  }

  /** Shows another replica's proxy, so that it counts even while that replica tells nothing. */
  void holdPlace(Member member, Assessment unknown) {
    journal.retired(member.id);
    view.show(member.key, showing(member, unknown), false);
    member.shown = true;
    release(member.nextShow);
    member.nextShow = null;
  }

  private static Share.Showing showing(Member member, Assessment assessment) {
    String nodeId = member.identity.nodeId();
    return new Share.Showing(
        new Watched(
            new Proxy(member.id, member.labels(), assessment),
            member.admin == null ? null : member.admin.status(member.id)),
        nodeId,
        member.admin == null || nodeId == null ? null : Member.keyOfNode(nodeId));
  }

  /** Its admin target takes over, and hides it on being shown. */
  void handOver(Member member) {
    release(member.nextShow);
    if (member.own) {
      journal.forget(member.key);
    }
    journal.retired(member.id);
  }

  void withdraw(Member member, String why, Instant now) {
    view.hide(member.key);
    endHistory(member, why, now);
    handOver(member);
  }

  /** Records that its findings and its verdict no longer stand. */
  void endHistory(Member member, String why, Instant now) {
    Verdict last = member.memory.keepsake().verdict();
    if (last != null && member.own) {
      List<Transition> endings = new ArrayList<>();
      for (Finding open : member.memory.keepsake().findings()) {
        endings.add(
            new Transition(
                now,
                Transition.Kind.FINDING,
                open.resource(),
                open.code(),
                open.severity().word(),
                null,
                why,
                null,
                null));
      }
      endings.add(
          new Transition(
              now,
              Transition.Kind.VERDICT,
              ResourceKey.PROXY,
              null,
              last.word(),
              null,
              why,
              null,
              null));
      holdEvents(member);
      var unused = journal.record(member.key, member.id, null, endings);
    }
  }

  private void holdEvents(Member member) {
    if (member.nextShow == null) {
      member.nextShow = new CompletableFuture<>();
      journal.holdUntil(member.nextShow);
    }
  }

  private static void release(@Nullable CompletableFuture<Void> hold) {
    if (hold != null) {
      hold.complete(null);
    }
  }

  private CompletableFuture<Void> store(Member member, Outcome outcome) {
    boolean changed = outcome.keepsakeChanged() || member.renamed;
    member.renamed = false;
    Keepsake keepsake = changed ? member.identity.addedTo(outcome.memory().keepsake()) : null;
    return journal
        .record(member.key, member.id, keepsake, outcome.transitions())
        .exceptionally(reportedByTheStore -> null)
        .completeOnTimeout(null, STORE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
  }
}
