package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.WasmLoad;
import dev.afterack.model.analysis.WasmLoads;
import dev.afterack.model.analysis.WasmUse;
import dev.afterack.model.analysis.WasmVm;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import java.util.List;

/** A fetched module was updated under the same {@code vm_id}, and the old one keeps running. */
final class WasmOutdated implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.WASM_OUTDATED;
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
    for (WasmVm vm : loads.vms()) {
      for (WasmUse use : vm.uses()) {
        if (loads.load(vm, use) == WasmLoad.OUTDATED) {
          report.raise(claim(use));
        }
      }
    }
  }

  private Claim claim(WasmUse use) {
    String vmId = use.plugin().place().value().at("vm_config", "vm_id").text();
    return new Claim(
            code(),
            use.owner(),
            use.described()
                + " got a new module under the same vm_id, so traffic still gets the old module.")
        .state(ResourceState.STALE)
        .culprit(use.plugin().described())
        .excerpt("/config_dump", "vm_id: \"" + vmId + "\"\nsha256: " + use.plugin().code())
        .excerpt("/stats", "Envoy started no VM when this module came.")
        .fix("Give each version of a fetched module a vm_id of its own, such as its sha256.");
  }
}
