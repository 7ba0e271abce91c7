package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.wasmListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import java.util.List;
import org.junit.jupiter.api.Test;

class WasmNotLoadedTest {
  private static final String COUNT = "wasm.wasm_vm_count";
  private static final String DRAINING = "listener_manager.total_filter_chains_draining";
  private static final int VM = FakeProxy.WORKERS + 2;

  private final FakeProxy proxy =
      FakeProxy.healthy()
          .put("cluster/modules", cluster("modules"))
          .put("listener/a", wasmListener("a", "aaaa", false));

  @Test
  void provesAFullCount() {
    assertThat(proxy.count(COUNT, VM).poll().stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void seesAFailureFromBeforeTheFirstPoll() {
    assertThat(proxy.poll().stateOf("listener/a")).isEqualTo("pending");
    assertThat(proxy.gate("traffic")).isEqualTo("pending");

    assertThat(proxy.poll().findings()).containsExactly("error wasm-not-loaded listener/a");
    assertThat(proxy.finding(FindingCode.WASM_NOT_LOADED).message())
        .contains("a-plugin", "a-filter", "refused with 503");
    assertThat(proxy.stateOf("listener/a")).isEqualTo("failed");
  }

  @Test
  void saysThatRequestsSkipAFailOpenFilter() {
    proxy.put("listener/a", wasmListener("a", "aaaa", true)).settle();

    assertThat(proxy.finding(FindingCode.WASM_NOT_LOADED).message()).contains("skip the filter");
  }

  @Test
  void seesOneWorkerShort() {
    assertThat(proxy.count(COUNT, VM - 1).settle().finding(FindingCode.WASM_NOT_LOADED).message())
        .contains("every worker");
  }

  @Test
  void blamesThePluginThatCameWithTheShortfall() {
    proxy.count(COUNT, VM).poll().put("listener/b", wasmListener("b", "bbbb", false)).settle();

    assertThat(proxy.findings()).containsExactly("error wasm-not-loaded listener/b");
    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void blamesTheProxyWhereTwoPluginsCannotBeToldApart() {
    proxy.put("listener/b", wasmListener("b", "bbbb", false)).count(COUNT, VM).settle();

    assertThat(proxy.findings()).containsExactly("error wasm-not-loaded proxy/");
    assertThat(List.of(proxy.stateOf("listener/a"), proxy.stateOf("listener/b")))
        .containsOnly("unverified");
  }

  @Test
  void isNotFooledByAReplacedVmThatStillDrains() {
    proxy
        .count(COUNT, VM)
        .poll()
        .put("listener/a", wasmListener("a", "bbbb", false))
        .count(DRAINING, 1)
        .settle();

    assertThat(proxy.findings()).containsExactly("error wasm-not-loaded listener/a");
  }

  @Test
  void provesAReplacementWithoutWaitingForTheDrain() {
    proxy
        .count(COUNT, VM)
        .poll()
        .put("listener/a", wasmListener("a", "bbbb", false))
        .count(DRAINING, 1)
        .count(COUNT, VM)
        .poll();

    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void provesNothingAtALateStartWhileSomethingDrains() {
    proxy.count(COUNT, VM).count(DRAINING, 1).settle();

    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("unverified");
  }

  @Test
  void saysWhatToTurnOnWhereTheCountIsHidden() {
    proxy.bootstrap =
        "{stats_config: {stats_matcher: {exclusion_list: {patterns: [{prefix: wasm.}]}}}}";

    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("unverified");
    assertThat(proxy.assessment().visibility()).extracting(BlindSpot::evidence).contains(COUNT);
  }
}
