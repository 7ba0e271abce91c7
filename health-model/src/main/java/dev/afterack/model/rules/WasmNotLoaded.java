package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.ExtensionCounts;
import dev.afterack.model.analysis.WasmLoad;
import dev.afterack.model.analysis.WasmLoads;
import dev.afterack.model.analysis.WasmPlugin;
import dev.afterack.model.analysis.WasmUse;
import dev.afterack.model.analysis.WasmVm;
import dev.afterack.model.analysis.WasmVms;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Dumped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A Wasm plugin that Envoy accepted is not running on every worker. */
final class WasmNotLoaded implements Rule {
  private static final String FIX =
      "Check the module's URL, sha256 and start-up in Envoy's log. Envoy does not try again by itself, so then change the resource, for instance to a vm_id of its own.";

  /** Unless it is {@code certain}, the plugin is one of several that the sentence suspects. */
  private record Fault(WasmUse use, String sentence, boolean certain) {}

  @Override
  public FindingCode code() {
    return FindingCode.WASM_NOT_LOADED;
  }

  @Override
  public List<String> stats() {
    return WasmLoads.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    WasmStandIns.check(scene, report);
    WasmLoads loads = WasmLoads.of(scene);
    Map<ResourceKey, List<Fault>> faults = new TreeMap<>();
    List<WasmUse> suspects = new ArrayList<>();
    for (WasmVm vm : loads.vms()) {
      for (WasmUse use : vm.uses()) {
        switch (loads.load(vm, use)) {
          case LOADED ->
              report.prove(
                  use.owner(),
                  "Active, with its Wasm loaded on every worker, as the VM count shows.");
          case ABSENT, DISPLACED, PARTIAL ->
              faults
                  .computeIfAbsent(use.owner(), key -> new ArrayList<>())
                  .add(new Fault(use, fault(scene, vm, use), true));
          case SUSPECT -> suspects.add(use);
          case UNPROVEN -> unproven(loads, vm, use, report);
          case UNREAD ->
              report.await(
                  use.owner(),
                  "Envoy changed during the poll, so the next must show that its Wasm is loaded.");
          case OUTDATED -> {}
        }
      }
    }
    List<ResourceKey> owners = suspects.stream().map(WasmUse::owner).distinct().toList();
    if (owners.size() == 1) {
      faults
          .computeIfAbsent(owners.get(0), key -> new ArrayList<>())
          .add(new Fault(suspects.get(0), oneOf(scene, suspects), false));
    } else if (!owners.isEmpty()) {
      Claim claim = claim(scene, ResourceKey.PROXY, oneOf(scene, suspects)).related(owners);
      String reason = "A Wasm VM is missing, and it may be this one's; Envoy's log would tell.";
      owners.forEach(owner -> claim.mark(owner, ResourceState.UNVERIFIED, reason));
      report.raise(claim);
    }
    faults.forEach((owner, found) -> report.raise(claim(scene, owner, found)));
  }

  private Claim claim(Scene scene, ResourceKey owner, List<Fault> faults) {
    String message =
        faults.stream().map(Fault::sentence).distinct().limit(3).collect(Collectors.joining("; "));
    Claim claim = claim(scene, owner, message);
    faults.stream()
        .filter(Fault::certain)
        .forEach(fault -> claim.culprit(fault.use().plugin().described()));
    return claim
        .state(ResourceState.FAILED)
        .related(
            faults.stream()
                .map(fault -> fault.use().plugin())
                .filter(WasmPlugin::isRemote)
                .map(WasmPlugin::fetchCluster)
                .toList());
  }

  private Claim claim(Scene scene, ResourceKey subject, String fault) {
    WasmLoads loads = WasmLoads.of(scene);
    String evidence =
        loads.canCount()
            ? "%s\nexpected: %d (%d for each VM, with %s)"
                .formatted(
                    scene.counters().excerpt(WasmLoads.COUNT),
                    loads.expected(),
                    WasmVms.of(scene).whole(),
                    Sentences.count(scene.admin().process().concurrency(), "worker"))
            : scene.counters().excerpt("wasm.remote_load_fetch_failures");
    return new Claim(code(), subject, fault + ".").excerpt("/stats", evidence).fix(FIX);
  }

  private static String fault(Scene scene, WasmVm vm, WasmUse use) {
    WasmLoads loads = WasmLoads.of(scene);
    WasmLoad load = loads.load(vm, use);
    if (load == WasmLoad.PARTIAL) {
      return use.described() + " did not start on every worker, so the others skip it";
    }
    if (load == WasmLoad.DISPLACED) {
      return use.described()
          + " never loaded because another fetched module has the same vm_id, so traffic gets that module instead";
    }
    if (cameAsUpdate(scene, use)) {
      return use.described()
          + " never loaded because Envoy fetches no module for an ECDS update, so "
          + (use.plugin().isHttpFilter() ? "requests" : "connections")
          + " skip the filter"
          + (use.plugin().failsOpen() ? "" : " though it is fail-closed");
    }
    String cause =
        loads.wasNeverFetched(vm)
            ? " because its module could not be fetched through "
                + use.plugin().fetchCluster().described()
            : "";
    return use.described() + " never loaded" + cause + ", so " + traffic(scene, use);
  }

  /** A fetch is started only by a listener or cluster that warms. */
  private static boolean cameAsUpdate(Scene scene, WasmUse use) {
    Dumped config = scene.graph().active(use.owner());
    Dumped host = scene.graph().active(use.host());
    return use.owner().type() == ResourceType.EXTENSION
        && use.plugin().isRemote()
        && config != null
        && host != null
        && config.updatedAt() != null
        && host.updatedAt() != null
        && config.updatedAt().isAfter(host.updatedAt())
        && ExtensionCounts.wasUpdated(scene, use.owner());
  }

  private static String oneOf(Scene scene, List<WasmUse> suspects) {
    boolean shareVmId =
        WasmLoads.of(scene).vms().stream()
            .anyMatch(
                vm ->
                    WasmLoads.of(scene).load(vm) == WasmLoad.SUSPECT
                        && WasmLoads.of(scene).isContested(vm));
    return "one of "
        + Sentences.list(suspects.stream().map(use -> use.plugin().described()).toList())
        + " is not loaded on every worker, so "
        + (shareVmId ? "another module with the same vm_id runs instead or " : "")
        + suspects.stream()
            .map(use -> traffic(scene, use))
            .distinct()
            .collect(Collectors.joining(" or "));
  }

  private static String traffic(Scene scene, WasmUse use) {
    WasmPlugin plugin = use.plugin();
    if (!plugin.isHttpFilter() && !plugin.isNetworkFilter()) {
      return "it does not run";
    }
    if (plugin.failsOpen() || cameAsUpdate(scene, use)) {
      return (plugin.isHttpFilter() ? "requests" : "connections")
          + " skip the filter"
          + (plugin.failsOpen() ? " (fail-open)" : "");
    }
    return plugin.isHttpFilter() ? "requests are refused with 503" : "connections are refused";
  }

  private static void unproven(WasmLoads loads, WasmVm vm, WasmUse use, Report report) {
    String why;
    if (!loads.canCount()) {
      why = " can be proven loaded only by the stat " + WasmLoads.COUNT + ".";
      report.cannotSee(
          new BlindSpot(
              WasmLoads.COUNT,
              "Wasm plugins cannot be proven loaded.",
              "Run Envoy 1.39 or later, admit the prefix \"wasm.\" in stats_matcher, and allow /stats and /server_info."));
    } else if (loads.isContested(vm)) {
      why = " may run the module that had its vm_id before; a new vm_id would prove it.";
    } else {
      why =
          " cannot be proven loaded while other VMs, such as draining ones, could make up the count.";
    }
    report.mark(
        use.owner(),
        ResourceState.UNVERIFIED,
        Sentences.capitalized(use.plugin().described()) + why);
  }
}
