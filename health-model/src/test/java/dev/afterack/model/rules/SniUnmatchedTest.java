package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SniUnmatchedTest {
  private static final String CHAINS =
      "filter_chains: [{filter_chain_match: {server_names: [shop.example]}}]";

  private final FakeProxy proxy = FakeProxy.healthy();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          address: {socket_address: {address: 10.0.0.1, port_value: 443}} | 10.0.0.1_443
          address: {socket_address: {address: '::0', port_value: 443}}    | [__]_443
          address: {pipe: {path: /run/tls}}                               | /run/tls
          internal_listener: {}                                           | envoy_internal_tls
          stat_prefix: 'edge:tls'                                         | edge_tls
          """)
  void warnsWhileConnectionsMissAndClearsOnceTheyMatch(String address, String prefix) {
    proxy.put("listener/tls", "{name: tls, %s, %s}".formatted(address, CHAINS)).poll();
    proxy.count("listener." + prefix + ".no_filter_chain_match", 3).settle();
    assertThat(proxy.findings()).containsExactly("warning sni-unmatched listener/tls");

    proxy.count("listener." + prefix + ".downstream_cx_total", 3);
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void staysQuietAboutOldAndStrayMisses() {
    proxy.put("listener/tls", "{stat_prefix: tls, " + CHAINS + "}");
    assertThat(proxy.count("listener.tls.no_filter_chain_match", 9).settle().findings()).isEmpty();

    proxy.count("listener.tls.no_filter_chain_match", 1);
    assertThat(proxy.count("listener.tls.downstream_cx_total", 99).settle().findings()).isEmpty();
  }

  @Test
  void coversAMatcherTreeAndBlamesTheProxyWhereStatsAreShared() {
    proxy.put("listener/a", "{stat_prefix: tls, " + CHAINS + "}");
    proxy.put(
        "listener/b",
        "{stat_prefix: tls, filter_chain_matcher: {input: {'@type': x/v3.ServerNameInput}}}");
    proxy.poll().count("listener.tls.no_filter_chain_match", 1).settle();

    assertThat(proxy.findings()).containsExactly("warning sni-unmatched proxy/");
  }

  @Test
  void saysWhichStatIsHiddenOnlyWhereAListenerMatchesByName() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    Predicate<BlindSpot> hidden = spot -> spot.evidence().equals("no_filter_chain_match");
    assertThat(proxy.poll().assessment().visibility()).noneMatch(hidden);

    proxy.put("listener/tls", "{stat_prefix: tls, " + CHAINS + "}");
    assertThat(proxy.poll().assessment().visibility()).anyMatch(hidden);
  }
}
