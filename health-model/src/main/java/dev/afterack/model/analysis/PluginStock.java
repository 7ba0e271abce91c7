package dev.afterack.model.analysis;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Node;
import dev.afterack.model.inventory.PluginItem;
import dev.afterack.model.inventory.PluginItem.Config;
import dev.afterack.model.inventory.PluginItem.State;
import dev.afterack.model.inventory.PluginItem.VmCount;
import dev.afterack.model.inventory.Users;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives each Wasm plugin a state of its own, where the rules judge the resource that holds it. */
final class PluginStock {
  private record Judged(State state, String reason) {}

  private record Alike(Config config, State state) {}

  private final Stocktaking stock;
  private final Map<FindingCode, Map<ResourceKey, Finding>> findings =
      new EnumMap<>(FindingCode.class);
  private final Scene scene;
  private final WasmLoads loads;
  private final Map<Alike, String> reasons = new LinkedHashMap<>();
  private final Map<Alike, Set<ResourceKey>> owners = new HashMap<>();
  private final Set<ResourceKey> withUnproven = new HashSet<>();
  private final IdentityHashMap<WasmUse, Judged> crashes = new IdentityHashMap<>();

  PluginStock(Stocktaking stock) {
    this.stock = stock;
    this.scene = stock.scene();
    this.loads = WasmLoads.of(scene);
  }

  List<PluginItem> items() {
    stock.findings().stream()
        .filter(
            found ->
                found.code() == FindingCode.WASM_CRASHED
                    || found.code() == FindingCode.WASM_RELOADING)
        .forEach(this::noteCrash);
    for (WasmVm vm : loads.vms()) {
      vm.uses().stream()
          .filter(use -> loads.load(vm, use) != WasmLoad.LOADED)
          .forEach(use -> withUnproven.add(use.owner()));
    }
    for (WasmVm vm : loads.vms()) {
      vm.uses().forEach(use -> add(use.owner(), use.plugin(), judge(vm, use)));
    }
    WasmVms.holders(scene.graph()).forEach(this::addUnbuilt);
    VmCount vms =
        !reasons.isEmpty() && loads.canCount()
            ? new VmCount(scene.counters().value(WasmLoads.COUNT), loads.expected())
            : null;
    return reasons.entrySet().stream()
        .map(
            entry ->
                new PluginItem(
                    entry.getKey().config(),
                    entry.getKey().state(),
                    entry.getValue(),
                    Users.of(owners.getOrDefault(entry.getKey(), Set.of())),
                    vms))
        .toList();
  }

  private void add(ResourceKey owner, WasmPlugin plugin, Judged judged) {
    Alike alike = new Alike(PluginConfigs.of(plugin), judged.state());
    reasons.putIfAbsent(alike, judged.reason());
    owners.computeIfAbsent(alike, key -> new HashSet<>()).add(owner);
  }

  /** A crash without a culprit leaves every plugin of its resources in doubt. */
  private void noteCrash(Finding crash) {
    List<WasmUse> held =
        loads.vms().stream()
            .flatMap(vm -> vm.uses().stream())
            .filter(
                use ->
                    crash.resource().equals(use.owner()) || crash.related().contains(use.owner()))
            .toList();
    boolean certain = !crash.culprits().isEmpty();
    Judged judged = new Judged(certain ? State.CRASHED : State.UNVERIFIED, crash.message());
    held.stream()
        .filter(use -> !certain || crash.culprits().contains(use.plugin().described()))
        .forEach(use -> crashes.merge(use, judged, (a, b) -> a.state() == State.CRASHED ? a : b));
  }

  private Judged judge(WasmVm vm, WasmUse use) {
    if (scene.isStarting()) {
      return new Judged(
          vm.isRemote() ? State.FETCHING : State.UNVERIFIED, "Envoy is still starting.");
    }
    return switch (loads.load(vm, use)) {
      case LOADED -> crashes.getOrDefault(use, unlessDoubted(use));
      case ABSENT, DISPLACED, PARTIAL -> fault(use, State.NOT_LOADED, FindingCode.WASM_NOT_LOADED);
      case OUTDATED -> fault(use, State.OUTDATED, FindingCode.WASM_OUTDATED);
      case SUSPECT ->
          unverified("A Wasm VM is missing, and it may be this one's; Envoy's log would tell.");
      case UNREAD ->
          unverified("Envoy changed during the poll, so the next must show that it is loaded.");
      case UNPROVEN -> crashes.getOrDefault(use, unverified(whyUnproven(vm)));
    };
  }

  /** A full count does not rule out a crash, whose suspicion the rules put on the owner. */
  private Judged unlessDoubted(WasmUse use) {
    ResourceStatus owner = stock.resources().get(use.owner());
    return owner != null
            && owner.state() == ResourceState.UNVERIFIED
            && !withUnproven.contains(use.owner())
        ? unverified(owner.reason())
        : new Judged(State.LOADED, "Loaded, as the VM count shows.");
  }

  private Judged fault(WasmUse use, State state, FindingCode code) {
    return Optional.ofNullable(findings.computeIfAbsent(code, stock::findingsOf).get(use.owner()))
        .map(finding -> new Judged(state, finding.message()))
        .orElseGet(
            () ->
                stock.doubted().contains(use.owner())
                    ? unverified("Its module seems not to run; the next poll must confirm that.")
                    : new Judged(state, "Its module does not run on every worker."));
  }

  private String whyUnproven(WasmVm vm) {
    if (!loads.canCount()) {
      return "Only the stat "
          + WasmLoads.COUNT
          + " can prove it loaded, and this Envoy does not show it.";
    }
    return loads.isContested(vm)
        ? "It may run the module that had its vm_id before; a new vm_id would prove it."
        : "Other VMs, such as draining ones, could make up the count.";
  }

  private static Judged unverified(String reason) {
    return new Judged(State.UNVERIFIED, reason);
  }

  /** The plugins that no VM in use stands for: those that warm, and those that were refused. */
  private void addUnbuilt(Node node) {
    ResourceKey key = node.key();
    Dumped active = node.active();
    List<WasmPlugin> shown = active == null ? List.of() : WasmPlugin.in(active.content());
    if (node.warming() != null) {
      List<Config> running = shown.stream().map(PluginConfigs::of).toList();
      WasmPlugin.in(node.warming().content()).stream()
          .filter(plugin -> !running.contains(PluginConfigs.of(plugin)))
          .forEach(plugin -> add(key, plugin, warming(plugin, key)));
    }
    if (shown.isEmpty() || key.type() != ResourceType.EXTENSION) {
      return;
    }
    ResourceStatus status = stock.resources().get(key);
    if (status != null && ExtensionLoads.of(scene).isUnbuilt(key)) {
      State state = status.state().isFault() ? State.NOT_LOADED : State.UNVERIFIED;
      shown.forEach(plugin -> add(key, plugin, new Judged(state, status.reason())));
    } else if (!scene.graph().isInUse(key)) {
      Deliveries.warmingUsers(scene.graph(), key).stream()
          .findFirst()
          .ifPresent(user -> shown.forEach(plugin -> add(key, plugin, warming(plugin, user))));
    }
  }

  private static Judged warming(WasmPlugin plugin, ResourceKey host) {
    String warms = Sentences.capitalized(host.described()) + " is warming";
    return plugin.isRemote()
        ? new Judged(
            State.FETCHING, warms + " until the module, and all else that it needs, has come.")
        : unverified(warms + ", so no traffic reaches the plugin yet.");
  }
}
