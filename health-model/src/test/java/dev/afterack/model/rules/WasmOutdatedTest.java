package dev.afterack.model.rules;

import static dev.afterack.model.rules.WasmProxy.CACHE_HITS;
import static dev.afterack.model.rules.WasmProxy.COUNT;
import static dev.afterack.model.rules.WasmProxy.CREATED;
import static dev.afterack.model.rules.WasmProxy.DRAINING;
import static dev.afterack.model.rules.WasmProxy.FAILED_FETCHES;
import static dev.afterack.model.rules.WasmProxy.FETCHES;
import static dev.afterack.model.rules.WasmProxy.VM;
import static dev.afterack.model.rules.WasmProxy.fetchAndStartVm;
import static dev.afterack.model.rules.WasmProxy.filter;
import static dev.afterack.model.rules.WasmProxy.listener;
import static dev.afterack.model.rules.WasmProxy.remote;
import static dev.afterack.model.rules.WasmProxy.serve;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Dumped.Phase;
import org.junit.jupiter.api.Test;

class WasmOutdatedTest {
  private final FakeProxy proxy =
      fetchAndStartVm(serve(WasmProxy.create(), filter(remote("auth", "old")))).poll();

  private FakeProxy update() {
    return serve(proxy, filter(remote("auth", "new"))).count(FETCHES, 1);
  }

  @Test
  void outlastsTheDrainAndARestartOfAfterack() {
    update().count(DRAINING, 1).settle();
    assertThat(proxy.findings()).containsExactly("warning wasm-outdated listener/a");
    assertThat(proxy.finding(FindingCode.WASM_OUTDATED).message()).contains("auth", "old module");

    proxy.count(DRAINING, -1).settle().restartAfterack().settle();
    assertThat(proxy.findings()).containsExactly("warning wasm-outdated listener/a");
    assertThat(proxy.stateOf("listener/a")).isEqualTo("stale");
  }

  @Test
  void needsNoDrainAndNoVmCount() {
    FakeProxy old = serve(WasmProxy.create(), filter(remote("auth", "old")));
    old.version = "1.36.4";
    old.count(FETCHES, 1).count(CREATED, VM + 1).poll();
    serve(old, filter(remote("auth", "new"))).count(FETCHES, 1);

    assertThat(old.settle().findings()).containsExactly("warning wasm-outdated listener/a");
  }

  @Test
  void healsWithANewVmIdWhileBothOlderVersionsDrain() {
    update().count(DRAINING, 1).settle();
    fetchAndStartVm(serve(proxy, filter(remote("auth2", "new")))).count(DRAINING, 1).poll();

    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void healsWhenAChangedListenerFindsTheModuleInTheCache() {
    update().settle().put("listener/a", listener("a", "other", filter(remote("auth", "new"))));

    assertThat(proxy.count(CACHE_HITS, 1).count(CREATED, VM + 1).poll().stateOf("listener/a"))
        .isEqualTo("effective");
  }

  @Test
  void staysQuietWhereEnvoyDidStartANewVm() {
    assertThat(update().count(CREATED, VM + 1).settle().stateOf("listener/a"))
        .isEqualTo("effective");
  }

  @Test
  void staysQuietWhereTheVmStartedWhileTheListenerWarmed() {
    proxy.add("listener/a", Phase.WARMING, "2", listener("a", "", filter(remote("auth", "new"))));
    fetchAndStartVm(proxy).poll();
    serve(proxy, filter(remote("auth", "new"))).count(COUNT, -VM).settle();

    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void staysQuietWhereTheStatsRanAheadOfTheDump() {
    proxy.unsettled.add(ResourceType.LISTENER);
    proxy.count(FETCHES, 1).count(CREATED, VM + 1).poll().unsettled.clear();

    assertThat(serve(proxy, filter(remote("auth", "new"))).settle().stateOf("listener/a"))
        .isEqualTo("effective");
  }

  @Test
  void provesNothingOfAnUpdateThatCameWhileAfterackWasDown() {
    proxy.restartAfterack();

    assertThat(update().settle().stateOf("listener/a")).isEqualTo("unverified");
  }

  @Test
  void leavesAFailedFetchToItsOwnRule() {
    serve(proxy, filter(remote("auth", "new")))
        .count(FAILED_FETCHES, 1)
        .count(DRAINING, 1)
        .settle();

    assertThat(proxy.findings()).containsExactly("error wasm-not-loaded listener/a");
  }

  @Test
  void followsASecondModuleThatKeepsTheFirstOnesVm() {
    proxy.put("listener/b", listener("b", "", filter(remote("auth", "second")))).count(FETCHES, 1);
    assertThat(proxy.settle().findings()).containsExactly("error wasm-not-loaded listener/b");
    assertThat(proxy.finding(FindingCode.WASM_NOT_LOADED).message()).contains("same vm_id");

    assertThat(proxy.remove("listener/a").settle().findings())
        .containsExactly("warning wasm-outdated listener/b");
  }
}
