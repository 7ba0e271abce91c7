package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.WasmLoads;
import dev.afterack.model.analysis.WasmLoads.Load;
import dev.afterack.model.analysis.WasmPlugin;
import dev.afterack.model.analysis.WasmVm;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A Wasm plugin that Envoy accepted is not running on every worker. */
final class WasmNotLoaded implements Rule {
  private static final String FIX =
      "Check the module's URL, sha256 and start-up in Envoy's log. Envoy does not try again by itself, so then change the resource, for instance its vm_id.";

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
    WasmLoads loads = WasmLoads.of(scene);
    Map<ResourceKey, List<String>> faults = new TreeMap<>();
    List<WasmVm.Use> suspects = new ArrayList<>();
    for (WasmVm vm : loads.vms()) {
      Load load = loads.load(vm);
      for (WasmVm.Use use : vm.uses()) {
        switch (load) {
          case LOADED ->
              report.prove(
                  use.owner(),
                  "Active, with its Wasm loaded on every worker, as the VM count shows.");
          case ABSENT, PARTIAL ->
              faults
                  .computeIfAbsent(use.owner(), key -> new ArrayList<>())
                  .add(fault(loads, vm, use));
          case SUSPECT -> suspects.add(use);
          case UNPROVEN -> unproven(loads, use, report);
        }
      }
    }
    List<ResourceKey> suspectOwners = suspects.stream().map(WasmVm.Use::owner).distinct().toList();
    if (suspectOwners.size() == 1) {
      faults.computeIfAbsent(suspectOwners.get(0), key -> new ArrayList<>()).add(oneOf(suspects));
    } else if (!suspects.isEmpty()) {
      Claim claim = claim(scene, loads, ResourceKey.PROXY, oneOf(suspects)).related(suspectOwners);
      suspectOwners.forEach(
          owner ->
              claim.mark(
                  owner,
                  ResourceState.UNVERIFIED,
                  "A Wasm VM is missing, and it may be this one's; Envoy's log would tell."));
      report.raise(claim);
    }
    faults.forEach(
        (owner, sentences) ->
            report.raise(
                claim(
                        scene,
                        loads,
                        owner,
                        String.join("; ", sentences.stream().distinct().limit(3).toList()))
                    .state(ResourceState.FAILED)
                    .related(fetchClusters(loads, owner))));
  }

  private Claim claim(Scene scene, WasmLoads loads, ResourceKey subject, String fault) {
    int workers = scene.admin().process().concurrency();
    return new Claim(code(), subject, fault + ".")
        .excerpt(
            "/stats",
            scene.counters().excerpt(WasmLoads.COUNT)
                + "\nexpected: "
                + loads.expected()
                + " ("
                + (workers + 2)
                + " for each VM, with "
                + Sentences.count(workers, "worker")
                + ")")
        .fix(FIX);
  }

  private static List<ResourceKey> fetchClusters(WasmLoads loads, ResourceKey owner) {
    return loads.vms().stream()
        .filter(vm -> loads.load(vm) == Load.ABSENT)
        .flatMap(vm -> vm.uses().stream())
        .filter(use -> use.owner().equals(owner) && use.plugin().isRemote())
        .map(use -> use.plugin().fetchCluster())
        .toList();
  }

  private static String fault(WasmLoads loads, WasmVm vm, WasmVm.Use use) {
    String plugin = use.plugin().described() + " of " + use.owner().described();
    if (loads.load(vm) == Load.PARTIAL) {
      return plugin + " did not start on every worker, so requests on the others skip it";
    }
    String cause =
        loads.wasNeverFetched(vm)
            ? " because its module could not be fetched through "
                + use.plugin().fetchCluster().described()
            : "";
    return plugin + " never loaded" + cause + ", so " + traffic(use.plugin());
  }

  private static String oneOf(List<WasmVm.Use> suspects) {
    List<String> outcomes = suspects.stream().map(use -> traffic(use.plugin())).distinct().toList();
    return "one of "
        + Sentences.list(suspects.stream().map(use -> use.plugin().described()).toList())
        + " is not loaded on every worker, so "
        + String.join(" or ", outcomes);
  }

  private static String traffic(WasmPlugin plugin) {
    String type = plugin.place().extensionType();
    if (!type.contains(".filters.")) {
      return "it does not run";
    }
    boolean http = type.contains(".http.");
    if (plugin.failsOpen()) {
      return (http ? "requests" : "connections") + " skip the filter (fail-open)";
    }
    return http ? "requests are refused with 503" : "connections are refused";
  }

  private static void unproven(WasmLoads loads, WasmVm.Use use, Report report) {
    String plugin = Sentences.capitalized(use.plugin().described());
    if (loads.canCount()) {
      report.mark(
          use.owner(),
          ResourceState.UNVERIFIED,
          plugin
              + " cannot be proven loaded while other VMs, such as draining ones, could make up the count.");
      return;
    }
    report.mark(
        use.owner(),
        ResourceState.UNVERIFIED,
        plugin + " can be proven loaded only by the stat " + WasmLoads.COUNT + ".");
    report.cannotSee(
        new BlindSpot(
            WasmLoads.COUNT,
            "Wasm plugins cannot be proven loaded.",
            "Run Envoy 1.39 or later, admit the prefix \"wasm.\" in stats_matcher, and allow /stats and /server_info."));
  }
}
