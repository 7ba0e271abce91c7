package dev.afterack.server.fleet;

import dev.afterack.model.Assessment;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Policy;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import java.time.Instant;
import java.time.InstantSource;

/** Puts one proxy's latest feeds to the health model, and acts on what it concludes. */
final class Examiner {
  private final Tracker.Assessor assessor;
  private final ControlPlanes controlPlanes;
  private final Publisher publisher;
  private final Journal journal;
  private final InstantSource clock;

  Examiner(
      Tracker.Assessor assessor,
      ControlPlanes controlPlanes,
      Publisher publisher,
      Journal journal,
      InstantSource clock) {
    this.assessor = assessor;
    this.controlPlanes = controlPlanes;
    this.publisher = publisher;
    this.journal = journal;
    this.clock = clock;
  }

  void assess(Member member, Policy policy) {
    if (member.gone) {
      return;
    }
    Instant now = clock.instant();
    Feed<Intent> csds = controlPlanes.join().about(member.identity.nodeId());
    member.intent = csds;
    Intent intent = csds.latest();
    member.intentShownAt = intent == null ? null : intent.readAt();
    if (member.admin == null && intent != null && intent.connected()) {
      member.identify(new Identity(member.identity.nodeId(), intent.nodeCluster()));
    }
    if (!member.own) {
      Evidence none =
          member.admin == null
              ? Evidence.live(Feed.none(), Feed.awaited())
              : Evidence.live(Feed.awaited(), Feed.none());
      member.assessedAt = now;
      controlPlanes.istiods().assessed(member, Verdict.UNKNOWN);
      publisher.holdPlace(member, assessOrGiveUp(member, none, policy, now).assessment());
      return;
    }
    Evidence evidence =
        Evidence.live(
            member.admin == null
                ? Feed.none()
                : member.urgency.marked(member.admin.feed(), policy.interval()),
            csds);
    member.assessedAt = now;
    journal.assessing(member.key, member.id, evidence, now);
    Outcome outcome = assessOrGiveUp(member, evidence, policy, now);
    member.memory = outcome.memory();
    publisher.publish(member, outcome);
    controlPlanes.istiods().assessed(member, outcome.assessment().verdict());
    member.urgency.assessed(outcome.assessment(), evidence.admin());
    if (outcome.assessment().wantsAnotherLook()) {
      if (member.admin != null) {
        member.admin.confirm(now);
      }
      controlPlanes.sources().forEach(source -> source.confirm(now));
    }
  }

  /** A fault of ours must make the proxy unknown, not leave its last verdict standing. */
  private Outcome assessOrGiveUp(Member member, Evidence evidence, Policy policy, Instant now) {
    try {
      return assessor.assess(member.memory, evidence, policy.forProxy(member.labels()), now);
    } catch (RuntimeException | StackOverflowError e) {
      StackTraceElement[] trace = e.getStackTrace();
      String where = trace.length == 0 ? "" : " at " + trace[0];
      String why = "Afterack failed to assess the answer (" + e.getClass().getName() + where + ")";
      PollFailure failure = new PollFailure(PollFailure.Cause.BAD_ANSWER, why, now);
      Evidence none = Evidence.live(Feed.<AdminEvidence>awaited().failed(failure), Feed.none());
      return assessor.assess(Memory.restored(member.memory.keepsake()), none, policy, now);
    }
  }

  /** Shows the newer time of the same answer. False if an older assessment has yet to be shown. */
  boolean reaffirm(Member member, Feed<Intent> feed) {
    Assessment last = member.memory.assessment();
    Intent intent = feed.latest();
    if (!member.own
        || member.queued
        || last == null
        || intent == null
        || intent.readAt().equals(member.intentShownAt)) {
      return true;
    }
    member.intentShownAt = intent.readAt();
    return publisher.replace(member, IntentNews.reaffirmed(last, intent.readAt()));
  }
}
