package dev.afterack.server.fleet;

import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.Target;
import dev.afterack.model.Assessment;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Policy;
import dev.afterack.model.SeverityOverride;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Decides when each proxy is assessed. Everything here runs on one thread, and a proxy waits in its
 * queue at most once, so feeds that come faster than they can be assessed replace each other.
 */
final class Tracker {
  private static final int CONFIRMATIONS_PER_PROXY = 2;

  /** The health model. */
  interface Assessor {
    Outcome assess(Memory memory, Evidence evidence, Policy policy, Instant now);
  }

  private final Pollers pollers;
  private final Journal journal;
  private final FleetView view;
  private final Executor thread;
  private final InstantSource clock;
  private final Roster roster;
  private final Publisher publisher;
  private final ControlPlanes controlPlanes;
  private final Examiner examiner;
  private final Departures departures = new Departures();
  private Policy policy;
  private boolean unsettled;

  Tracker(
      Policy policy,
      Pollers pollers,
      Assessor assessor,
      Journal journal,
      FleetView view,
      Executor thread,
      InstantSource clock) {
    this.policy = policy;
    this.pollers = pollers;
    this.journal = journal;
    this.view = view;
    this.thread = thread;
    this.clock = clock;
    this.roster = new Roster(policy, journal, view.share() == null);
    this.publisher = new Publisher(view, journal, thread);
    this.controlPlanes =
        new ControlPlanes(policy.interval(), pollers, journal, view, thread, this::onIntent);
    this.examiner = new Examiner(assessor, controlPlanes, publisher, journal, clock);
  }

  Istiods istiods() {
    return controlPlanes.istiods();
  }

  /** On return every proxy is in the view, judged from what was stored about it. */
  void start(List<Target> targets, List<CsdsSource> csds) {
    controlPlanes.setServices(csds);
    if (controlPlanes.areInUse()) {
      roster.restoreNodes();
    }
    setTargets(targets);
  }

  /** An address that is named twice is one target, with the labels of both. */
  void setTargets(List<Target> targets) {
    Map<String, Map<String, String>> labelsByKey = new LinkedHashMap<>();
    for (Target target : targets) {
      String key = target.address().toString();
      Map<String, String> labels = labelsByKey.computeIfAbsent(key, unused -> new TreeMap<>());
      target.labels().forEach(labels::putIfAbsent);
      if (roster.get(key) == null) {
        watchTarget(key, target);
      }
    }
    departures.makeRoomFor(labelsByKey.size());
    List<Member> removed = new ArrayList<>();
    for (Member member : List.copyOf(roster.members())) {
      Map<String, String> labels = labelsByKey.get(member.key);
      if (labels != null && !labels.equals(member.targetLabels)) {
        member.targetLabels = labels;
        enqueue(member);
      } else if (labels == null && member.admin != null) {
        member.admin.close();
        roster.remove(member);
        departures.add(member, clock.instant());
        removed.add(member);
      }
    }
    settle();
    // Newcomers are shown first, so that no gate sees a fleet that lacks both old and new.
    List.copyOf(roster.members()).stream().filter(member -> !member.shown).forEach(this::assess);
    for (Member member : removed) {
      publisher.withdraw(member, "No longer among the targets.", clock.instant());
      String standIn = Member.keyOfNode(String.valueOf(member.identity.nodeId()));
      if (roster.get(standIn) == null) {
        view.hide(standIn);
      }
    }
  }

  /** Takes what a reloaded config says, and judges every proxy by it. */
  void reconfigure(List<Target> targets, List<CsdsSource> csds, List<SeverityOverride> overrides) {
    policy = new Policy(policy.interval(), policy.grace(), overrides);
    controlPlanes.setServices(csds);
    setTargets(targets);
    roster.members().forEach(this::enqueue);
  }

  /** These targets are shutting down, so a control plane that still lists them keeps none here. */
  void expectEnd(Set<String> keys) {
    keys.forEach(roster::expectEnd);
  }

  /** Lets time pass for the proxies whose sources have gone quiet. */
  void tick() {
    Instant now = clock.instant();
    departures.expire(now);
    if (controlPlanes.areInUse()) {
      settle();
    }

    for (Member member : roster.members()) {
      Assessment last = member.memory.assessment();
      boolean known = last != null && last.verdict() != Verdict.UNKNOWN;
      boolean expired = last != null && known && now.isAfter(last.freshUntil());
      // Assessing a late poll's predecessor again would only make it later.
      boolean awaitsPoll = known && member.admin != null;
      if (expired
          || (!awaitsPoll
              && Duration.between(member.assessedAt, now).abs().compareTo(policy.interval()) > 0)) {
        enqueue(member);
      }
    }
  }

  /** Forgets all that a restart would. Completes when that is shown. */
  CompletableFuture<Void> startAfresh() {
    controlPlanes.forget();
    List<Member> members = List.copyOf(roster.members());
    reassess(members, Member::forget);
    return CompletableFuture.allOf(
        members.stream().map(member -> member.published).toArray(CompletableFuture[]::new));
  }

  void pollSoon(Set<String> proxyIds) {
    Instant now = clock.instant();
    for (Member member : roster.members()) {
      if (member.admin != null && proxyIds.contains(member.id)) {
        member.urgency.awaitedAmong(proxyIds.size());
        member.admin.request(now);
        istiods().await(member);
      }
    }
    controlPlanes.sources().forEach(source -> source.request(now));
  }

  Ownership ownership() {
    return new Handovers(this, roster, journal, thread);
  }

  /** Its identity has changed. */
  void reconsider(Member member) {
    unsettled = true;
    enqueue(member);
  }

  /** Changes who owns them, and shows that. */
  void reassess(List<Member> members, Consumer<Member> change) {
    members.forEach(change);
    settle();
    members.forEach(this::assess);
  }

  void stop() {
    controlPlanes.sources().forEach(Source::close);
    for (Member member : roster.members()) {
      member.gone = true;
      if (member.admin != null) {
        member.admin.close();
      }
    }
  }

  private void watchTarget(String key, Target target) {
    PollBudget budget = new PollBudget(CONFIRMATIONS_PER_PROXY, policy.interval());
    Source<AdminEvidence> source =
        new Source<>(SourceStatus.Kind.ADMIN, key, AdminEvidence::readAt, budget);
    Member member = Member.ofTarget(source);
    member.urgency = new Urgency(target.address().turns());
    roster.add(member);
    member.connect =
        () -> {
          int term = member.term;
          source.polledBy(
              pollers.admin(
                  target.address(), feed -> thread.execute(() -> onAdmin(member, term, feed))));
        };
    if (member.own) {
      member.connect.run();
    }
  }

  private void onAdmin(Member member, int term, Feed<AdminEvidence> feed) {
    if (member.gone || member.term != term || member.admin == null) {
      return;
    }
    unsettled |= member.admin.isAwaited();
    member.admin.accept(feed, member.id, journal);
    AdminEvidence latest = member.admin.feed().latest();
    if (latest != null) {
      String before = member.identity.nodeId();
      if (before != null && !before.equals(latest.process().nodeId())) {
        // Neither its findings nor their ages belong to the newcomer.
        publisher.endHistory(member, "Another node answers at its address.", clock.instant());
        member.memory = Memory.EMPTY;
      }
      departures.resume(member, latest.process().startedAt());
      unsettled |=
          member.identify(new Identity(latest.process().nodeId(), latest.process().nodeCluster()));
    }
    enqueue(member);
  }

  private void onIntent() {
    settle();
    CsdsJoin said = controlPlanes.join();
    for (Member member : roster.members()) {
      Feed<Intent> feed = said.about(member.identity.nodeId());
      if (IntentNews.concerns(member, feed, policy.interval())
          || !examiner.reaffirm(member, feed)) {
        enqueue(member);
      }
    }
  }

  private void settle() {
    unsettled = false;
    Instant now = clock.instant();
    for (Member standIn : istiods().match(roster)) {
      roster.remove(standIn);
      publisher.withdraw(standIn, "It is now a target, under its node id.", now);
    }
    Roster.Changes changes = roster.settle(controlPlanes.join(), now);
    changes.claimed().forEach(publisher::handOver);
    for (Member member : changes.left()) {
      publisher.withdraw(member, "No control plane lists it any more.", now);
    }
    for (Member member : changes.touched()) {
      if (member.shown) {
        enqueue(member);
      } else {
        assess(member);
      }
    }
    view.setJoining(roster.holdsBack() || controlPlanes.areAwaited());
  }

  private void enqueue(Member member) {
    if (member.queued) {
      return;
    }
    member.queued = true;
    thread.execute(
        () -> {
          try {
            if (unsettled) {
              settle();
            }
          } finally {
            member.queued = false;
          }
          assess(member);
        });
  }

  private void assess(Member member) {
    examiner.assess(member, policy);
  }
}
