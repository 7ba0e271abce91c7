package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.ServiceCluster.Condition;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Trouble;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The services that fail. An extension's own counters say whether calls fail, and the clusters'
 * hosts say whose, where counters are shared. Without such counters the hosts alone decide.
 */
public final class ServiceFaults {
  public static final List<String> STATS =
      Stream.concat(
              Stream.of(ServiceKind.values())
                  .flatMap(kind -> Stream.ofNullable(kind.tally))
                  .map(ServiceKind.Tally::pattern),
              Stream.of("\\." + ServiceCluster.CONNECT_FAILURES + "$"))
          .distinct()
          .toList();

  private static final Function<Scene, ServiceFaults> ANALYSIS = ServiceFaults::new;
  private static final Function<Scene, List<String>> UNDER_ROUTED_CLUSTERS =
      scene ->
          scene.counters().names("cluster.").stream()
              .filter(name -> name.contains(".ratelimit."))
              .toList();

  /**
   * A call that fails.
   *
   * @param cause such as {@code cannot be reached}
   * @param sure false if it is one of several suspects
   * @param alone whether no other service counts in the same stats
   * @param stats the counters that show it, as {@code /stats} lists them
   */
  public record Fault(ServiceCall call, String cause, boolean sure, boolean alone, String stats) {}

  private final Scene scene;
  private final List<ServiceCall> calls;
  private final Map<ResourceKey, ServiceCluster> clusters = new HashMap<>();
  private final List<Fault> faults = new ArrayList<>();
  private final List<ServiceCall> untallied = new ArrayList<>();

  private ServiceFaults(Scene scene) {
    this.scene = scene;
    this.calls = scene.isStarting() ? List.of() : ServiceCall.in(scene);
    calls.stream()
        .filter(call -> call.cluster() != null)
        .collect(Collectors.groupingBy(ServiceCall::cluster))
        .forEach(
            (cluster, callers) ->
                clusters.put(cluster, ServiceCluster.of(scene, cluster, callers)));
    Map<String, List<ServiceCall>> byScope = new TreeMap<>();
    List<ServiceCall> byHostsAlone = new ArrayList<>();
    for (ServiceCall call : calls) {
      if (isTallied(call)) {
        call.scopes()
            .forEach(
                scope -> byScope.computeIfAbsent(scope, unused -> new ArrayList<>()).add(call));
        addIfCertain(call);
      } else {
        byHostsAlone.add(call);
      }
    }
    byScope.forEach(this::judgeScope);
    judgeByHosts(byHostsAlone);
  }

  public static ServiceFaults of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  public List<ServiceCall> calls() {
    return calls;
  }

  public List<Fault> faults() {
    return faults;
  }

  /** The calls whose own counters are hidden. */
  public List<ServiceCall> untallied() {
    return untallied;
  }

  private boolean isTallied(ServiceCall call) {
    ServiceKind.Tally tally = call.kind().tally;
    if (tally == null || call.scopes().isEmpty()) {
      return false;
    }
    String under = tally.home() == ServiceKind.Home.ROUTED_CLUSTER ? "cluster.any" : "";
    boolean shown =
        call.scopes().stream()
            .allMatch(scope -> scene.counters().shows(under + scope + tally.failures().get(0)));
    if (!shown) {
      untallied.add(call);
    }
    return shown;
  }

  private ServiceCluster clusterOf(ServiceCall call) {
    return clusters.getOrDefault(call.cluster(), ServiceCluster.UNSEEN);
  }

  /** Adds what needs no failure to be counted. A JWKS source is called rarely, if ever. */
  private void addIfCertain(ServiceCall call) {
    Condition condition = clusterOf(call).condition();
    boolean isCalled = call.kind() != ServiceKind.JWKS && !call.mayBeOff();
    if (condition == Condition.HANGS || (condition == Condition.NO_HOST && isCalled)) {
      faults.add(new Fault(call, condition.phrase, true, true, ""));
    }
  }

  private void judgeByHosts(List<ServiceCall> unjudged) {
    Set<String> accountedFor =
        faults.stream().map(fault -> fault.call.callee()).collect(Collectors.toSet());
    for (ServiceCall call : unjudged) {
      Condition condition = clusterOf(call).condition();
      // One collector may refuse logs and accept spans.
      if (condition == Condition.UNREACHABLE
          || (condition == Condition.REFUSES && !accountedFor.contains(call.callee()))) {
        faults.add(new Fault(call, condition.phrase, true, true, ""));
      } else {
        addIfCertain(call);
      }
    }
  }

  private void judgeScope(String scope, List<ServiceCall> sharing) {
    ServiceKind kind = sharing.get(0).kind();
    ServiceKind.Tally tally = Objects.requireNonNull(kind.tally);
    Map<String, ServiceCluster> callees = new TreeMap<>();
    sharing.forEach(call -> callees.put(call.callee(), clusterOf(call)));
    String[] failureStats = names(scope, tally.failures());
    long failures = wasJustMended(scope, callees) ? 0 : rise(failureStats);
    long successes = rise(names(scope, tally.successes()));
    boolean alone = callees.size() == 1;
    Set<String> culprits = alone ? callees.keySet() : culprits(callees, successes);

    Set<String> failing = new HashSet<>();
    callees.forEach(
        (callee, cluster) -> {
          long own = (alone || cluster.answered()) ? successes : 0;
          long blamed = culprits.contains(callee) ? failures : 0;
          if (cluster.condition() == Condition.ABSENT) {
            scene.notes().pass("service/absent/" + scope, callee);
          } else if (lasts(kind, scope + "/" + callee, blamed, own)) {
            failing.add(callee);
            scene.notes().pass("service/failing/" + scope, callee);
          }
        });
    boolean unexplained =
        !alone
            && failing.isEmpty()
            && Trouble.lasts(
                scene, "service/" + scope, culprits.isEmpty() ? failures : 0, successes);
    for (ServiceCall call : sharing) {
      Condition condition = clusterOf(call).condition();
      if (failing.contains(call.callee()) || (unexplained && condition != Condition.ABSENT)) {
        faults.add(
            new Fault(
                call,
                condition.phrase,
                !unexplained,
                alone,
                scene.counters().excerpt(failureStats)));
      }
    }
  }

  /** Keys are cached, so the one fetch that succeeds ends the trouble: no other will follow. */
  private boolean lasts(ServiceKind kind, String name, long failures, long successes) {
    return !(kind == ServiceKind.JWKS && successes > 0)
        && Trouble.lasts(scene, "service/" + name, failures, successes);
  }

  /**
   * Of services that share counters, those whose hosts show trouble, or else the only one called.
   */
  private static Set<String> culprits(Map<String, ServiceCluster> callees, long successes) {
    Set<String> troubled = where(callees, cluster -> cluster.condition() != Condition.FINE);
    Set<String> called = where(callees, ServiceCluster::wasCalled);
    return troubled.isEmpty() && called.size() == 1 && successes == 0 ? called : troubled;
  }

  private static Set<String> where(
      Map<String, ServiceCluster> callees, Predicate<ServiceCluster> test) {
    return callees.entrySet().stream()
        .filter(each -> test.test(each.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** The poll that sees a service arrive or be replaced still counts the failures from before. */
  private boolean wasJustMended(String scope, Map<String, ServiceCluster> callees) {
    String wasAbsent = scene.notes().get("service/absent/" + scope);
    String wasFailing = scene.notes().get("service/failing/" + scope);
    return (wasAbsent != null
            && callees.getOrDefault(wasAbsent, ServiceCluster.UNSEEN).condition()
                != Condition.ABSENT)
        || (wasFailing != null && !callees.containsKey(wasFailing));
  }

  /** A scope that begins with a dot lies under any cluster. */
  private String[] names(String scope, List<String> leaves) {
    return leaves.stream()
        .map(leaf -> scope + leaf)
        .flatMap(
            name ->
                scope.startsWith(".")
                    ? scene.shared(UNDER_ROUTED_CLUSTERS).stream()
                        .filter(stat -> stat.endsWith(name))
                    : Stream.of(name))
        .toArray(String[]::new);
  }

  private long rise(String[] stats) {
    return Stream.of(stats).mapToLong(scene.counters()::rise).sum();
  }
}
