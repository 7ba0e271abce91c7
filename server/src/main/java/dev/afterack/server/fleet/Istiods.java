package dev.afterack.server.fleet;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.istiod.Interest;
import dev.afterack.collector.istiod.ProxyNames;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The istiod replicas, as sources of intent. It gives their answers the node ids of the targets,
 * and tells them whose contents matter most. All but {@link #interestIn} runs on the fleet's
 * thread.
 */
final class Istiods {
  private static final int CONFIRMATIONS = 4;

  /** A held request asks again twice a second. */
  private static final Duration AWAITED_FOR = Duration.ofSeconds(3);

  /** Starts polling one replica. */
  interface Starter {
    Pollers.Watch start(
        AdminAddress address,
        Function<String, Interest> interests,
        Consumer<Feed<CsdsSnapshot>> onFeed);
  }

  private final Duration interval;
  private final Executor thread;
  private final Runnable onChange;
  private final Journal journal;
  private final IstiodStatuses statuses;
  private final Map<AdminAddress, Source<CsdsSnapshot>> replicas = new LinkedHashMap<>();
  private final Map<String, Interest> interests = new ConcurrentHashMap<>();
  private final Map<String, Long> awaitedAtNanos = new ConcurrentHashMap<>();
  private boolean admitsStrangers;
  private @Nullable String searchError;
  private Map<String, Set<String>> nodeIdsByName = Map.of();
  private @Nullable Feed<CsdsSnapshot> undiscovered;
  private @Nullable List<Feed<CsdsSnapshot>> feeds;

  Istiods(Duration interval, Journal journal, FleetView view, Executor thread, Runnable onChange) {
    this.interval = interval;
    this.journal = journal;
    this.statuses = new IstiodStatuses(view);
    this.thread = thread;
    this.onChange = onChange;
  }

  /** Lets the proxies that only istiod knows belong to the fleet. */
  void admitStrangers() {
    admitsStrangers = true;
  }

  /** Nobody asked for istiod, so until it first answers, a failure is a blind spot and no fault. */
  void makeOptional() {
    statuses.makeOptional();
  }

  boolean isInUse() {
    return !replicas.isEmpty() || undiscovered != null;
  }

  boolean isAwaited() {
    return feeds().stream().anyMatch(Feed::awaitsFirstPoll);
  }

  void setReplicas(List<AdminAddress> addresses, Starter starter) {
    for (AdminAddress address : List.copyOf(replicas.keySet())) {
      if (!addresses.contains(address)) {
        Source<CsdsSnapshot> gone = Objects.requireNonNull(replicas.remove(address));
        gone.close();
        statuses.remove(gone.status(null));
      }
    }
    for (AdminAddress address : addresses) {
      if (!replicas.containsKey(address)) {
        Source<CsdsSnapshot> source =
            new Source<>(
                SourceStatus.Kind.ISTIOD,
                address.toString(),
                CsdsSnapshot::readAt,
                new PollBudget(CONFIRMATIONS, interval));
        replicas.put(address, source);
        statuses.put(source.status(null));
        source.polledBy(
            starter.start(
                address, this::interestIn, feed -> thread.execute(() -> accept(source, feed))));
      }
    }
    feeds = null;
  }

  /** Takes the outcome of a search for replicas, which stands in for them while there are none. */
  void setFound(List<AdminAddress> addresses, SourceStatus search, Starter starter) {
    String error = search.error();
    if (search.awaited()) {
      statuses.put(search);
    }
    Feed<CsdsSnapshot> awaited = Feed.awaited();
    undiscovered =
        error == null
            ? awaited
            : awaited.failed(new PollFailure(PollFailure.Cause.UNREACHABLE, error, Instant.now()));
    setReplicas(addresses, starter);
    if (!Objects.equals(error, searchError)) {
      searchError = error;
      journal.sourceChanged(search);
    }
    onChange.run();
    thread.execute(() -> statuses.put(search));
  }

  private void accept(Source<CsdsSnapshot> source, Feed<CsdsSnapshot> feed) {
    if (!replicas.containsValue(source)) {
      return;
    }
    source.accept(feed, null, journal);
    if (feed.latest() != null) {
      statuses.answered();
    }
    feeds = null;
    onChange.run();
    // After the assessments, so that whoever sees the source answered also sees what it said.
    thread.execute(
        () -> {
          if (replicas.containsValue(source)) {
            statuses.put(source.status(null));
          }
        });
  }

  void forget() {
    replicas.values().forEach(Source::forget);
    feeds = null;
  }

  Collection<Source<CsdsSnapshot>> sources() {
    return replicas.values();
  }

  /** Learns the targets' node ids, and returns the members that stood in for them until now. */
  List<Member> match(Roster roster) {
    if (!isInUse()) {
      return List.of();
    }
    Map<String, Set<String>> found = new HashMap<>();
    Set<String> names = new HashSet<>();
    for (Member member : roster.members()) {
      nameOf(member).ifPresent(names::add);
      String nodeId = member.identity.nodeId();
      if (member.admin != null && nodeId != null) {
        nameOf(member)
            .ifPresent(name -> found.computeIfAbsent(name, unused -> new HashSet<>()).add(nodeId));
      }
    }
    interests.keySet().retainAll(names);
    awaitedAtNanos.keySet().retainAll(names);
    if (!found.equals(nodeIdsByName)) {
      nodeIdsByName = found;
      feeds = null;
    }
    return found.keySet().stream()
        .flatMap(name -> Stream.ofNullable(roster.get(Member.keyOfNode(name))))
        .toList();
  }

  List<Feed<CsdsSnapshot>> feeds() {
    if (feeds == null) {
      Stream<Feed<CsdsSnapshot>> all =
          replicas.isEmpty()
              ? Stream.ofNullable(undiscovered)
              : replicas.values().stream().map(source -> byNodeId(source.feed()));
      feeds = all.map(statuses::excused).toList();
    }
    return feeds;
  }

  /** A name that two node ids share could be either's, so neither gets what is said of it. */
  private Feed<CsdsSnapshot> byNodeId(Feed<CsdsSnapshot> feed) {
    CsdsSnapshot snapshot = feed.latest();
    if (snapshot == null) {
      return feed;
    }
    Map<String, Intent> nodes = new HashMap<>();
    snapshot
        .nodes()
        .forEach(
            (name, intent) -> {
              Set<String> ids =
                  nodeIdsByName.getOrDefault(name, admitsStrangers ? Set.of(name) : Set.of());
              if (ids.size() == 1) {
                ids.forEach(id -> nodes.put(id, intent.about(id)));
              }
            });
    return new Feed<>(true, new CsdsSnapshot(snapshot.readAt(), nodes), feed.failure());
  }

  void assessed(Member member, Verdict verdict) {
    Interest interest =
        !member.own
            ? Interest.NONE
            : member.admin == null || verdict == Verdict.UNKNOWN
                ? Interest.LISTED
                : verdict == Verdict.OK ? Interest.POLLED : Interest.SUSPECT;
    if (isInUse()) {
      nameOf(member).ifPresent(name -> interests.put(name, interest));
    }
  }

  /** A caller waits for this proxy. */
  void await(Member member) {
    nameOf(member)
        .filter(name -> member.own && interests.containsKey(name))
        .ifPresent(name -> awaitedAtNanos.put(name, System.nanoTime()));
  }

  private Interest interestIn(String name) {
    Long awaitedAt = awaitedAtNanos.get(name);
    return awaitedAt != null && System.nanoTime() - awaitedAt < AWAITED_FOR.toNanos()
        ? Interest.AWAITED
        : interests.getOrDefault(name, Interest.NONE);
  }

  private static Optional<String> nameOf(Member member) {
    Optional<String> nodeId = Optional.ofNullable(member.identity.nodeId());
    return member.admin == null ? nodeId : nodeId.flatMap(ProxyNames::of);
  }
}
