package dev.afterack.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ProbeRound;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import dev.afterack.model.evidence.TlsContext;
import dev.afterack.model.gates.Gate;
import dev.afterack.model.gates.GateAnswer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an Envoy and its control plane would show, set by hand, with a clock moved by hand. */
public final class FakeProxy {
  public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  public static final Policy POLICY = new Policy(Duration.ofSeconds(10), Duration.ofSeconds(30));
  public static final Duration DRAIN_TIME = Duration.ofMinutes(10);
  public static final int WORKERS = 2;

  public final Map<ResourceType, List<Dumped>> dumps = new EnumMap<>(ResourceType.class);
  public final Map<String, Long> stats = new HashMap<>(Map.of("control_plane.connected_state", 1L));
  public final Map<String, String> texts = new HashMap<>();
  public final List<ListenerError> listenerErrors = new ArrayList<>();
  public final Map<String, List<Host>> hosts = new HashMap<>();
  public final List<TlsContext> tlsContexts = new ArrayList<>();
  public final Map<String, List<String>> initTargets = new HashMap<>();
  public final Set<ResourceType> unsettled = EnumSet.noneOf(ResourceType.class);
  public final Map<ResourceKey, Intended> intent = new HashMap<>();
  public final List<Transition> history = new ArrayList<>();
  public String nodeId = "edge";
  public String version = "1.40.0";
  public String bootstrap = "{dynamic_resources: {ads_config: {api_type: GRPC}}}";
  public ServerState state = ServerState.LIVE;
  public Policy policy = POLICY;
  public PollFailure.Cause adminFailure;
  public boolean adminPolled = true;
  public boolean csdsPolled;
  public boolean csdsDown;
  public Instant now = START;
  public Instant startedAt = START;
  public int restartEpoch;
  public boolean csdsSilent;
  public Intent.Withheld withheld;
  public ProbeRound probes;
  public Outcome outcome;

  private Memory memory = Memory.EMPTY;
  private Feed<AdminEvidence> admin = Feed.awaited();
  private Feed<Intent> csds = Feed.awaited();

  public FakeProxy() {
    for (String type :
        List.of(
            "listener", "route", "cluster", "endpoints", "secret", "extension", "scoped-route")) {
      dumps.put(Word.parse(ResourceType.class, type), new ArrayList<>());
    }
  }

  /** Listener "web", route table "main" and cluster "shop" with one healthy host. */
  public static FakeProxy healthy() {
    FakeProxy proxy = new FakeProxy();
    proxy.put("listener/web", Configs.listener("web", "main"));
    proxy.put("route/main", Configs.routes("main", "shop"));
    proxy.put("cluster/shop", Configs.cluster("shop"));
    proxy.hosts.put("shop", List.of(new Host("127.0.0.1:80", 0, "HEALTHY", Set.of(), 0, 0, 0)));
    proxy
        .accept("listener_manager.lds.")
        .accept("cluster_manager.cds.")
        .accept("http.web.rds.main.");
    return proxy;
  }

  public FakeProxy put(String resource, String yaml) {
    return remove(resource).add(resource, Phase.ACTIVE, "1", yaml);
  }

  public FakeProxy add(String resource, Phase phase, String version, String yaml) {
    ResourceKey key = ResourceKey.parse(resource);
    dumps.get(key.type()).add(new Dumped(key.name(), phase, version, now, Trees.content(yaml)));
    return this;
  }

  public FakeProxy remove(String resource) {
    ResourceKey key = ResourceKey.parse(resource);
    dumps.get(key.type()).removeIf(entry -> entry.name().equals(key.name()));
    return this;
  }

  public FakeProxy count(String stat, long rise) {
    stats.merge(stat, rise, Long::sum);
    return this;
  }

  public FakeProxy accept(String subscription) {
    stats.put(subscription + "update_time", now.toEpochMilli());
    return count(subscription + "update_success", 1);
  }

  public FakeProxy refuse(String subscription) {
    return count(subscription + "update_rejected", 1);
  }

  public FakeProxy intend(
      String resource, Delivery delivery, String version, String yaml, String error) {
    csdsPolled = true;
    intent.put(
        ResourceKey.parse(resource),
        new Intended(delivery, version, yaml == null ? null : Trees.content(yaml), null, error));
    return this;
  }

  /** Adds one entry to /certs. */
  public FakeProxy load(Certificate leaf, Certificate... authorities) {
    tlsContexts.add(
        new TlsContext(
            List.of(new TlsContext.Loaded("<inline>", leaf)),
            Arrays.stream(authorities)
                .map(each -> new TlsContext.Loaded("<inline>", each))
                .toList()));
    return this;
  }

  /** Forgets all but the keepsake, as a restart of Afterack does. */
  public FakeProxy restartAfterack() {
    memory = Memory.restored(memory.keepsake());
    admin = Feed.awaited();
    csds = Feed.awaited();
    return assess();
  }

  /** Two polls: enough to confirm a fault. */
  public FakeProxy settle() {
    return poll().poll();
  }

  public FakeProxy pollFor(Duration duration) {
    for (Instant end = now.plus(duration); !now.isAfter(end); ) {
      poll();
    }
    return this;
  }

  public FakeProxy outlastGrace() {
    return poll().pollFor(policy.grace());
  }

  /** One interval later, reads each source and assesses, twice over since that must do no harm. */
  public FakeProxy poll() {
    now = now.plus(policy.interval());
    admin =
        adminFailure == null
            ? Feed.of(read().withProbes(probes))
            : admin.failed(new PollFailure(adminFailure, adminFailure.word(), now));
    csds =
        csdsSilent
            ? csds
            : csdsDown
                ? csds.failed(new PollFailure(PollFailure.Cause.REFUSED, "refused", now))
                : Feed.of(
                    new Intent(now, nodeId, "", true, Map.copyOf(intent), Map.of(), withheld));
    now = now.plusMillis(1);
    Outcome first = assess().outcome;
    assertThat(assess().outcome.transitions())
        .as("transitions from assessing the same evidence again")
        .isEmpty();
    outcome = first;
    now = now.plusMillis(1);
    return this;
  }

  private FakeProxy assess() {
    Evidence evidence =
        Evidence.live(adminPolled ? admin : Feed.none(), csdsPolled ? csds : Feed.none());
    outcome = HealthModel.assess(memory, evidence, policy, now);
    var unaided =
        new Memory(
            memory.keepsake(),
            memory.assessment(),
            memory.latest(),
            memory.earlier(),
            memory.sightings());
    Outcome afresh = HealthModel.assess(unaided, evidence, policy, now);
    assertThat(outcome.assessment())
        .as("with what the last assessment worked out")
        .isEqualTo(afresh.assessment());
    assertThat(outcome.transitions()).isEqualTo(afresh.transitions());
    memory = outcome.memory();
    history.addAll(outcome.transitions());
    return this;
  }

  /** What a poll of the admin API would find now. */
  public AdminEvidence read() {
    Map<ResourceType, List<Dumped>> copy = new EnumMap<>(ResourceType.class);
    dumps.forEach((type, entries) -> copy.put(type, List.copyOf(entries)));
    EnvoyProcess process =
        new EnvoyProcess(
            nodeId,
            "",
            version,
            startedAt,
            WORKERS,
            DRAIN_TIME,
            restartEpoch,
            Trees.content(bootstrap));
    Map<String, Long> shown = new HashMap<>(stats);
    shown.keySet().removeIf(name -> !StatsMatcher.of(process).admits(name));
    return new AdminEvidence(
        now,
        process,
        state,
        copy,
        List.copyOf(listenerErrors),
        Stats.of(shown, texts),
        Map.copyOf(hosts),
        now,
        List.copyOf(tlsContexts),
        Map.copyOf(initTargets),
        Set.copyOf(unsettled),
        List.of());
  }

  public Assessment assessment() {
    return outcome.assessment();
  }

  /** Each as "SEVERITY CODE TYPE/NAME". */
  public List<String> findings() {
    return assessment().findings().stream()
        .map(each -> each.severity().word() + " " + each.problem())
        .toList();
  }

  public Finding finding(FindingCode code) {
    return assessment().findings().stream()
        .filter(each -> each.code() == code)
        .findFirst()
        .orElseThrow();
  }

  public ResourceStatus status(String resource) {
    return assessment().resources().get(ResourceKey.parse(resource));
  }

  public String stateOf(String resource) {
    return status(resource).state().word();
  }

  /** Asks a gate about this proxy alone, as in {@code traffic?resource=cluster/shop}. */
  public String gate(String request) {
    return ask(request, List.of(new Proxy(nodeId, Map.of(), assessment())), now).status().word();
  }

  public static GateAnswer ask(String request, List<Proxy> fleet, Instant now) {
    String[] parts = request.split("[?&]", -1);
    Map<String, List<String>> parameters = new HashMap<>();
    for (String pair : List.of(parts).subList(1, parts.length)) {
      int sign = pair.indexOf('=');
      parameters
          .computeIfAbsent(pair.substring(0, sign), name -> new ArrayList<>())
          .add(pair.substring(sign + 1));
    }
    return Gate.named(parts[0], parameters).decide(fleet, now, null);
  }
}
