package dev.afterack.model.analysis;

import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which of a proxy's config sources it is cut off from. {@code control_plane.connected_state} is
 * the second choice of evidence: all streams write that one gauge, and it reads 1 while a
 * connection is only being tried.
 */
public final class Outages {
  public static final List<String> STATS = List.of("^control_plane\\.connected_state$");

  private static final String CONNECTED = "control_plane.connected_state";
  private static final String STREAMS = "upstream_rq_active";
  private static final String RECEIVED = "upstream_cx_rx_bytes_total";
  private static final String UNANSWERED_PINGS = "http2.keepalive_timeout";
  private static final String WAS_LISTED = "outage/listed";
  private static final int MAX_WATCHED_CLUSTERS = 8;
  private static final Function<Scene, Outages> ANALYSIS = Outages::new;
  private static final Function<Value, Map<String, String>> WATCHED = Outages::watchedClusters;

  /** A source that is out of reach, and what shows it. */
  public record Outage(XdsSource source, String shownBy, String excerpt) {}

  private final Scene scene;
  private final Map<String, String> statPrefixes;
  private final Set<XdsSource> sources;
  private final List<Outage> outages = new ArrayList<>();
  private final List<XdsSource> unseen = new ArrayList<>();

  public static Outages of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  /** The stats to fetch by name, since no pattern tells a control plane's cluster from others. */
  public static List<String> statsOf(EnvoyProcess process) {
    return watched(process).values().stream()
        .flatMap(prefix -> Stream.of(STREAMS, RECEIVED, UNANSWERED_PINGS).map(prefix::concat))
        .toList();
  }

  private static Map<String, String> watched(EnvoyProcess process) {
    Content bootstrap = process.bootstrap();
    return bootstrap == null ? Map.of() : bootstrap.derived(WATCHED);
  }

  /** A source's cluster is in the bootstrap, though what names it may arrive later. */
  private static Map<String, String> watchedClusters(Value bootstrap) {
    Set<String> named = new HashSet<>();
    XdsSource.find(bootstrap).forEach(source -> named.addAll(source.clusters()));
    Map<String, String> prefixes = new TreeMap<>();
    bootstrap.at("static_resources", "clusters").items().stream()
        .filter(cluster -> bootstrap.has("dynamic_resources") || !named.isEmpty())
        .sorted(Comparator.comparing(cluster -> !named.contains(cluster.get("name").text())))
        .limit(MAX_WATCHED_CLUSTERS)
        .forEach(cluster -> prefixes.put(cluster.get("name").text(), Counters.prefixOf(cluster)));
    return prefixes;
  }

  private Outages(Scene scene) {
    this.scene = scene;
    this.statPrefixes = watched(scene.admin().process());
    this.sources = XdsSource.inUse(scene.graph());
    sources.forEach(this::examine);
  }

  public List<Outage> all() {
    return List.copyOf(outages);
  }

  /** The gRPC sources whose streams no stat shows. */
  public List<XdsSource> unseen() {
    return List.copyOf(unseen);
  }

  private void examine(XdsSource source) {
    boolean isGrpc = source.kind() != XdsSource.Kind.REST;
    boolean streamsShow =
        isGrpc
            && !source.clusters().isEmpty()
            && everyCluster(source, name -> shows(name, STREAMS));
    boolean gaugeShows =
        isGrpc
            && scene.counters().shows(CONNECTED)
            && sources.stream().filter(each -> each.kind() != XdsSource.Kind.REST).count() == 1;
    if (streamsShow
        && everyCluster(source, name -> value(name, STREAMS) == 0)
        && wasTried(source)) {
      addByStat(source, STREAMS);
    } else if (gaugeShows && scene.counters().value(CONNECTED) == 0) {
      outages.add(new Outage(source, "/stats", scene.counters().excerpt(CONNECTED)));
    } else if (streamsShow || gaugeShows) {
      if (source.clusters().stream().filter(this::isFrozen).count() > 0) {
        addByStat(source, UNANSWERED_PINGS);
      }
    } else {
      examineWithoutStats(source);
    }
  }

  private void examineWithoutStats(XdsSource source) {
    if (source.kind() != XdsSource.Kind.REST) {
      unseen.add(source);
    }
    long failing = source.clusters().stream().filter(this::connectsFail).count();
    boolean isAds = source.kind() == XdsSource.Kind.ADS;
    if (isAds && isNoLongerListed(scene, WAS_LISTED)) {
      outages.add(new Outage(source, Claim.CSDS, "The control plane no longer lists this node."));
    } else if (failing > 0
        && failing == source.clusters().size()
        && !(isAds && scene.intent() != null)) {
      outages.add(
          new Outage(source, "/clusters", "cx_connect_fail rises, and no connection succeeds"));
    }
  }

  /** A source other than ADS may have no subscriber yet. */
  private boolean wasTried(XdsSource source) {
    return source.kind() == XdsSource.Kind.ADS
        || scene.counters().isKnownZero(CONNECTED)
        || source.clusters().stream()
            .anyMatch(name -> sum(scene.admin(), name, Host::connections) > 0);
  }

  /** A node that was never listed may be connected to a replica that is not polled. */
  static boolean isNoLongerListed(Scene scene, String note) {
    Intent latest = scene.evidence().csds().latest();
    boolean wasListed = scene.notes().has(note);
    if (wasListed || scene.intent() != null) {
      scene.notes().keep(note, "");
    }
    return wasListed && latest != null && !latest.connected() && scene.isFresh(latest.readAt());
  }

  /** From a keepalive timeout in a poll that received nothing, until something is received. */
  private boolean isFrozen(String cluster) {
    String note = "outage/frozen/" + cluster;
    boolean frozen =
        shows(cluster, RECEIVED)
            && rise(cluster, RECEIVED) == 0
            && (scene.notes().has(note) || rise(cluster, UNANSWERED_PINGS) > 0);
    if (frozen) {
      scene.notes().keep(note, "");
    }
    return frozen;
  }

  /** From a poll in which every new connection failed, until one does not. */
  private boolean connectsFail(String cluster) {
    String note = "outage/connects/" + cluster;
    AdminEvidence earlier = scene.earlier();
    boolean failing = scene.notes().has(note);
    if (earlier != null && earlier.hosts() != null && scene.admin().hosts() != null) {
      ToLongFunction<ToLongFunction<Host>> rise =
          counter -> sum(scene.admin(), cluster, counter) - sum(earlier, cluster, counter);
      long failures = rise.applyAsLong(Host::connectFailures);
      boolean succeeded =
          rise.applyAsLong(Host::connections) > failures || rise.applyAsLong(Host::successes) > 0;
      failing = !succeeded && (failing || failures > 0);
    }
    if (failing) {
      scene.notes().keep(note, "");
    }
    return failing;
  }

  private static long sum(AdminEvidence admin, String cluster, ToLongFunction<Host> counter) {
    Map<String, List<Host>> hosts = admin.hosts();
    return hosts == null
        ? 0
        : hosts.getOrDefault(cluster, List.of()).stream().mapToLong(counter).sum();
  }

  private static boolean everyCluster(XdsSource source, Predicate<String> test) {
    return source.clusters().stream().allMatch(test);
  }

  private void addByStat(XdsSource source, String stat) {
    String excerpt =
        source.clusters().stream()
            .filter(name -> shows(name, stat))
            .map(name -> statPrefixes.get(name) + stat + ": " + value(name, stat))
            .collect(Collectors.joining("\n"));
    outages.add(new Outage(source, "/stats", excerpt));
  }

  /** Saved stats may have been filtered, so there an absent one is not zero. */
  private boolean shows(String cluster, String stat) {
    Stats stats = scene.admin().stats();
    String prefix = statPrefixes.get(cluster);
    return stats != null
        && prefix != null
        && (stats.has(prefix + stat)
            || (!scene.evidence().saved()
                && StatsMatcher.of(scene.admin().process()).admits(prefix + stat)));
  }

  private long value(String cluster, String stat) {
    Stats stats = scene.admin().stats();
    return stats == null ? 0 : stats.value(statPrefixes.get(cluster) + stat);
  }

  private long rise(String cluster, String stat) {
    AdminEvidence earlier = scene.earlier();
    Stats before = earlier == null ? null : earlier.stats();
    return before == null
        ? 0
        : value(cluster, stat) - before.value(statPrefixes.get(cluster) + stat);
  }
}
