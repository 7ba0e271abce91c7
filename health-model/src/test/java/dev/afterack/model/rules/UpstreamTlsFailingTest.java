package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import org.junit.jupiter.api.Test;

class UpstreamTlsFailingTest {
  private static final String FAILURES = "cluster.api_v2.ssl.fail_verify_san";
  private static final String HANDSHAKES = "cluster.api_v2.ssl.handshake";
  private static final String RENAMED = "alt_stat_name: 'api:v2',";

  private final FakeProxy proxy =
      FakeProxy.healthy().put("cluster/api", TlsConfigs.cluster("api", RENAMED, "{}"));

  @Test
  void lastsFromAFailureUntilHandshakesSucceed() {
    proxy.count(HANDSHAKES, 9).poll().count(FAILURES, 1).settle().poll();
    assertThat(proxy.findings()).containsExactly("error upstream-tls-failing cluster/api");
    assertThat(proxy.finding(FindingCode.UPSTREAM_TLS_FAILING).message())
        .contains("alternative name");
    assertThat(proxy.count(HANDSHAKES, 1).poll().findings()).isEmpty();
  }

  @Test
  void ignoresOldFailures() {
    assertThat(proxy.count(HANDSHAKES, 1).count(FAILURES, 5).settle().findings()).isEmpty();
  }

  @Test
  void seesAtOnceThatNoHandshakeEverSucceeded() {
    assertThat(proxy.count(FAILURES, 5).settle().findings())
        .containsExactly("error upstream-tls-failing cluster/api");
  }

  @Test
  void ignoresAClusterThatAcceptsUntrustedPeers() {
    proxy.put(
        "cluster/api",
        TlsConfigs.cluster(
            "api", RENAMED, "{validation_context: {trust_chain_verification: ACCEPT_UNTRUSTED}}"));
    assertThat(proxy.poll().count(FAILURES, 5).count(HANDSHAKES, 5).settle().findings()).isEmpty();
  }

  @Test
  void suspectsAllClustersThatShareTheStats() {
    proxy
        .put("cluster/twin", TlsConfigs.cluster("twin", RENAMED, "{}"))
        .poll()
        .count(FAILURES, 1)
        .settle();
    assertThat(proxy.finding(FindingCode.UPSTREAM_TLS_FAILING).resource())
        .isEqualTo(ResourceKey.PROXY);
    assertThat(proxy.stateOf("cluster/twin")).isEqualTo("unverified");
  }

  @Test
  void saysWhatToAdmitWhereTheCountersAreHidden() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    assertThat(proxy.poll().assessment().visibility())
        .anyMatch(spot -> spot.fix().contains("fail_verify"));
  }
}
