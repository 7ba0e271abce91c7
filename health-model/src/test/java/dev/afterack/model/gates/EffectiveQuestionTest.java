package dev.afterack.model.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.Proxy;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.PollFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectiveQuestionTest {
  private static final String LDS = "listener_manager.lds.";
  private static final String DRAINING = "listener_manager.total_filter_chains_draining";
  private static final String DENY = "effective?resource=listener/web&contains=deny-bots";
  private static final String ROUTE = "effective?resource=route/main&";

  private final FakeProxy proxy = FakeProxy.healthy().settle();

  private static String web(String filters, int timeout) {
    return Configs.httpListener(
        "web",
        "rds: {route_config_name: main, config_source: {ads: {}}}, request_timeout: %ds, http_filters: [%s]"
            .formatted(timeout, filters));
  }

  private FakeProxy updateInPlace(String filters, int timeout) {
    return proxy.put("listener/web", web(filters, timeout)).accept(LDS).count(DRAINING, 1).poll();
  }

  private GateAnswer ask(String request) {
    return FakeProxy.ask(
        request, List.of(new Proxy("edge", Map.of(), proxy.assessment())), proxy.now);
  }

  @Test
  void staysShutWhileOldConnectionsCanBypassAndSaysUntilWhen() {
    assertThat(proxy.gate(DENY)).isEqualTo("pending");
    updateInPlace("{name: deny-bots}", 1);
    assertThat(ask(DENY).status()).isEqualTo(GateStatus.PENDING);
    assertThat(ask(DENY).passesAt())
        .isBetween(
            proxy.now.plus(FakeProxy.DRAIN_TIME),
            proxy.now.plus(FakeProxy.DRAIN_TIME).plusSeconds(1));
    assertThat(proxy.gate(DENY + "&drained=false")).isEqualTo("pass");
    assertThat(proxy.count(DRAINING, -1).poll().gate(DENY)).isEqualTo("pass");
    assertThat(proxy.count(DRAINING, 1).poll().gate(DENY)).isEqualTo("pass");
  }

  @Test
  void opensAfterOneDrainTimeThoughTheListenerKeepsChanging() {
    Instant opens =
        updateInPlace("{name: deny-bots}", 0).now.plus(FakeProxy.DRAIN_TIME).plusSeconds(1);
    for (int i = 1; proxy.now.isBefore(opens); i++) {
      assertThat(proxy.gate(DENY)).isEqualTo("pending");
      updateInPlace("{name: deny-bots}", i);
    }
    assertThat(proxy.gate(DENY)).isEqualTo("pass");
  }

  @Test
  void aPolicyThatWasRemovedAndPutBackStartsAgain() {
    updateInPlace("{name: deny-bots}", 1).pollFor(FakeProxy.DRAIN_TIME).poll();
    assertThat(proxy.gate(DENY)).isEqualTo("pass");
    // Both updates fall between two polls, so only last_updated moves.
    assertThat(updateInPlace("{name: deny-bots}", 1).gate(DENY)).isEqualTo("pending");
  }

  @Test
  void aDrainingPredecessorCountsThoughNoPollSawItActive() {
    updateInPlace("{name: deny-bots}", 1).count(DRAINING, -1).poll();
    proxy
        .put("listener/web", web("{name: deny-bots}", 3))
        .add("listener/web", Phase.DRAINING, "2", web("", 2));
    assertThat(proxy.poll().gate(DENY)).isEqualTo("pending");
  }

  @Test
  void aHotRestartsParentKeepsItsConnections() {
    proxy.restartEpoch = 1;
    proxy.startedAt = proxy.now;
    proxy
        .put("listener/web", web("{name: deny-bots}", 1))
        .count("server.parent_connections", 2)
        .pollFor(FakeProxy.DRAIN_TIME);
    assertThat(proxy.gate(DENY)).isEqualTo("pending");
    assertThat(proxy.count("server.parent_connections", -2).poll().gate(DENY)).isEqualTo("pass");
  }

  @Test
  void aRouteTableWaitsOnlyForChainsThatLackAFilter() {
    assertThat(updateInPlace("", 5).gate(ROUTE + "contains=shop")).isEqualTo("pass");
    assertThat(updateInPlace("{name: rbac}", 5).gate(ROUTE + "contains=shop")).isEqualTo("pending");
  }

  @Test
  void aNetworkFiltersOldConnectionsNeverDrain() {
    String stats = "extension_config_discovery.network_filter.guard.";
    String request = "effective?resource=extension/guard&contains=";
    proxy.put(
        "listener/tcp",
        "{name: tcp, stat_prefix: tcp, filter_chains: [{filters: [{name: guard, config_discovery: {config_source: {ads: {}}}}]}]}");
    proxy
        .put("extension/guard", "{name: guard, typed_config: {action: ALLOW}}")
        .accept(stats)
        .count(stats + "config_reload", 1);
    assertThat(proxy.count("listener.tcp.downstream_cx_active", 1).settle().gate(request + "ALLOW"))
        .isEqualTo("pass");
    proxy
        .put("extension/guard", "{name: guard, typed_config: {action: DENY}}")
        .accept(stats)
        .count(stats + "config_reload", 1);
    assertThat(proxy.pollFor(FakeProxy.DRAIN_TIME).gate(request + "DENY")).isEqualTo("pending");
    assertThat(proxy.count("listener.tcp.downstream_cx_active", -1).poll().gate(request + "DENY"))
        .isEqualTo("pass");
    assertThat(proxy.count("listener.tcp.downstream_cx_active", 1).poll().gate(request + "DENY"))
        .isEqualTo("pass");
  }

  @Test
  void aNetworkFilterBindsABusyListenerOnceItsChainsHaveBeenReplaced() {
    String stats = "extension_config_discovery.network_filter.guard.";
    String request = "effective?resource=extension/guard&contains=DENY";
    String listener =
        "{name: tcp, stat_prefix: tcp, filter_chains: [{name: %s, filters: [{name: guard, config_discovery: {config_source: {ads: {}}}}]}, {name: %s}]}";
    proxy
        .put("listener/tcp", listener.formatted("a", "b"))
        .count("listener.tcp.downstream_cx_active", 1);
    proxy
        .put("extension/guard", "{name: guard, typed_config: {action: DENY}}")
        .accept(stats)
        .count(stats + "config_reload", 2)
        .settle();
    assertThat(
            proxy
                .put("listener/tcp", listener.formatted("a", "c"))
                .accept(LDS)
                .poll()
                .gate(request))
        .isEqualTo("pending");

    proxy.put("listener/tcp", listener.formatted("d", "e")).accept(LDS).count(DRAINING, 2).poll();
    assertThat(ask(request).passesAt()).isAfter(proxy.now);
    assertThat(proxy.count(DRAINING, -2).poll().gate(request)).isEqualTo("pass");
  }

  @Test
  void aBundleThatDropsAnAuthorityDoesNotBindThoseConnectedUnderIt() {
    String request = "effective?resource=secret/ca&absent=no-such-text";
    var leaf = Configs.certificate("0a");
    var first = Configs.certificate("c1");
    var second = Configs.certificate("c2");
    proxy
        .put("listener/tls", Configs.tlsListener("tls", "cert", "ca"))
        .put("secret/cert", Configs.secret("cert", leaf));
    proxy.put("secret/ca", Configs.bundle("ca", first)).load(leaf, first).accept("sds.ca.");
    assertThat(proxy.settle().gate(request)).isEqualTo("pass");

    proxy.tlsContexts.clear();
    proxy
        .put("secret/ca", Configs.bundle("ca", first, second))
        .load(leaf, first, second)
        .accept("sds.ca.");
    assertThat(proxy.settle().gate(request)).isEqualTo("pass");

    proxy.tlsContexts.clear();
    proxy.put("secret/ca", Configs.bundle("ca", second)).load(leaf, second).accept("sds.ca.");
    assertThat(proxy.settle().gate(request)).isEqualTo("pending");
    assertThat(proxy.gate(request + "&drained=false")).isEqualTo("pass");
  }

  @Test
  void aTableThatTwoSourcesDisagreeOnIsNotKnownToBeInForce() {
    proxy
        .put("cluster/next", Configs.cluster("next"))
        .add("route/main", Phase.ACTIVE, "2", Configs.routes("main", "next"));
    assertThat(proxy.settle().gate(ROUTE + "contains=next")).isEqualTo("unknown");
  }

  @Test
  void textThatADrainingChainHadToNoEffectDoesNotCount() {
    updateInPlace("{name: deny-bots, disabled: true}", 1).count(DRAINING, -1).poll();
    assertThat(updateInPlace("{name: deny-bots}", 1).gate(DENY)).isEqualTo("pending");
  }

  @Test
  void aParentThatIsCountedLateStillCounts() {
    proxy.restartEpoch = 1;
    proxy.startedAt = proxy.now;
    proxy.put("listener/web", web("{name: deny-bots}", 1)).count("server.parent_connections", 0);
    assertThat(proxy.poll().gate(DENY)).isEqualTo("pending");
    assertThat(proxy.poll().gate(DENY)).isEqualTo("pass");
    assertThat(proxy.count("server.parent_connections", 1).poll().gate(DENY)).isEqualTo("pending");
  }

  @Test
  void eachShadowedRouteCountsAgainstThePushThatBroughtIt() {
    String table =
        "{name: main, virtual_hosts: [{name: all, domains: ['*'], routes: [%s {match: {prefix: /}, route: {cluster: shop}}, %s]}]}";
    String deny = "{match: {prefix: /%s}, direct_response: {status: 403}},";
    proxy.put("route/main", table.formatted("", deny.formatted("old"))).settle();
    String changed = ROUTE + "changedSince=" + proxy.now;
    proxy
        .put("route/main", table.formatted(deny.formatted("good"), deny.formatted("old")))
        .settle();
    assertThat(proxy.gate(changed)).isEqualTo("pass");
    assertThat(proxy.gate(ROUTE + "contains=/old")).isEqualTo("fail");

    proxy
        .put(
            "route/main",
            table.formatted(deny.formatted("good"), deny.formatted("old") + deny.formatted("new")))
        .settle();
    assertThat(proxy.gate(changed)).isEqualTo("fail");
    proxy.restartAfterack().settle();
    assertThat(proxy.gate(changed)).isEqualTo("fail");
    assertThat(proxy.gate(ROUTE + "contains=/new")).isEqualTo("fail");
    assertThat(proxy.gate(ROUTE + "contains=/good")).isEqualTo("pass");
  }

  @Test
  void aClockThatIsAheadDoesNotMakeOldContentsLookChanged() {
    String request = ROUTE + "changedSince=" + proxy.now;
    proxy.now = proxy.now.plusSeconds(7200);
    proxy
        .put("cluster/next", Configs.cluster("next"))
        .put("route/main", Configs.routes("main", "next"));
    proxy.now = proxy.now.minusSeconds(7200);

    assertThat(proxy.restartAfterack().settle().gate(request)).isEqualTo("unknown");
  }

  @Test
  void changedSinceIsNoFinerThanEnvoysClock() {
    String request = ROUTE + "changedSince=" + proxy.now.plusNanos(500_000);
    proxy
        .put("cluster/next", Configs.cluster("next"))
        .put("route/main", Configs.routes("main", "next"));
    assertThat(proxy.poll().gate(request)).isEqualTo("pass");
  }

  @Test
  void anUnchangedResourceIsAtTheVersionOfTheLastAcceptedResponse() {
    proxy.texts.put(LDS + "version_text", "7");
    proxy.accept(LDS).poll();
    assertThat(proxy.gate("effective?resource=listener/web&version=7")).isEqualTo("pass");
    assertThat(proxy.gate("effective?resource=listener/web&version=1")).isEqualTo("pass");
    assertThat(proxy.gate("effective?resource=listener/web&version=6")).isEqualTo("pending");
  }

  @Test
  void aVersionFromBeforeAReconnectMayStandForOtherContents() {
    proxy.texts.put(LDS + "version_text", "1");
    proxy.poll().count(LDS + "update_failure", 1).poll();
    assertThat(proxy.gate("effective?resource=listener/web&version=1")).isEqualTo("pending");
    assertThat(proxy.accept(LDS).poll().gate("effective?resource=listener/web&version=1"))
        .isEqualTo("pass");
  }

  @Test
  void withCsdsAVersionStandsForItsContents() {
    proxy.put("cluster/next", Configs.cluster("next"));
    proxy.intend("route/main", Delivery.ACKED, "1", Configs.routes("main", "next"), "").poll();
    assertThat(proxy.gate(ROUTE + "version=1")).isEqualTo("pending");
    assertThat(proxy.gate(ROUTE + "intended=true")).isEqualTo("pending");
    proxy.put("route/main", Configs.routes("main", "next")).poll();
    assertThat(proxy.gate(ROUTE + "version=1&intended=true")).isEqualTo("pass");
  }

  @Test
  void intentFromBeforeARequestDoesNotPassItByGrowingOld() {
    proxy.intend("route/main", Delivery.ACKED, "1", Configs.routes("main", "shop"), "").poll();
    Instant asked = proxy.now;
    proxy.csdsSilent = true;
    proxy.settle();
    Gate gate =
        Gate.named(
            "effective", Map.of("resource", List.of("route/main"), "intended", List.of("true")));
    List<Proxy> fleet = List.of(new Proxy("edge", Map.of(), proxy.assessment()));
    assertThat(gate.decide(fleet, proxy.now.plusSeconds(15), asked).status())
        .isEqualTo(GateStatus.PENDING);
  }

  @Test
  void aRejectionFailsOnlyTheContentsThatItIsAbout() {
    proxy
        .intend("route/main", Delivery.NACKED, "2", Configs.routes("main", "next"), "bad regex")
        .refuse("http.web.rds.main.")
        .settle();
    assertThat(proxy.gate(ROUTE + "version=2")).isEqualTo("fail");
    assertThat(proxy.gate(ROUTE + "contains=next")).isEqualTo("fail");
    assertThat(proxy.gate(ROUTE + "version=3")).isEqualTo("pending");
  }

  @Test
  void aRefusalIsNoFailureOnceItsRepairIsOnItsWay() {
    String request = "effective?resource=listener/web&intended=true";
    proxy.listenerErrors.add(new ListenerError("web", "bad filter", proxy.now, null));
    proxy
        .intend(
            "listener/web",
            Delivery.NACKED,
            "2",
            web("{name: bad}", 1),
            "Error adding/updating listener(s) web: bad filter")
        .refuse(LDS)
        .settle();
    assertThat(proxy.gate(request)).isEqualTo("fail");
    proxy.intend("listener/web", Delivery.NOT_SENT, "3", web("{name: good}", 1), "").poll();
    assertThat(proxy.stateOf("listener/web")).isEqualTo("rejected");
    assertThat(proxy.gate(request)).isEqualTo("pending");
  }

  @Test
  void aMisspeltNameIsNamed() {
    assertThat(ask("effective?resource=route/mian&contains=shop").reason())
        .isEqualTo("No proxy has or awaits route table \"mian\".");
  }

  @Test
  void needsWhatTheContentsReferToButNotItsHosts() {
    proxy.hosts.put("shop", List.of());
    assertThat(proxy.settle().gate("effective?resource=listener/web&contains=main"))
        .isEqualTo("pass");
    assertThat(
            proxy
                .remove("route/main")
                .settle()
                .gate("effective?resource=listener/web&contains=main"))
        .isEqualTo("fail");
  }

  @Test
  void textIsFoundHoweverItIsSpaced() {
    assertThat(proxy.gate(ROUTE + "contains=\"cluster\": \"shop\"")).isEqualTo("pass");
    assertThat(proxy.gate(ROUTE + "absent=\"cluster\": \"shop\"")).isEqualTo("pending");
    assertThat(proxy.gate(ROUTE + "digest=" + proxy.status("route/main").digest()))
        .isEqualTo("pass");
    assertThat(proxy.gate(ROUTE + "intended=true")).isEqualTo("unknown");
  }

  @Test
  void changedSinceNeedsNewContents() {
    String request = ROUTE + "changedSince=" + proxy.now;
    assertThat(proxy.poll().gate(request)).isEqualTo("pending");
    assertThat(proxy.restartAfterack().poll().gate(request)).isEqualTo("pending");
    proxy
        .put("cluster/next", Configs.cluster("next"))
        .put("route/main", Configs.routes("main", "next"));
    assertThat(proxy.poll().gate(request)).isEqualTo("pass");
  }

  @Test
  void aSilentProxyCountsUnlessItWasSeenNotToBeConcerned() {
    FakeProxy other = FakeProxy.healthy().settle();
    other
            .poll()
            .remove("listener/web")
            .put("listener/api", Configs.listener("api", "main"))
            .poll()
            .adminFailure =
        PollFailure.Cause.TIMEOUT;
    other.outlastGrace();
    proxy.outlastGrace().put("listener/new", Configs.listener("new", "main")).settle();
    List<Proxy> fleet =
        List.of(
            new Proxy("edge", Map.of(), proxy.assessment()),
            new Proxy("other", Map.of(), other.assessment()));
    assertThat(
            FakeProxy.ask("effective?resource=listener/web&contains=main", fleet, proxy.now)
                .status())
        .isEqualTo(GateStatus.PASS);
    assertThat(
            FakeProxy.ask("effective?resource=listener/new&contains=main", fleet, proxy.now)
                .status())
        .isEqualTo(GateStatus.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({
    "effective?contains=x, not given: resource",
    "effective?resource=route/main, not given: which contents",
    "effective?resource=route/main&intended=false, not given: which contents",
    "effective?resource=route/main&contain=x, contain: unknown parameter",
    "effective?resource=route/main&digest=abc, digest: abc (expected",
    "effective?resource=route/main&changedSince=noon, changedSince: noon (expected",
  })
  void refusesAnUnclearQuestion(String request, String message) {
    assertThatThrownBy(() -> proxy.gate(request)).hasMessageStartingWith(message);
  }
}
