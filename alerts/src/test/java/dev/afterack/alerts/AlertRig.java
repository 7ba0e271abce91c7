package dev.afterack.alerts;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Proxy;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine on a fake clock, with a fleet, a store and the receiver {@code ops}. */
final class AlertRig {
  final FakeStore store = new FakeStore();
  final ScriptedReceiver ops = new ScriptedReceiver("ops");
  final List<Receiver> receivers = new ArrayList<>(List.of(ops));
  final Map<String, Proxy> proxies = new TreeMap<>();
  final Map<String, String> controlPlanesDown = new HashMap<>();
  final Map<String, String> sourcesFailing = new HashMap<>();
  Executor storeThread = Runnable::run;
  boolean joining;
  Instant now = Instant.parse("2030-01-01T00:00:00Z");
  EngineRun run;

  private final Random random = new Random(1);
  private AlertSettings settings = settings(List.of(), List.of());

  /** With healthy proxies p0, p1, ..., in zones a and b by turns. */
  AlertRig(int size) {
    for (int i = 0; i < size; i++) {
      set("p" + i);
    }
    run = newRun();
  }

  /** Past its first start, so that what follows is no digest. */
  static AlertRig running(int size) {
    AlertRig rig = new AlertRig(size);
    rig.pass(2);
    return rig;
  }

  /** Fires and resolves after 30 s, groups within 20 s, and repeats after an hour. */
  static AlertSettings settings(List<String> splitBy, List<AlertRoute> routes) {
    Duration wait = Duration.ofSeconds(30);
    return new AlertSettings(
        wait,
        wait,
        Duration.ofHours(1),
        Duration.ofSeconds(20),
        splitBy,
        0.5,
        routes,
        "https://afterack.example");
  }

  void configure(AlertSettings newSettings) {
    settings = newSettings;
    run.configure(settings, receivers);
  }

  void route(AlertRoute... routes) {
    configure(settings(settings.splitBy(), List.of(routes)));
  }

  ScriptedReceiver addReceiver(String name) {
    ScriptedReceiver receiver = new ScriptedReceiver(name);
    receivers.add(receiver);
    configure(settings);
    pass(2);
    return receiver;
  }

  /** Drops all that is in memory, as a kill does. */
  void restart() {
    run = newRun();
  }

  void stepClock(Duration step) {
    now = now.plus(step);
    run.shift(step);
  }

  void pass(int seconds) {
    pass(seconds, 1);
  }

  void pass(int seconds, int step) {
    for (int i = 0; i < seconds; i += step) {
      now = now.plusSeconds(step);
      run.evaluate(fleet(), now);
      for (int wakes = 0; wakes < 4; wakes++) {
        run.deliver(now);
      }
    }
  }

  FleetState fleet() {
    return new FleetState(
        List.copyOf(proxies.values()),
        joining,
        Map.copyOf(controlPlanesDown),
        Map.copyOf(sourcesFailing));
  }

  void silence(AlertMatcher match, int seconds) {
    store.silences.add(
        new Silence(
            "s" + store.silences.size(), match, "maintenance", "", now, now.plusSeconds(seconds)));
  }

  List<String> states() {
    return run.alerts().stream()
        .map(each -> each.alert().code() + " " + each.state().word())
        .toList();
  }

  ReceiverStatus status() {
    return run.receivers(now).get(0);
  }

  Finding rejected(String cluster) {
    return finding(FindingCode.CONFIG_REJECTED, cluster);
  }

  Finding finding(FindingCode code, String cluster) {
    return finding(code, cluster, code.severity());
  }

  /** On the proxy itself, if the cluster's name is empty. */
  Finding finding(FindingCode code, String cluster, Severity severity) {
    ResourceKey resource =
        cluster.isEmpty() ? ResourceKey.PROXY : new ResourceKey(ResourceType.CLUSTER, cluster);
    return new Finding(
        code,
        severity,
        resource,
        List.of(),
        List.of(),
        "Traffic gets 503.",
        "Mend it.",
        List.of(),
        now);
  }

  void set(String id, Finding... findings) {
    put(id, findings.length == 0 ? Verdict.OK : Verdict.FAILING, Sync.ACKED, now, findings);
  }

  /** Unknown, with no findings kept; never read if {@code readAt} is null. */
  void setUnknown(String id, @Nullable Instant readAt) {
    put(id, Verdict.UNKNOWN, Sync.UNKNOWN, readAt);
  }

  void setUnpolled(String id) {
    put(id, Verdict.UNKNOWN, Assessment.FIRST_POLL + "the admin API.", Sync.UNKNOWN, null);
  }

  void put(String id, Verdict verdict, Sync sync, @Nullable Instant readAt, Finding... findings) {
    put(id, verdict, "Some reason.", sync, readAt, findings);
  }

  private void put(
      String id,
      Verdict verdict,
      String reason,
      Sync sync,
      @Nullable Instant readAt,
      Finding... findings) {
    Assessment assessment =
        new Assessment(
            verdict,
            reason,
            sync,
            readAt,
            null,
            now,
            null,
            null,
            Stream.of(findings).sorted(Finding.WORST_FIRST).toList(),
            new TreeMap<>(),
            new TreeMap<>(),
            List.of(),
            Map.of(),
            Map.of(),
            new Readiness(null, null, false, Set.of(), ""),
            false);
    String zone = Integer.parseInt(id.substring(1)) % 2 == 0 ? "a" : "b";
    proxies.put(id, new Proxy(id, Map.of("zone", zone), assessment));
  }

  static AlertMatcher inZone(String zone) {
    return new AlertMatcher(Set.of(), Set.of(), "*", Selector.parse("zone=" + zone));
  }

  static AlertMatcher onResource(String pattern) {
    return new AlertMatcher(Set.of(), Set.of(), pattern, null);
  }

  static AlertMatcher ofSeverity(Severity... severities) {
    return new AlertMatcher(Set.of(severities), Set.of(), "*", null);
  }

  static AlertRoute to(String receiver, AlertMatcher match) {
    return new AlertRoute(match, List.of(receiver), false);
  }

  private EngineRun newRun() {
    EngineRun started =
        new EngineRun(store, task -> storeThread.execute(task), settings, random, () -> {}, now);
    started.configure(settings, receivers);
    return started;
  }
}
