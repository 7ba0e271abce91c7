package dev.afterack.model.rules;

import static dev.afterack.model.rules.WasmProxy.CACHE_HITS;
import static dev.afterack.model.rules.WasmProxy.COUNT;
import static dev.afterack.model.rules.WasmProxy.DRAINING;
import static dev.afterack.model.rules.WasmProxy.FAILED_FETCHES;
import static dev.afterack.model.rules.WasmProxy.FETCHES;
import static dev.afterack.model.rules.WasmProxy.VM;
import static dev.afterack.model.rules.WasmProxy.config;
import static dev.afterack.model.rules.WasmProxy.fetchAndStartVm;
import static dev.afterack.model.rules.WasmProxy.file;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@link WasmNotLoaded} expects of the VM count, as measured on Envoy 1.39.3 and 1.40.0. */
class WasmCountingTest {
  private static final String NOT_LOADED = "error wasm-not-loaded listener/a";

  private final FakeProxy proxy = WasmProxy.create();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filter_chains: [{filters: [%s]}]",
        "default_filter_chain: {filters: [%s]}",
        "access_log: [%s]",
        "filter_chains: [{filters: [{typed_config: {xds_matcher: {on_no_match: {action: {typed_config: {typed_config: %s}}}}}}]}]"
      })
  void countsAPluginWhereverItIs(String fields) {
    proxy.put("listener/a", "{name: a, " + fields.formatted(filter(remote("p", "a"))) + "}");

    assertThat(proxy.settle().findings()).containsExactly(NOT_LOADED);
    assertThat(startVm(proxy).poll().stateOf("listener/a")).isEqualTo("effective");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bootstrap_extensions: [{typed_config: {config: {%s}}}] | 4",
        "bootstrap_extensions: [{typed_config: {singleton: true, config: {%s}}}] | 2",
        "stats_sinks: [{typed_config: {config: {%s}}}] | 2"
      })
  void countsTheBootstrapsPlugins(String fields, int instances) {
    proxy.bootstrap = "{" + fields.formatted(remote("p", "a")) + "}";

    assertThat(proxy.settle().finding(FindingCode.WASM_NOT_LOADED).message())
        .contains("of the bootstrap never loaded");
    assertThat(proxy.count(COUNT, instances).settle().findings()).isEmpty();
  }

  @Test
  void countsEqualBytesOnce() {
    serve(proxy, filter(inline("p", "a")), filter(file("p", "/a.wasm")), filter(remote("p", "a")));

    assertThat(startVm(proxy).settle().findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1.39.3, effective", "1.40.0, failed"})
  void countsOtherCapabilitiesApartSince140(String version, String state) {
    proxy.version = version;
    String restricted = ", capability_restriction_config: {allowed_capabilities: {x: {}}}";
    serve(proxy, filter(inline("p", "a")), filter(inline("p", "a") + restricted));

    assertThat(startVm(proxy).settle().stateOf("listener/a")).isEqualTo(state);
  }

  @Test
  void countsADefaultConfigOnlyUntilTheRealOneComes() {
    serve(
        proxy,
        "{name: x, config_discovery: {default_config: %s}}".formatted(config(inline("d", "a"))));
    startVm(proxy)
        .poll()
        .put("extension/x", "{name: x, typed_config: %s}".formatted(config(inline("e", "b"))));

    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.stateOf("extension/x")).isEqualTo("effective");
  }

  @Test
  void isNotFooledByTheSecondVmOfACachedModule() {
    fetchAndStartVm(serve(proxy, filter(remote("p", "a")))).poll();
    startVm(serve(proxy, filter(remote("p", "a")), filter(remote("q", "junk"))));
    proxy.count(DRAINING, 1).count(CACHE_HITS, 1).count(FETCHES, 1).settle();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("unverified");

    proxy.count(DRAINING, -1).count(COUNT, -VM).settle();
    assertThat(proxy.finding(FindingCode.WASM_NOT_LOADED).message())
        .startsWith("Wasm plugin \"q\"");
  }

  @Test
  void provesAnUpdateOnSeveralListenersWhileUnknownVmsDrain() {
    fetchAndStartVm(serve(proxy, filter(remote("p", "a"))))
        .count(COUNT, VM)
        .count(DRAINING, 1)
        .poll();
    serve(proxy, filter(remote("q", "b")))
        .put("listener/b", listener("b", "", filter(remote("q", "b"))));

    assertThat(fetchAndStartVm(proxy).poll().stateOf("listener/b")).isEqualTo("effective");
  }

  @Test
  void healsWhileTheBrokenListenerDrains() {
    fetchAndStartVm(serve(proxy, filter(remote("p", "a")))).poll();
    serve(proxy, filter(remote("q", "b"))).count(DRAINING, 1).settle();
    assertThat(proxy.findings()).containsExactly(NOT_LOADED);

    fetchAndStartVm(serve(proxy, filter(remote("r", "b")))).count(DRAINING, 1).poll();
    assertThat(proxy.stateOf("listener/a")).isEqualTo("effective");

    proxy.pollFor(FakeProxy.DRAIN_TIME.minusSeconds(25)).count(COUNT, -VM).count(DRAINING, -1);
    assertThat(proxy.settle().poll().findings()).isEmpty();
  }

  @Test
  void keepsAFailedCopyFailedWhenAnotherListenerLoadsTheModule() {
    serve(proxy, filter(remote("p", "a"))).settle();
    fetchAndStartVm(proxy.put("listener/b", listener("b", "", filter(remote("p", "a"))))).settle();

    assertThat(proxy.findings()).containsExactly(NOT_LOADED);
    assertThat(proxy.stateOf("listener/b")).isEqualTo("effective");
  }

  @Test
  void picksTheSuspectWhoseListenerRefusesRequests() {
    serve(proxy, filter(remote("p", "a")))
        .put("listener/b", listener("b", "", filter(remote("q", "b"))));
    send(startVm(proxy).settle(), 0, 3).settle();

    assertThat(proxy.findings()).containsExactly(NOT_LOADED);
    assertThat(proxy.stateOf("listener/b")).isEqualTo("effective");
  }

  @Test
  void seesAFailedFetchOnAnEnvoyThatCannotCount() {
    proxy.version = "1.36.4";
    assertThat(serve(proxy, filter(remote("p", "a"))).settle().stateOf("listener/a"))
        .isEqualTo("unverified");

    serve(proxy, filter(remote("q", "b"))).count(FAILED_FETCHES, 1).settle().poll();
    assertThat(proxy.findings()).containsExactly(NOT_LOADED);
  }

  @Test
  void seesALateFailedFetchByItsClusterAlone() {
    proxy.version = "1.36.4";
    serve(proxy, filter(remote("p", "a"))).count("cluster.modules.upstream_cx_total", 1);

    assertThat(proxy.settle().findings()).containsExactly(NOT_LOADED);
  }
}
