package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.LocalErrors;
import dev.afterack.model.analysis.WasmLoads;
import dev.afterack.model.analysis.WasmPlugin;
import dev.afterack.model.analysis.WasmUse;
import dev.afterack.model.analysis.WasmVms;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.evidence.Stats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A plugin with {@code FAIL_RELOAD} crashes, and Envoy starts it again. */
final class WasmReloading implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.WASM_RELOADING;
  }

  @Override
  public List<String> stats() {
    return Stream.concat(WasmLoads.STATS.stream(), LocalErrors.STATS.stream()).toList();
  }

  @Override
  public void check(Scene scene, Report report) {
    Map<String, List<WasmUse>> byName = new TreeMap<>();
    WasmVms.of(scene).inUse().stream()
        .flatMap(vm -> vm.uses().stream())
        .filter(use -> use.plugin().reloads())
        .forEach(
            use -> byName.computeIfAbsent(prefix(use.plugin()), key -> new ArrayList<>()).add(use));
    byName.forEach((prefix, uses) -> check(scene, report, prefix, uses));
  }

  /** How many requests since the poll before found the plugin crashed. */
  static long newReloads(Scene scene, String prefix) {
    return Arrays.stream(counters(prefix)).mapToLong(scene.counters()::rise).sum();
  }

  static String prefix(WasmPlugin plugin) {
    String name = Stats.sanitize(plugin.name());
    return name.isEmpty() ? "wasm." : "wasm." + name + ".";
  }

  private static String[] counters(String prefix) {
    return new String[] {
      prefix + "vm_reload_backoff", prefix + "vm_reload_success", prefix + "vm_reload_failure"
    };
  }

  private void check(Scene scene, Report report, String prefix, List<WasmUse> uses) {
    if (!scene.counters().shows(prefix + "vm_reload_success")) {
      report.cannotSee(
          new BlindSpot(
              "wasm vm_reload stats",
              "A Wasm plugin that crashes and reloads goes unnoticed.",
              "Admit the prefix \"wasm.\" in stats_matcher, and allow /stats."));
      return;
    }
    long reloads = newReloads(scene, prefix);
    // One reload is a crash, however many requests the other workers served.
    long served = reloads > 0 ? 0 : served(scene, prefix);
    if (!Trouble.lasts(scene, code().word() + "/" + prefix, reloads, served)) {
      return;
    }
    List<ResourceKey> owners = uses.stream().map(WasmUse::owner).distinct().toList();
    WasmUse use = uses.get(0);
    boolean sole = owners.size() == 1;
    String message =
        (sole ? use.described() : use.plugin().described())
            + " crashes and is reloaded, so "
            + (use.plugin().isHttpFilter()
                ? "requests get 503"
                : use.plugin().isNetworkFilter() ? "connections are closed" : "it does not run")
            + " until each reload.";
    Claim claim =
        new Claim(code(), sole ? use.owner() : ResourceKey.PROXY, message)
            .related(owners)
            .excerpt("/stats", scene.counters().excerpt(counters(prefix)))
            .fix("Find the trap in Envoy's log, and mend the module or roll it back.");
    if (sole) {
      claim.culprit(use.plugin().described());
    }
    for (ResourceKey owner : owners) {
      claim.mark(owner, sole ? ResourceState.FAILED : ResourceState.UNVERIFIED, claim.message());
    }
    report.raise(claim);
  }

  private static long served(Scene scene, String prefix) {
    return LocalErrors.of(scene).managers().stream()
        .filter(manager -> manager.unexplained() <= 0)
        .filter(
            manager ->
                Stream.concat(manager.before().stream(), manager.behind().stream())
                    .anyMatch(use -> prefix(use.plugin()).equals(prefix)))
        .mapToLong(LocalErrors.Manager::routed)
        .sum();
  }
}
