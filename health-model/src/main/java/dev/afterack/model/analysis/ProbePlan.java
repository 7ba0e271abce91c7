package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The probes whose outcome the dumps predict. A listener that might turn one away, or pass its
 * bytes on, is left alone: the probe would cause the very failures that other rules count.
 */
public final class ProbePlan {
  /** Fetched only while probing, since most proxies have many of them. */
  public static final String STATS =
      "^listener\\..*\\.downstream_(cx_total|cx_overflow|cx_overload_reject|global_cx_overflow)$";

  private static final List<String> ARRIVALS =
      List.of("cx_total", "cx_overflow", "cx_overload_reject", "global_cx_overflow");
  private static final Function<Scene, ProbePlan> ANALYSIS = ProbePlan::new;

  /**
   * A handshake that is to settle what the admin API cannot, so that no outcome is a fault.
   *
   * @param context the {@code common_tls_context} that it leads to
   */
  record Trial(Probe probe, Value context) {}

  private final List<Trial> trials = new ArrayList<>();
  private final List<Probe> probes = new ArrayList<>();
  private final List<ResourceKey> leftAlone = new ArrayList<>();

  public static ProbePlan of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private ProbePlan(Scene scene) {
    if (scene.admin().state() != ServerState.LIVE || StoppedListeners.any(scene)) {
      return;
    }
    Map<ResourceKey, IdentityHashMap<Value, List<HeldCertificate>>> leaves = new HashMap<>();
    for (HeldCertificate held : HeldCertificates.of(scene)) {
      if (held.owner().type() == ResourceType.LISTENER && !held.configured().isAuthority()) {
        leaves
            .computeIfAbsent(held.owner(), owner -> new IdentityHashMap<>())
            .computeIfAbsent(held.user().place().value(), context -> new ArrayList<>())
            .add(held);
      }
    }
    for (Node node : scene.graph().nodes(ResourceType.LISTENER)) {
      Content listener = scene.graph().content(node.key());
      if (listener != null) {
        plan(scene, node.key(), listener, leaves.getOrDefault(node.key(), new IdentityHashMap<>()));
      }
    }
  }

  /** Every connection to make. */
  public List<Probe> all() {
    return Stream.concat(trials.stream().map(Trial::probe), probes.stream()).distinct().toList();
  }

  List<Trial> trials() {
    return trials;
  }

  /** Those whose outcome is known beforehand. */
  public List<Probe> probes() {
    return Collections.unmodifiableList(probes);
  }

  /** The active listeners that can never be probed as they are. */
  public List<ResourceKey> leftAlone() {
    return Collections.unmodifiableList(leftAlone);
  }

  /** How many connections a listener has counted, those that it turned away too. */
  public static long arrivals(Stats stats, Content listener) {
    String prefix = statPrefix(listener.tree());
    return ARRIVALS.stream().mapToLong(stat -> stats.value(prefix + stat)).sum();
  }

  /** Of a listener's connection stats, up to {@code cx_}. */
  public static String statPrefix(Value listener) {
    Value socket = listener.at("address", "socket_address");
    String ip = socket.get("address").text();
    String address =
        (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + socket.get("port_value").text();
    return "listener."
        + Stats.sanitize(listener.get("stat_prefix").textOr(address))
        + ".downstream_";
  }

  private void plan(
      Scene scene,
      ResourceKey key,
      Content listener,
      IdentityHashMap<Value, List<HeldCertificate>> leaves) {
    Value socket = listener.tree().at("address", "socket_address");
    boolean counts =
        StatsMatcher.of(scene.admin().process()).admits(statPrefix(listener.tree()) + "cx_total");
    List<ChainEntrance> ways =
        ChainEntrance.allOf(listener).stream()
            .filter(way -> way.tls().isPresent() || counts)
            .toList();
    if (ways.isEmpty() && socket.isPresent() && ChainEntrance.binds(listener.tree())) {
      leftAlone.add(key);
    }
    for (ChainEntrance way : ways) {
      List<HeldCertificate> held = leaves.getOrDefault(way.tls(), List.of());
      Probe probe =
          new Probe(
              key.name(),
              socket.get("address").text(),
              (int) socket.get("port_value").numberOr(0),
              way.serverName(),
              held.stream().flatMap(each -> versions(scene, each)).distinct().toList(),
              scene.admin().process().startedAt() + " " + listener.digest());
      boolean sure = held.stream().allMatch(each -> isSure(scene, each));
      if (!way.tls().isPresent() || (sure && !held.isEmpty())) {
        probes.add(probe);
      }
      boolean open =
          held.stream().anyMatch(each -> each.secret() != null && (held.size() > 1 || !sure));
      if (open && probe.isHandshake() && held.stream().noneMatch(each -> isAtFault(scene, each))) {
        addTrials(probe, way, listener);
      }
    }
  }

  /** Among several certificates, Envoy picks by the name and the keys that the client can use. */
  private void addTrials(Probe probe, ChainEntrance way, Content listener) {
    trials.add(new Trial(probe, way.tls()));
    if (probe.certificates().size() < 2) {
      return;
    }
    ChainChoice choice = new ChainChoice(listener.tree());
    boolean seesTls = ChainEntrance.seesTls(listener.tree());
    Predicate<String> leadsHere =
        name ->
            !seesTls
                || choice
                    .chainFor(name, "tls")
                    .at("transport_socket", "typed_config", "common_tls_context")
                    .equals(way.tls());
    probe.certificates().stream()
        .map(
            leaf ->
                leaf.names().stream()
                    .map(ChainChoice::example)
                    .filter(ChainChoice::isHostName)
                    .filter(leadsHere)
                    .findFirst()
                    .orElse(way.serverName()))
        .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()))
        .forEach(
            (name, holders) -> {
              for (boolean rsaOnly : holders > 1 ? List.of(false, true) : List.of(false)) {
                trials.add(
                    new Trial(
                        new Probe(
                            probe.listener(),
                            probe.address(),
                            probe.port(),
                            name,
                            probe.certificates(),
                            probe.inputs(),
                            rsaOnly),
                        way.tls()));
              }
            });
  }

  private static boolean isAtFault(Scene scene, HeldCertificate held) {
    SecretLoad load = held.secret() == null ? null : SecretLoads.of(scene).get(held.secret());
    return load != null && load.isFault();
  }

  /** A secret that is not loaded is another rule's finding. */
  private static boolean isSure(Scene scene, HeldCertificate held) {
    SecretLoad load = held.secret() == null ? null : SecretLoads.of(scene).get(held.secret());
    return held.lastToExpire().isPresent()
        && (load == null || load.result() == SecretLoad.Result.LOADED);
  }

  /** Which chain read which version of a file cannot be told, so any that is loaded will do. */
  private static Stream<Certificate> versions(Scene scene, HeldCertificate held) {
    return held.configured().path().isEmpty()
        ? held.lastToExpire().stream()
        : TlsInventory.of(scene).loadedAs(held.configured()).stream()
            .flatMap(each -> each.certificates().stream());
  }
}
