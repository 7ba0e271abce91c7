package dev.afterack.server.fleet;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Target;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Policy;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import dev.afterack.server.history.StoredProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** A tracker with the real model, whose sources, store, thread and clock are moved by hand. */
final class Rig implements Pollers, Journal {
  static final Policy POLICY = new Policy(Duration.ofSeconds(10), Duration.ofSeconds(30));
  private static final Instant BOOT = Instant.parse("2025-01-01T00:00:00Z");

  final FleetView view = new FleetView();
  final Map<String, StoredProxy> stored = new HashMap<>();
  final List<String> earlyPolls = new ArrayList<>();
  final List<String> history = new ArrayList<>();
  final List<String> closed = new ArrayList<>();
  final List<String> resumed = new ArrayList<>();
  final List<CompletableFuture<Void>> holds = new ArrayList<>();
  final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  CompletableFuture<Void> durable = CompletableFuture.completedFuture(null);
  Tracker.Assessor assessor = HealthModel::assess;
  Instant now = BOOT.plusSeconds(600);
  Instant startedAt = BOOT;
  ServerState state = ServerState.LIVE;
  Tracker tracker;

  private final Map<String, Consumer<Feed<AdminEvidence>>> admins = new HashMap<>();
  private final Map<String, Consumer<Feed<CsdsSnapshot>>> controlPlanes = new HashMap<>();
  private final Map<String, Feed<AdminEvidence>> lastFeeds = new HashMap<>();

  Rig start(List<String> adminAddresses, String... csdsAddresses) {
    tracker =
        new Tracker(
            POLICY,
            this,
            (memory, evidence, policy, at) -> assessor.assess(memory, evidence, policy, at),
            this,
            view,
            tasks::add,
            () -> now);
    tracker.start(
        targets(adminAddresses), Arrays.stream(csdsAddresses).map(CsdsSource::at).toList());
    drain();
    return this;
  }

  static List<Target> targets(List<String> addresses) {
    return addresses.stream().map(a -> new Target(AdminAddress.parse(a), Map.of())).toList();
  }

  static CsdsSnapshot snapshot(Instant at, String... nodeIds) {
    Map<String, Intent> nodes = new HashMap<>();
    Arrays.stream(nodeIds)
        .forEach(id -> nodes.put(id, new Intent(at, id, "from-csds", true, Map.of(), Map.of())));
    return new CsdsSnapshot(at, nodes);
  }

  void answers(String address, String nodeId) {
    now = now.plusMillis(1);
    EnvoyProcess process =
        new EnvoyProcess(nodeId, "edge", "1.40.0", startedAt, 2, null, 0, Content.of(Struct.EMPTY));
    Map<ResourceType, List<Dumped>> dumps = new HashMap<>();
    Arrays.stream(ResourceType.values()).forEach(type -> dumps.put(type, List.of()));
    feed(
        address,
        Feed.of(
            new AdminEvidence(
                now,
                process,
                state,
                dumps,
                List.of(),
                Stats.EMPTY,
                Map.of(),
                now,
                List.of(),
                Map.of(),
                Set.of(),
                List.of())));
  }

  void refuses(String address) {
    PollFailure failure = new PollFailure(PollFailure.Cause.REFUSED, "refused", now);
    feed(address, lastFeeds.getOrDefault(address, Feed.awaited()).failed(failure));
  }

  void lists(String address, String... nodeIds) {
    controlPlanes.get(address).accept(Feed.of(snapshot(now, nodeIds)));
    drain();
  }

  void pass(Duration time) {
    now = now.plus(time);
    tracker.tick();
    drain();
  }

  void drain() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  List<String> ids() {
    return view.all().stream().map(Watched::id).toList();
  }

  private void feed(String address, Feed<AdminEvidence> feed) {
    lastFeeds.put(address, feed);
    admins.get(address).accept(feed);
    drain();
  }

  @Override
  public Watch admin(AdminAddress address, Consumer<Feed<AdminEvidence>> onFeed) {
    admins.put(address.toString(), onFeed);
    return watch(address.toString());
  }

  @Override
  public Watch csds(CsdsSource source, Consumer<Feed<CsdsSnapshot>> onFeed) {
    String address = source.name();
    controlPlanes.put(address, onFeed);
    return watch(address);
  }

  private Watch watch(String address) {
    return new Watch(() -> earlyPolls.add(address), () -> closed.add(address));
  }

  @Override
  public Map<String, StoredProxy> load() {
    return Map.copyOf(stored);
  }

  @Override
  public CompletableFuture<Void> record(
      String sourceKey, String proxyId, Keepsake changed, List<Transition> transitions) {
    transitions.forEach(
        t -> history.add(proxyId + " " + t.kind().word() + " " + t.from() + ">" + t.to()));
    if (changed != null) {
      stored.put(sourceKey, new StoredProxy(proxyId, changed));
    }
    return durable;
  }

  @Override
  public void resumed(StoredProxy proxy) {
    resumed.add(proxy.proxyId());
  }

  @Override
  public void holdUntil(CompletableFuture<Void> shown) {
    holds.add(shown);
  }

  @Override
  public void forget(String sourceKey) {
    stored.remove(sourceKey);
  }
}
