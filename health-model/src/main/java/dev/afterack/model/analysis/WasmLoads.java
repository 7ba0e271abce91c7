package dev.afterack.model.analysis;

import static dev.afterack.model.analysis.WasmLoad.ABSENT;
import static dev.afterack.model.analysis.WasmLoad.DISPLACED;
import static dev.afterack.model.analysis.WasmLoad.LOADED;
import static dev.afterack.model.analysis.WasmLoad.OUTDATED;
import static dev.afterack.model.analysis.WasmLoad.PARTIAL;
import static dev.afterack.model.analysis.WasmLoad.SUSPECT;
import static dev.afterack.model.analysis.WasmLoad.UNPROVEN;
import static dev.afterack.model.analysis.WasmLoad.UNREAD;

import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.EnvoyProcess;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Proves Wasm loaded by counting VMs, since no admin page lists plugins. A VM is proven when the
 * count is too high to be reached without it, and blamed when the count is too low to hold it.
 *
 * <p>Envoy picks the VM of a module before it has fetched it, so all fetched modules of one slot
 * get the same VM. While that may have happened, a VM is <em>contested</em>, and a full count
 * proves nothing.
 */
public final class WasmLoads {
  public static final String COUNT = "wasm.wasm_vm_count";
  public static final List<String> STATS =
      List.of("^wasm\\.", "\\.upstream_(rq_200|cx_total|cx_none_healthy)$");

  private static final Function<Scene, WasmLoads> ANALYSIS = WasmLoads::new;
  private static final String LAST_READ = "wasm-read";

  private final Scene scene;
  private final List<WasmVm> vms;
  private final int whole;
  private final long expected;
  private final WasmReading reading;
  private final WasmLedger ledger;
  private final WasmArrivals arrivals;
  private final Map<String, List<WasmVm>> fetchedBySlot;
  private final Map<String, WasmLoad> loads = new HashMap<>();
  private final Set<String> contested = new HashSet<>();

  public static WasmLoads of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private WasmLoads(Scene scene) {
    this.scene = scene;
    this.vms = WasmVms.of(scene).inUse();
    this.whole = WasmVms.of(scene).whole();
    this.reading = WasmReading.of(scene.counters());
    this.ledger = new WasmLedger(scene, vms);
    this.arrivals = new WasmArrivals(scene, ledger, reading);
    this.fetchedBySlot =
        vms.stream().filter(WasmVm::isRemote).collect(Collectors.groupingBy(WasmVm::slot));
    if (isOnePicture()) {
      judge();
    } else {
      vms.forEach(vm -> loads.put(vm.id(), arrivals.includes(vm) ? UNREAD : lastLoad(vm)));
      ledger.carry();
    }
    this.expected = fewest(vm -> true);
  }

  /** An Envoy without the gauge would look like one without VMs. */
  public boolean canCount() {
    Counters counters = scene.counters();
    EnvoyProcess process = scene.admin().process();
    return process.concurrency() > 0
        && scene.graph().knows(ResourceType.LISTENER)
        && (counters.has(COUNT) || (counters.shows(COUNT) && process.isAtLeast(1, 39)));
  }

  public List<WasmVm> vms() {
    return vms;
  }

  public WasmLoad load(WasmVm vm) {
    return loads.getOrDefault(vm.id(), UNPROVEN);
  }

  /** A copy that failed stays failed when another copy has since loaded the same module. */
  public WasmLoad load(WasmVm vm, WasmUse use) {
    WasmLoad failure = ledger.failure(use);
    return failure != null && latched(vm) == null ? failure : load(vm);
  }

  public boolean isContested(WasmVm vm) {
    return contested.contains(vm.id());
  }

  public boolean wasNeverFetched(WasmVm vm) {
    return arrivals.wasNeverFetched(vm);
  }

  /** The other fetched modules in use that could share this one's VM. */
  public List<WasmVm> rivals(WasmVm vm) {
    return fetchedBySlot.getOrDefault(vm.slot(), List.of()).stream()
        .filter(other -> vm.isRemote() && !other.id().equals(vm.id()) && latched(other) == null)
        .toList();
  }

  /** The fewest instances that there would be if all had loaded. */
  public long expected() {
    return expected;
  }

  /**
   * Whether dumps and stats agree in time: the poll was settled, or the one before saw the same.
   */
  private boolean isOnePicture() {
    String read =
        Content.digestOf(
            reading.note()
                + vms.stream().map(vm -> vm.id() + vm.attempt()).collect(Collectors.joining()));
    scene.notes().pass(LAST_READ, read);
    return scene.evidence().saved()
        || read.equals(scene.notes().get(LAST_READ))
        || scene.admin().unsettled().stream().noneMatch(WasmVms.HOLDERS::contains);
  }

  private void judge() {
    vms.stream().filter(this::mayRunAnothers).forEach(vm -> contested.add(vm.id()));
    long most = most(vm -> true);
    vms.forEach(vm -> loads.put(vm.id(), byOwnEvidence(vm, most)));
    vms.stream().filter(vm -> load(vm) == OUTDATED).forEach(ledger::inherit);

    long mostOfRest = most(vm -> !load(vm).lacksVm());
    long missing = canCount() ? fewest(vm -> !load(vm).lacksVm()) - reading.count() : 0;
    for (WasmVm vm : vms) {
      // Envoy refuses local code that starts nowhere, and some workers would leave a remainder.
      boolean local = !vm.isRemote() && canCount() && missing % whole == 0;
      if (load(vm) == UNPROVEN && (local || isProven(vm, mostOfRest))) {
        loads.put(vm.id(), LOADED);
      }
    }
    if (missing > 0) {
      blame(missing);
    }
    vms.forEach(this::note);
    ledger.close(reading, WasmVms.of(scene).idle());
  }

  private boolean mayRunAnothers(WasmVm vm) {
    WasmLedger.Entry entry = ledger.entry(vm);
    if (!arrivals.includes(vm)) {
      return entry != null && entry.contested();
    }
    return vm.isRemote()
        && (ledger.hadPredecessor(vm) || !rivals(vm).isEmpty())
        && !arrivals.gotOwnVm(vm);
  }

  private WasmLoad byOwnEvidence(WasmVm vm, long most) {
    WasmLoad latched = latched(vm);
    if (latched == OUTDATED || (latched == DISPLACED && rivals(vm).isEmpty())) {
      return OUTDATED;
    }
    if (isProven(vm, most) || (latched == null && canCount() && lastLoad(vm) == LOADED)) {
      return LOADED;
    }
    if (arrivals.fetchFailed(vm) || arrivals.wasNeverFetched(vm)) {
      contested.remove(vm.id());
      return ABSENT;
    }
    if (latched != null) {
      return isContested(vm) && isCounted(vm, most) ? OUTDATED : latched;
    }
    if (isContested(vm) && arrivals.gotNoVm(vm) && rivals(vm).isEmpty()) {
      return OUTDATED;
    }
    return UNPROVEN;
  }

  private boolean isProven(WasmVm vm, long most) {
    boolean rivalCounts = ledger.countsPredecessor(vm) || !rivals(vm).isEmpty();
    return (canCount() && !mayHaveParent() && arrivals.raisedCount(vm))
        || (isCounted(vm, most) && (!isContested(vm) || rivalCounts));
  }

  /** A surplus of a whole VM is one that we know nothing of, and could stand in for any. */
  private boolean isCounted(WasmVm vm, long most) {
    long gap = most - reading.count();
    return canCount()
        && ledger.isWatched()
        && WasmVms.of(scene).areAllKnown()
        && (gap <= 0 ? gap > -whole : gap % whole == 0 && gap < vm.mostInstances());
  }

  private long most(Predicate<WasmVm> counted) {
    long own =
        vms.stream().filter(counted).mapToLong(WasmVm::mostInstances).sum()
            + (long) WasmVms.of(scene).idle().size() * whole
            + ledger.perhapsDraining();
    return mayHaveParent() ? 2 * own : own;
  }

  /** After a hot restart the gauge holds the old process's VMs too, until that has drained. */
  private boolean mayHaveParent() {
    EnvoyProcess process = scene.admin().process();
    return process.restartEpoch() > 0
        && scene
            .admin()
            .readAt()
            .isBefore(
                scene.admin().processStart().plus(Deliveries.drainTime(scene).multipliedBy(2)));
  }

  /** A file may hold the same bytes as another module of its slot, or as a replaced one. */
  private long fewest(Predicate<WasmVm> counted) {
    long instances = 0;
    for (List<WasmVm> sharing :
        vms.stream().filter(counted).collect(Collectors.groupingBy(WasmVm::slot)).values()) {
      long known =
          sharing.stream().filter(vm -> !vm.isFromFile()).mapToLong(WasmVm::instances).sum();
      instances += Math.max(known, sharing.get(0).instances());
    }
    return instances + ledger.surelyDraining(vms);
  }

  private void blame(long missing) {
    List<WasmVm> suspects = vms.stream().filter(vm -> !load(vm).lacksVm()).toList();
    boolean entirely =
        missing % whole == 0
            || suspects.stream().anyMatch(vm -> vm.isRemote() && vm.instances() == missing);
    suspects = narrowed(suspects, vm -> lastLoad(vm) != LOADED || ledger.mayGetTwin(vm));
    suspects = narrowed(suspects, vm -> lastLoad(vm) != LOADED && !arrivals.raisedCount(vm));
    suspects = narrowed(suspects, vm -> !entirely || vm.isRemote());
    suspects = narrowed(suspects, vm -> load(vm) != OUTDATED);
    long culprits = (missing + whole - 1) / whole;
    List<WasmVm> refusing =
        entirely ? LocalErrors.of(scene).soleRefusers(suspects) : List.<WasmVm>of();
    for (WasmVm vm : suspects) {
      if (suspects.size() <= culprits || refusing.contains(vm)) {
        boolean displaced =
            isContested(vm)
                && !refusing.contains(vm)
                && rivals(vm).stream().anyMatch(rival -> load(rival) == LOADED);
        loads.put(vm.id(), !entirely ? PARTIAL : displaced ? DISPLACED : ABSENT);
      } else {
        loads.put(vm.id(), refusing.size() < culprits ? SUSPECT : UNPROVEN);
      }
    }
  }

  private static List<WasmVm> narrowed(List<WasmVm> suspects, Predicate<WasmVm> test) {
    List<WasmVm> fewer = suspects.stream().filter(test).toList();
    return fewer.isEmpty() ? suspects : fewer;
  }

  private void note(WasmVm vm) {
    ledger.keep(vm, load(vm), isContested(vm) && load(vm) != LOADED);
    for (WasmUse use : vm.uses()) {
      if (load(vm, use).latches()) {
        ledger.keepFailure(use, load(vm, use));
      }
    }
  }

  private WasmLoad lastLoad(WasmVm vm) {
    WasmLedger.Entry entry = ledger.entry(vm);
    return entry == null ? UNPROVEN : entry.load();
  }

  /** The failure from the last poll, if no copy of the plugin has been built since. */
  private @Nullable WasmLoad latched(WasmVm vm) {
    return vm.uses().stream().allMatch(use -> ledger.failure(use) != null)
        ? ledger.failure(vm.uses().get(0))
        : null;
  }
}
