package dev.afterack.model.rules;

import static dev.afterack.model.rules.WasmProxy.filter;
import static dev.afterack.model.rules.WasmProxy.inline;
import static dev.afterack.model.rules.WasmProxy.listener;
import static dev.afterack.model.rules.WasmProxy.send;
import static dev.afterack.model.rules.WasmProxy.serve;
import static dev.afterack.model.rules.WasmProxy.startVm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import org.junit.jupiter.api.Test;

class WasmReloadingTest {
  private final FakeProxy proxy =
      startVm(
              serve(
                  WasmProxy.create(),
                  filter(inline("auth", "a") + ", failure_policy: FAIL_RELOAD")))
          .poll();

  @Test
  void lastsUntilRequestsPassWithoutAReload() {
    send(proxy, 500, 2).count("wasm.auth.vm_reload_success", 1).settle();
    assertThat(proxy.findings()).containsExactly("warning wasm-reloading listener/a");
    assertThat(proxy.finding(FindingCode.WASM_RELOADING).message()).contains("auth", "503");

    assertThat(send(proxy, 5, 0).poll().findings()).isEmpty();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void ignoresReloadsThatStoppedBeforeTheFirstPoll() {
    proxy.count("wasm.auth.vm_reload_backoff", 9).restartAfterack();

    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void blamesTheProxyWherePluginsShareAName() {
    proxy.put(
        "listener/b",
        listener("b", "", filter(inline("auth", "a") + ", failure_policy: FAIL_RELOAD")));

    assertThat(proxy.count("wasm.auth.vm_reload_backoff", 1).settle().findings())
        .containsExactly("warning wasm-reloading proxy/");
  }
}
