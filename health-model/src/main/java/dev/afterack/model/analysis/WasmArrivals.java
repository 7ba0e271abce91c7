package dev.afterack.model.analysis;

import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the stats' movement says about the VMs that Envoy set out to load since the last poll. */
final class WasmArrivals {
  private final Scene scene;
  private final WasmLedger ledger;
  private final WasmReading reading;
  private final Set<String> arrived = new HashSet<>();

  /** The most instances that all changes since the last poll can have added. */
  private long possible;

  private long fetchingVms;
  private long fetchingUses;

  WasmArrivals(Scene scene, WasmLedger ledger, WasmReading reading) {
    this.scene = scene;
    this.ledger = ledger;
    this.reading = reading;
    WasmVms vms = WasmVms.of(scene);
    possible = (long) vms.idle().size() * vms.whole();
    for (WasmVm vm : vms.inUse()) {
      WasmLedger.Entry entry = ledger.entry(vm);
      if (entry == null
          || (entry.load() != WasmLoad.LOADED && !entry.attempt().equals(vm.attempt()))) {
        arrived.add(vm.id());
        possible += vm.mostInstances();
        fetchingVms += vm.isRemote() ? 1 : 0;
        fetchingUses += vm.isRemote() ? vm.uses().size() : 0;
      } else if (ledger.mayGetTwin(vm)) {
        possible += vm.instances();
      }
    }
  }

  boolean includes(WasmVm vm) {
    return arrived.contains(vm.id());
  }

  /** Whether the count rose by more than the other changes can explain, whatever else drains. */
  boolean raisedCount(WasmVm vm) {
    WasmReading baseline = ledger.baseline();
    return includes(vm) && baseline != null && isOwn(reading.since(baseline).count(), vm);
  }

  /** Whether Envoy started a VM for it or took it from the cache, so that it runs no other's. */
  boolean gotOwnVm(WasmVm vm) {
    WasmReading moved = movement(vm);
    // Each VM is started once more than it has instances, as a trial.
    return moved != null
        && ((moved.cacheHits() > 0 && moved.fetches() == 0)
            || isOwn(moved.created() * vm.instances() / (vm.instances() + 1), vm));
  }

  /** Whether a module was fetched, and no VM was started for it. */
  boolean gotNoVm(WasmVm vm) {
    WasmReading moved = movement(vm);
    return moved != null
        && moved.fetches() > 0
        && reading.created() > 0
        && moved.created() <= vm.instances();
  }

  boolean fetchFailed(WasmVm vm) {
    WasmReading moved = movement(vm);
    return vm.isRemote()
        && moved != null
        && moved.fetches() == 0
        && moved.failedFetches() >= (fetchingVms == 1 ? 1 : fetchingUses);
  }

  /** Whether its fetch cluster is absent, or was tried and has never answered 200. */
  boolean wasNeverFetched(WasmVm vm) {
    return vm.uses().stream().map(WasmUse::plugin).allMatch(this::wasNeverFetched);
  }

  private boolean wasNeverFetched(WasmPlugin plugin) {
    if (!plugin.isRemote()) {
      return false;
    }
    Content cluster = scene.graph().content(plugin.fetchCluster());
    if (cluster == null) {
      return scene.graph().knows(ResourceType.CLUSTER);
    }
    Counters counters = scene.counters();
    String prefix = Counters.prefixOf(cluster);
    return counters.isKnownZero(prefix + "upstream_rq_200")
        && List.of("upstream_cx_total", "upstream_cx_none_healthy").stream()
            .anyMatch(stat -> counters.value(prefix + stat) > 0);
  }

  private boolean isOwn(long added, WasmVm vm) {
    return added - (possible - vm.mostInstances()) >= vm.instances();
  }

  private @Nullable WasmReading movement(WasmVm vm) {
    WasmReading baseline = ledger.baseline(vm.id());
    return includes(vm) && baseline != null ? reading.since(baseline) : null;
  }
}
