package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.Deliveries;
import dev.afterack.model.analysis.LocalErrors;
import dev.afterack.model.analysis.LocalErrors.Manager;
import dev.afterack.model.analysis.WasmLoad;
import dev.afterack.model.analysis.WasmLoads;
import dev.afterack.model.analysis.WasmUse;
import dev.afterack.model.analysis.WasmVm;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Content;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A plugin trapped, and its worker refuses requests until the plugin is built again. The VM count
 * stays full, so only 5xx answers that nothing else accounts for show it.
 */
final class WasmCrashed implements Rule {
  private static final String CRASHED = "wasm-crash/sites/";
  private static final String FAILED_AT = "wasm-crash/failed/";
  private static final String LAST_POLL = "wasm-crash/poll/";
  private static final String STILL_FAILING = "now";

  /**
   * Stats are not read at one instant, so a small share of the errors may just look unexplained.
   */
  private static final int SKEW_ONE_IN = 10;

  @Override
  public FindingCode code() {
    return FindingCode.WASM_CRASHED;
  }

  @Override
  public List<String> stats() {
    return LocalErrors.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    WasmLoads loads = WasmLoads.of(scene);
    Map<String, WasmLoad> bySite = new HashMap<>();
    for (WasmVm vm : loads.vms()) {
      vm.uses().forEach(use -> bySite.put(use.site(), loads.load(vm, use)));
    }
    for (Manager manager : LocalErrors.of(scene).managers()) {
      if (LocalErrors.of(scene).isShown(manager.prefix())) {
        check(scene, report, manager, bySite);
      } else {
        report.cannotSee(
            new BlindSpot(
                "http request stats",
                "A Wasm filter that has crashed goes unnoticed.",
                "Admit the suffixes \"rq_total\" and \"rq_5xx\" in stats_matcher, and allow /stats."));
      }
    }
  }

  private void check(Scene scene, Report report, Manager manager, Map<String, WasmLoad> loads) {
    Notes notes = scene.notes();
    String prefix = manager.prefix();
    List<WasmUse> uses =
        Stream.concat(manager.before().stream(), manager.behind().stream()).toList();
    boolean unloaded =
        uses.stream()
            .filter(use -> !use.plugin().failsOpen())
            .map(use -> loads.get(use.site()))
            .anyMatch(load -> load == WasmLoad.ABSENT || load == WasmLoad.SUSPECT);
    Set<String> noted =
        Set.of(Objects.requireNonNullElse(notes.get(CRASHED + prefix), "").split(" ", -1));
    List<WasmUse> suspects = uses.stream().filter(use -> noted.contains(use.site())).toList();
    boolean certain = suspects.size() == noted.size();
    boolean oldVersionFails = mayStillDrain(scene, prefix);

    List<WasmUse> accused = accused(scene, manager, uses);
    boolean doubtful = !accused.isEmpty() && (manager.hasRivals() || oldVersionFails);
    if (!certain && !accused.isEmpty() && !unloaded && !doubtful) {
      suspects = accused;
      certain = true;
    }
    if (!suspects.isEmpty()) {
      // Where one suspect was built again, a blank keeps the rest from being convicted.
      notes.keep(CRASHED + prefix, sites(suspects) + (certain ? "" : " "));
      report(scene, report, prefix, suspects, certain);
    }
    if (unloaded || suspects.stream().anyMatch(use -> !use.plugin().failsOpen())) {
      notes.keep(FAILED_AT + prefix, STILL_FAILING);
    }
    long failures = doubtful && !unloaded ? 1 : 0;
    long served = manager.unexplained() > 0 ? 0 : manager.routed();
    if (Trouble.lasts(scene, code().word() + "/" + prefix, failures, failures > 0 ? 0 : served)) {
      String reason =
          "Requests get a 5xx from a filter, which may be its Wasm plugin after a crash; the access log's response code details would tell.";
      uses.forEach(use -> report.mark(use.owner(), ResourceState.UNVERIFIED, reason));
    }
  }

  /**
   * The plugins that unexplained errors point to, once two polls of the same config show them.
   * Errors that were only counted early are made up for by the second.
   */
  private static List<WasmUse> accused(Scene scene, Manager manager, List<WasmUse> uses) {
    long unexplained =
        manager.unexplained()
            - uses.stream()
                .filter(use -> use.plugin().reloads())
                .map(use -> WasmReloading.prefix(use.plugin()))
                .distinct()
                .mapToLong(prefix -> WasmReloading.newReloads(scene, prefix))
                .sum();
    String config = Content.digestOf(sites(uses));
    String[] last =
        Objects.requireNonNullElse(scene.notes().get(LAST_POLL + manager.prefix()), "")
            .split(" ", -1);
    boolean same = last[0].equals(config);
    boolean early = manager.unrouted() > 0 && !manager.before().isEmpty();
    long now = !same ? 0 : early ? Math.min(unexplained, manager.unrouted()) : unexplained;
    boolean stands = now * SKEW_ONE_IN > manager.errors();
    scene
        .notes()
        .pass(LAST_POLL + manager.prefix(), config + " " + (stands ? now : 0) + " " + early);
    long earlier = same ? Long.parseLong(last[1]) : 0;
    if (earlier + Math.min(0, now) <= 0) {
      return List.of();
    }
    List<WasmUse> reached = Boolean.parseBoolean(last[2]) ? manager.before() : manager.behind();
    List<WasmUse> closed = reached.stream().filter(WasmCrashed::staysClosed).toList();
    boolean reloads = reached.stream().anyMatch(use -> use.plugin().reloads());
    // A plugin that reloads or fails open costs one 503 for each trap, and no counter has that.
    boolean mayBeOthers = closed.size() < reached.size() && now <= 0;
    if (!closed.isEmpty() && !mayBeOthers) {
      return closed;
    }
    return reloads ? List.of() : reached.stream().filter(use -> use.plugin().failsOpen()).toList();
  }

  private static boolean staysClosed(WasmUse use) {
    return !use.plugin().failsOpen() && !use.plugin().reloads();
  }

  /**
   * Old connections get the errors of a broken version, or of an unseen one, until it has drained.
   */
  private static boolean mayStillDrain(Scene scene, String prefix) {
    String noted = scene.notes().get(FAILED_AT + prefix);
    boolean firstLook = !scene.counters().hasBaseline();
    if ((noted == null && !firstLook)
        || !Deliveries.mayBeDraining(scene)
        || scene.counters().isKnownZero(prefix + "downstream_cx_active")) {
      return false;
    }
    Instant readAt = scene.admin().readAt();
    Instant failedAt = noted == null || noted.equals(STILL_FAILING) ? readAt : Instant.parse(noted);
    boolean drains = readAt.isBefore(failedAt.plus(Deliveries.drainTime(scene)));
    if (drains) {
      scene.notes().keep(FAILED_AT + prefix, failedAt.toString());
    }
    return drains;
  }

  private void report(
      Scene scene, Report report, String prefix, List<WasmUse> suspects, boolean certain) {
    List<ResourceKey> owners = suspects.stream().map(WasmUse::owner).distinct().toList();
    List<String> plugins = suspects.stream().map(WasmUse::described).distinct().toList();
    String who = (plugins.size() > 1 ? "one of " : "") + Sentences.list(plugins);
    if (!certain || suspects.get(0).plugin().failsOpen()) {
      String reason =
          Sentences.capitalized(who)
              + " may have crashed on a worker, as a 5xx without the router suggests; Envoy's log would tell.";
      owners.forEach(owner -> report.mark(owner, ResourceState.UNVERIFIED, reason));
      return;
    }
    boolean sole = owners.size() == 1;
    Claim claim =
        new Claim(
                code(),
                sole ? owners.get(0) : ResourceKey.PROXY,
                who
                    + " has crashed on at least one worker, so requests there are refused with 503.")
            .related(owners)
            .excerpt(
                "/stats",
                scene
                    .counters()
                    .excerpt(
                        prefix + "downstream_rq_total",
                        prefix + "rq_total",
                        prefix + "downstream_rq_5xx"))
            .fix(
                "Find the trap in Envoy's log and mend the module. Any change to the filter chain starts it again; failure_policy FAIL_RELOAD does so by itself.");
    if (plugins.size() == 1) {
      claim.culprit(suspects.get(0).plugin().described());
    }
    for (ResourceKey owner : owners) {
      claim.mark(owner, sole ? ResourceState.FAILED : ResourceState.UNVERIFIED, claim.message());
    }
    report.raise(claim);
  }

  private static String sites(List<WasmUse> uses) {
    return uses.stream().map(WasmUse::site).distinct().collect(Collectors.joining(" "));
  }
}
