package dev.afterack.model.rules;

import static dev.afterack.model.Configs.certificate;
import static dev.afterack.model.Configs.secret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.HealthModel;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ProbeRound;
import dev.afterack.model.evidence.ProbeRound.Reach;
import dev.afterack.model.evidence.ProbeRound.Result;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeMismatchTest {
  private static final Certificate OWN = certificate("0a");
  private static final Certificate FOREIGN = certificate("0f");
  private static final String INSPECTOR =
      "listener_filters: [{typed_config: {'@type': x/v3.TlsInspector}}],";

  private final FakeProxy proxy = FakeProxy.healthy().put("secret/cert", secret("cert", OWN));

  @Test
  void warnsOfAnotherCertificateUntilManyProbesInARowAreRight() {
    listen("", "{}");
    round(OWN, FOREIGN).round(OWN, OWN);
    assertThat(proxy.findings()).isEmpty();
    round(FOREIGN, OWN).round(OWN, OWN).round(OWN, OWN);
    assertThat(proxy.findings()).containsExactly("warning probe-mismatch listener/tls");
    assertThat(proxy.finding(FindingCode.PROBE_MISMATCH).message()).contains("serial f");
    round(Collections.nCopies(24, OWN).toArray(Certificate[]::new));
    assertThat(proxy.findings()).isEmpty();
  }

  @Test
  void warnsOfNoCertificate() {
    listen("", "{}");
    round(OWN, null).round(OWN, null).round(OWN, OWN);
    assertThat(proxy.finding(FindingCode.PROBE_MISMATCH).message()).contains("no certificate");
  }

  @Test
  void doesNotJudgeAPortThatNeverLedToThisEnvoy() {
    listen("", "{}");
    round(FOREIGN).round(FOREIGN).round(FOREIGN).round(FOREIGN);
    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.assessment().visibility())
        .anyMatch(spot -> spot.evidence().equals("probe reach"));
  }

  @Test
  void doesNotJudgeResultsFromBeforeARotation() {
    listen("", "{}");
    round(OWN);
    for (int serial = 20; serial < 25; serial++) {
      Certificate next = certificate(Integer.toString(serial));
      proxy.tlsContexts.clear();
      proxy.put("secret/cert", secret("cert", next)).load(next);
      round(OWN, FOREIGN);
    }
    assertThat(proxy.findings()).isEmpty();
  }

  @Test
  void asksForNamesThatTheChainsMatch() {
    listen(
        INSPECTOR,
        "{server_names: [a.test, b.test]}",
        "{server_names: ['*.c.test']}",
        "{server_names: [h2.test], application_protocols: [h2]}");
    assertThat(plan())
        .extracting(Probe::serverName)
        .containsExactly("a.test", "afterack-probe.c.test");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "listener_filters: [{typed_config: {'@type': x/v3.ProxyProtocol}}], | {}",
        "bind_to_port: false, | {}",
        "use_original_dst: true, | {}",
        "filter_chain_matcher: {}, | {}",
        "\"\" | {source_type: EXTERNAL}",
        "\"\" | {server_names: [needs-an-inspector.test]}"
      })
  void leavesAloneAListenerThatMightTurnAProbeAway(String fields, String match) {
    listen(fields, match);
    assertThat(plan()).isEmpty();
  }

  private void listen(String fields, String... matches) {
    String chain =
        """
        {filter_chain_match: %s, transport_socket: {typed_config: {'@type': x/v3.DownstreamTlsContext,
          common_tls_context: {tls_certificate_sds_secret_configs: [{name: cert, sds_config: {ads: {}}}]}}}}""";
    String chains = Stream.of(matches).map(chain::formatted).collect(Collectors.joining(", "));
    proxy.put(
        "listener/tls",
        "{name: tls, %s address: {socket_address: {address: 0.0.0.0, port_value: 443}}, filter_chains: [%s]}"
            .formatted(fields, chains));
    Stream.of(matches).forEach(match -> proxy.load(OWN));
    proxy.poll();
  }

  private List<Probe> plan() {
    return HealthModel.probes(proxy.outcome.memory().latest().admin(), FakeProxy.POLICY);
  }

  private ProbeMismatchTest round(Certificate... served) {
    Probe probe = plan().get(0);
    proxy.probes =
        new ProbeRound(
            Arrays.stream(served).map(each -> new Result(probe, Reach.CONNECTED, each)).toList(),
            null);
    proxy.poll();
    return this;
  }
}
