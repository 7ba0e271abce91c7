package dev.afterack.model.rules;

import static dev.afterack.model.rules.WasmProxy.COUNT;
import static dev.afterack.model.rules.WasmProxy.DRAINING;
import static dev.afterack.model.rules.WasmProxy.filter;
import static dev.afterack.model.rules.WasmProxy.inline;
import static dev.afterack.model.rules.WasmProxy.listener;
import static dev.afterack.model.rules.WasmProxy.remote;
import static dev.afterack.model.rules.WasmProxy.send;
import static dev.afterack.model.rules.WasmProxy.serve;
import static dev.afterack.model.rules.WasmProxy.startVm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WasmCrashedTest {
  private static final String AUTH = filter(inline("auth", "a"));
  private static final String CRASHED = "error wasm-crashed listener/a";

  private final FakeProxy proxy = startVm(serve(WasmProxy.create(), AUTH)).poll();

  private FakeProxy refuse(int routed, int refused) {
    return send(proxy, routed, refused).settle().poll();
  }

  @Test
  void standsWhateverOtherWorkersAnswerUntilTheListenerChanges() {
    assertThat(refuse(63, 1).findings()).containsExactly(CRASHED);
    assertThat(proxy.finding(FindingCode.WASM_CRASHED).message()).contains("auth", "503");

    send(proxy, 100, 0).pollFor(Duration.ofMinutes(5)).restartAfterack().settle();
    assertThat(proxy.findings()).containsExactly(CRASHED);

    // The crashed instance lingers beside its successor while the old chain drains.
    proxy.put("listener/a", listener("a", "other", AUTH)).count(COUNT, 1).count(DRAINING, 1).poll();
    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void doesNotBlameTheNewVersionForOldConnections() {
    refuse(1, 1).count("http.a.downstream_cx_active", 1);
    proxy.put("listener/a", listener("a", "other", AUTH)).count(COUNT, 1).count(DRAINING, 1).poll();
    assertThat(refuse(1, 1).findings()).isEmpty();

    proxy.count("http.a.downstream_cx_active", -1).poll();
    assertThat(refuse(1, 1).findings()).containsExactly(CRASHED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cluster.shop.upstream_rq_5xx",
        "http.a.rq_direct_response",
        "http.a.no_cluster",
        "http.a.ext_authz.error",
        "http.a.ext_authz.named.denied",
        "http.a.fault.aborts_injected",
        "http.a.downstream_rq_overload_close",
        "http.a.downstream_cx_protocol_error"
      })
  void leavesErrorsThatAnotherCounterExplains(String counter) {
    proxy.count(counter, 5);

    assertThat(refuse(5, 5).stateOf("listener/a")).isEqualTo("effective");
  }

  @Test
  void forgivesAnErrorThatTheClusterCountedAfterItWasRead() {
    send(proxy, 5, 1).poll().count("cluster.shop.upstream_rq_5xx", 1);
    send(proxy, 5, 0).settle().poll();

    assertThat(proxy.findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{name: lua, typed_config: {'@type': envoy.extensions.filters.http.lua.v3.Lua}}",
        "{name: own, typed_config: {'@type': example.Unknown}}",
        "{name: limit, typed_config: {'@type': envoy.extensions.filters.http.ratelimit.v3.RateLimit, failure_mode_deny: true}}",
        "{name: absent, config_discovery: {}}"
      })
  void onlyDoubtsBesideAFilterThatMayAnswer5xx(String rival) {
    serve(proxy, rival, AUTH).poll();

    assertThat(refuse(0, 5).findings()).doesNotContain(CRASHED);
    assertThat(proxy.stateOf("listener/a")).isEqualTo("unverified");
  }

  @Test
  void onlyDoubtsAFailOpenPluginAfterItsOne503() {
    serve(proxy, filter(inline("auth", "a") + ", failure_policy: FAIL_OPEN")).poll();

    assertThat(refuse(9, 1).findings()).isEmpty();
    assertThat(send(proxy, 9, 0).poll().stateOf("listener/a")).isEqualTo("unverified");
  }

  @Test
  void leavesAnUnloadedPluginToItsOwnRule() {
    serve(proxy, AUTH, filter(remote("second", "b"))).settle();

    assertThat(refuse(0, 5).findings()).containsExactly("error wasm-not-loaded listener/a");
  }

  @Test
  void findsAnUpstreamFilter() {
    serve(proxy)
        .put(
            "cluster/shop",
            "{name: shop, type: STATIC, typed_extension_protocol_options: {http: {http_filters: [%s]}}}"
                .formatted(AUTH))
        .poll();
    send(proxy, 8, 0).count("http.a.downstream_rq_5xx", 4).settle().poll();

    assertThat(proxy.findings()).containsExactly("error wasm-crashed cluster/shop");
  }
}
