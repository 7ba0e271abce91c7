package dev.afterack.model.analysis;

import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Proves Wasm loaded by counting VMs, since no admin page lists plugins. The count needs no history
 * while nothing warms or drains. Replaced VMs hide a shortfall until they have drained, so what was
 * proven, what failed and what was replaced are noted.
 */
public final class WasmLoads {
  public static final String COUNT = "wasm.wasm_vm_count";
  public static final List<String> STATS = List.of("^wasm\\.", "\\.upstream_(rq_200|cx_total)$");

  private static final Function<Scene, WasmLoads> ANALYSIS = WasmLoads::new;
  private static final String PROVEN = "wasm/proven/";
  private static final String FAILED = "wasm/failed/";
  private static final String REPLACED = "wasm/replaced/";

  /** Present once every VM that may still be draining is among the noted ones. */
  private static final String WATCHED = "wasm/watched";

  /** What is known of one VM. */
  public enum Load {
    LOADED,
    ABSENT,
    /** It started on some workers only. */
    PARTIAL,
    /** There is a shortfall, and it is one of several that could be it. */
    SUSPECT,
    UNPROVEN
  }

  private final Scene scene;
  private final Notes notes;
  private final int workers;
  private final long count;
  private final List<WasmVm> vms;
  private final Map<String, Load> loads = new HashMap<>();
  private long expected;

  public static WasmLoads of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private WasmLoads(Scene scene) {
    this.scene = scene;
    this.notes = scene.notes();
    this.workers = scene.admin().process().concurrency();
    this.count = scene.counters().value(COUNT);
    this.vms = vmsInUse(scene);
    if (canCount()) {
      judge();
    }
  }

  private static List<WasmVm> vmsInUse(Scene scene) {
    Map<String, List<WasmVm.Use>> uses = new LinkedHashMap<>();
    scene
        .graph()
        .forEachInUse(
            (owner, content) -> {
              for (WasmPlugin plugin : WasmPlugin.in(content)) {
                uses.computeIfAbsent(plugin.vm(), id -> new ArrayList<>())
                    .add(new WasmVm.Use(owner, content, plugin));
              }
            });
    return uses.entrySet().stream()
        .map(each -> new WasmVm(each.getKey(), each.getValue()))
        .toList();
  }

  /** An Envoy without the gauge would look like one without VMs. */
  public boolean canCount() {
    Counters counters = scene.counters();
    return workers > 0
        && scene.graph().knows(ResourceType.LISTENER)
        && (counters.has(COUNT)
            || (counters.shows(COUNT) && scene.admin().process().isAtLeast(1, 39)));
  }

  public List<WasmVm> vms() {
    return vms;
  }

  public Load load(WasmVm vm) {
    return loads.getOrDefault(vm.id(), Load.UNPROVEN);
  }

  /** The fewest VM instances that there would be if all had loaded. */
  public long expected() {
    return expected;
  }

  private void judge() {
    boolean draining = Deliveries.mayBeDraining(scene);
    Replaced replaced = draining ? followReplaced() : new Replaced(0, 0);
    boolean watched = isWatched(draining);
    expected = fewestInstances() + replaced.surely;
    boolean whole =
        vms.stream().anyMatch(vm -> vm.plugin().isSingleton()) || count % (workers + 2) == 0;
    if (count < expected || !whole) {
      blame(whole);
    } else {
      long others = replaced.perhaps + warmingInstances();
      long most = vms.stream().mapToLong(vm -> vm.mostInstances(workers)).sum() + others;
      for (WasmVm vm : vms) {
        // Proven if the count is too high to be reached without this VM.
        boolean counted = watched && count > most - vm.mostInstances(workers);
        boolean failedBefore = vm.attempt().equals(notes.get(FAILED + vm.id()));
        if (counted || !vm.isRemote() || notes.has(PROVEN + vm.id())) {
          loads.put(vm.id(), Load.LOADED);
        } else if (failedBefore || wasNeverFetched(vm)) {
          loads.put(vm.id(), Load.ABSENT);
        }
      }
    }
    vms.forEach(this::note);
  }

  private void note(WasmVm vm) {
    Load load = load(vm);
    boolean settled = scene.admin().unsettled().isEmpty();
    if (load == Load.LOADED && (settled || notes.has(PROVEN + vm.id()))) {
      boolean drains =
          vm.owners().stream().anyMatch(owner -> owner.type() == ResourceType.LISTENER);
      notes.keep(PROVEN + vm.id(), drains ? "drains" : "");
    } else if (load == Load.ABSENT) {
      notes.keep(FAILED + vm.id(), vm.attempt());
    }
  }

  private long fewestInstances() {
    Map<String, List<WasmVm>> bySlot =
        vms.stream().collect(Collectors.groupingBy(vm -> vm.plugin().slot()));
    long instances = 0;
    for (List<WasmVm> sharing : bySlot.values()) {
      List<WasmVm> known = sharing.stream().filter(vm -> !vm.plugin().isFromFile()).toList();
      instances +=
          (known.isEmpty() ? sharing.subList(0, 1) : known)
              .stream().mapToLong(vm -> vm.instances(workers)).sum();
    }
    return instances;
  }

  private long warmingInstances() {
    Set<String> ids = new HashSet<>();
    for (ResourceType type : ResourceType.values()) {
      for (Node node : scene.graph().nodes(type)) {
        for (Dumped entry : node.entries()) {
          boolean idle =
              entry.phase() == Dumped.Phase.WARMING
                  || (entry.phase().serves() && !scene.graph().isInUse(node.key()));
          if (idle) {
            WasmPlugin.in(entry.content()).forEach(plugin -> ids.add(plugin.vm()));
          }
        }
      }
    }
    vms.forEach(vm -> ids.remove(vm.id()));
    return ids.size() * (workers + 2L);
  }

  /** Instances of VMs that left the config: those that must still exist, and those that may. */
  private record Replaced(long surely, long perhaps) {}

  /** A chain drains for the whole drain time, which began between the two polls around its end. */
  private Replaced followReplaced() {
    Duration drainTime =
        Objects.requireNonNullElse(scene.admin().process().drainTime(), Duration.ofMinutes(10));
    AdminEvidence earlier = scene.earlier();
    Instant readAt = scene.admin().readAt();
    Map<String, String> replaced = new TreeMap<>(notes.under(REPLACED));
    notes
        .under(PROVEN)
        .forEach(
            (id, drains) -> {
              Instant surelyUntil =
                  earlier == null || drains.isEmpty() ? readAt : earlier.readAt().plus(drainTime);
              replaced.putIfAbsent(
                  id,
                  surelyUntil + " " + scene.now().plus(drainTime).plus(scene.policy().freshness()));
            });
    vms.forEach(vm -> replaced.remove(vm.id()));
    long surely = 0;
    long perhaps = 0;
    for (Map.Entry<String, String> each : replaced.entrySet()) {
      String[] until = each.getValue().split(" ", -1);
      if (readAt.isBefore(Instant.parse(until[1]))) {
        notes.keep(REPLACED + each.getKey(), each.getValue());
        perhaps += workers + 2;
        surely +=
            scene.now().isBefore(Instant.parse(until[0])) && sharesNoSlotWithFile()
                ? workers + 2
                : 0;
      }
    }
    return new Replaced(surely, perhaps);
  }

  /** A replaced VM lives on under a new name if a file in use holds the same bytes. */
  private boolean sharesNoSlotWithFile() {
    return vms.stream().noneMatch(vm -> vm.plugin().isFromFile() && !notes.has(PROVEN + vm.id()));
  }

  /** Whether nothing drains that was replaced before we looked. */
  private boolean isWatched(boolean draining) {
    Duration drainTime = scene.admin().process().drainTime();
    String since = notes.get(WATCHED);
    Instant watchedFrom =
        !draining ? Instant.EPOCH : since == null ? scene.admin().readAt() : Instant.parse(since);
    notes.keep(WATCHED, watchedFrom.toString());
    return !draining
        || (drainTime != null && scene.admin().readAt().isAfter(watchedFrom.plus(drainTime)));
  }

  private void blame(boolean whole) {
    List<WasmVm> suspects = narrowed(vms, vm -> !notes.has(PROVEN + vm.id()));
    if (whole) {
      suspects = narrowed(suspects, WasmVm::isRemote);
    }
    vms.forEach(vm -> loads.put(vm.id(), Load.LOADED));
    long missing = Math.max(1, (expected - count + workers + 1) / (workers + 2));
    List<WasmVm> known =
        suspects.stream()
            .filter(vm -> wasNeverFetched(vm) || vm.attempt().equals(notes.get(FAILED + vm.id())))
            .toList();
    boolean allGuilty = suspects.size() <= missing;
    for (WasmVm vm : suspects) {
      if (allGuilty || (whole && known.contains(vm))) {
        loads.put(vm.id(), whole ? Load.ABSENT : Load.PARTIAL);
      } else if (!whole || known.size() < missing) {
        loads.put(vm.id(), Load.SUSPECT);
      }
    }
  }

  private static List<WasmVm> narrowed(List<WasmVm> suspects, Predicate<WasmVm> test) {
    List<WasmVm> fewer = suspects.stream().filter(test).toList();
    return fewer.isEmpty() ? suspects : fewer;
  }

  /** Whether its fetch cluster is absent, or was tried and has never answered 200. */
  public boolean wasNeverFetched(WasmVm vm) {
    if (!vm.uses().stream().allMatch(use -> use.plugin().isRemote())) {
      return false;
    }
    return vm.uses().stream()
        .allMatch(
            use -> {
              Content cluster = scene.graph().content(use.plugin().fetchCluster());
              if (cluster == null) {
                return scene.graph().knows(ResourceType.CLUSTER);
              }
              String prefix = Counters.prefixOf(cluster);
              return scene.counters().isKnownZero(prefix + "upstream_rq_200")
                  && scene.counters().value(prefix + "upstream_cx_total") > 0;
            });
  }
}
