package dev.afterack.model.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Proxy;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ProbeRound;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CertificateQuestionTest {
  private static final String ASK = "certificate?secret=cert&serial=";
  private static final Certificate OLD = leaf("0a", "shop.test");
  private static final Certificate NEW = leaf("1b2c", "shop.test");

  private final FakeProxy proxy = FakeProxy.healthy();

  private static Certificate leaf(String serial, String... names) {
    Certificate dates = Configs.certificate(serial);
    return new Certificate(
        serial,
        serial.repeat(64).substring(0, 64),
        dates.notBefore(),
        dates.notAfter(),
        List.of(names));
  }

  private static String chain(String match, String... secrets) {
    return "{filter_chain_match: {%s}, transport_socket: {typed_config: {'@type': type.googleapis.com/tls.DownstreamTlsContext, common_tls_context: {tls_certificate_sds_secret_configs: %s}}}}"
        .formatted(
            match,
            Stream.of(secrets).map(name -> "{name: " + name + ", sds_config: {ads: {}}}").toList());
  }

  private FakeProxy listen(String... chains) {
    return proxy.put(
        "listener/tls",
        "{name: tls, address: {socket_address: {address: 127.0.0.1, port_value: 443}}, listener_filters: [{typed_config: {'@type': type.googleapis.com/v3.TlsInspector}}], filter_chains: %s}"
            .formatted(List.of(chains)));
  }

  private FakeProxy deliver(String name, Certificate certificate) {
    return proxy.put("secret/" + name, Configs.secret(name, certificate)).load(certificate);
  }

  private void answerProbesWith(Function<Probe, Certificate> served) {
    proxy.probes = ProbeRound.NONE;
    List<Probe> plan =
        HealthModel.probes(proxy.poll().outcome.memory().latest().admin(), FakeProxy.POLICY);
    proxy.probes =
        new ProbeRound(
            plan.stream()
                .map(
                    probe ->
                        new ProbeRound.Result(
                            probe, ProbeRound.Reach.CONNECTED, served.apply(probe)))
                .toList(),
            null);
    proxy.poll().probes = ProbeRound.NONE;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1b2c",
        "1B:2C",
        "00:1b:2c",
        "1b 2c",
        "0x1B2C",
        "serial=1B2C",
        "Serial Number: 6956 (0x1b2c)",
        "1B2C\n"
      })
  void takesSerialsAsToolsPrintThem(String serial) {
    listen(chain("", "cert"));
    assertThat(deliver("cert", NEW).settle().gate(ASK + serial)).isEqualTo("pass");
    assertThat(proxy.gate(ASK + "a")).isEqualTo("pending");
    assertThat(
            proxy.gate(
                "certificate?secret=cert&sha256=sha256 Fingerprint="
                    + NEW.sha256().toUpperCase(Locale.ROOT)))
        .isEqualTo("pass");
  }

  @Test
  void aCertificateThatIsDumpedAndNotLoadedFails() {
    listen(chain("", "cert"))
        .put("secret/cert", Configs.secret("cert", NEW))
        .load(OLD)
        .refuse("sds.cert.");
    assertThat(proxy.poll().gate(ASK + "1b2c")).isEqualTo("pending");
    assertThat(proxy.poll().gate(ASK + "1b2c")).isEqualTo("fail");
  }

  @Test
  void aHandshakeTellsWhichOfTwoSecretsWithOneCertificateIsLoaded() {
    listen(chain("server_names: [a.test]", "cert"), chain("server_names: [b.test]", "twin"));
    deliver("cert", NEW)
        .put("secret/twin", Configs.secret("twin", NEW))
        .load(OLD)
        .refuse("sds.cert.")
        .refuse("sds.twin.");
    assertThat(proxy.settle().gate(ASK + "1b2c")).isEqualTo("unknown");

    answerProbesWith(probe -> probe.serverName().equals("a.test") ? NEW : OLD);
    assertThat(proxy.settle().gate(ASK + "1b2c")).isEqualTo("pass");
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/twin");
  }

  @Test
  void anyAuthorityOfABundleCounts() {
    proxy
        .put("listener/tls", Configs.tlsListener("tls", "cert", "ca"))
        .put("secret/cert", Configs.secret("cert", OLD));
    proxy
        .put("secret/ca", Configs.bundle("ca", leaf("c1"), leaf("c2")))
        .load(OLD, leaf("c1"), leaf("c2"))
        .settle();
    assertThat(proxy.gate("certificate?secret=ca&serial=c2")).isEqualTo("pass");
    assertThat(proxy.gate("certificate?secret=ca&serial=c3")).isEqualTo("pending");
  }

  @Test
  void aChainThatTakesTheCertificatesClientsAwayShutsTheGate() {
    listen(chain("server_names: [shop.test]", "other"), chain("", "cert"));
    deliver("cert", NEW);
    assertThat(deliver("other", OLD).settle().gate(ASK + "1b2c")).isEqualTo("unknown");
    assertThat(proxy.gate(ASK + "1b2c&serverName=shop.test")).isEqualTo("fail");
    assertThat(proxy.gate(ASK + "1b2c&serverName=www.test")).isEqualTo("pass");
    assertThat(proxy.gate("certificate?secret=other&serial=0a")).isEqualTo("pass");
  }

  @Test
  void aChainForAnotherProtocolOrAddressMayMatch() {
    deliver("cert", NEW);
    deliver("other", OLD);
    assertThat(
            listen(chain("application_protocols: [h2]", "other"), chain("", "cert"))
                .settle()
                .gate(ASK + "1b2c"))
        .isEqualTo("unknown");
    assertThat(
            listen(chain("source_type: EXTERNAL", "other"), chain("", "cert"))
                .settle()
                .gate(ASK + "1b2c"))
        .isEqualTo("unknown");
    proxy.tlsContexts.remove(1);
    assertThat(deliver("other", leaf("0b", "blog.test")).settle().gate(ASK + "1b2c"))
        .isEqualTo("pass");
  }

  @Test
  void onlyAHandshakeSettlesWhichOfSeveralIsPicked() {
    listen(chain("", "other", "cert"));
    deliver("cert", NEW);
    assertThat(deliver("other", OLD).settle().gate(ASK + "1b2c")).isEqualTo("unknown");
    answerProbesWith(probe -> OLD);
    assertThat(proxy.gate(ASK + "1b2c")).isEqualTo("unknown");
    answerProbesWith(probe -> probe.rsaOnly() ? NEW : OLD);
    assertThat(proxy.poll().gate(ASK + "1b2c")).isEqualTo("pass");
  }

  @Test
  void aHandshakeProvesWhatDrainingHidesFromTheCount() {
    listen(chain("server_names: [a.test]", "cert"), chain("server_names: [b.test]", "cert"))
        .refuse("sds.cert.")
        .accept("sds.cert.");
    deliver("cert", NEW)
        .load(NEW)
        .load(OLD)
        .count("listener_manager.total_filter_chains_draining", 1);
    assertThat(proxy.settle().gate(ASK + "1b2c")).isEqualTo("unknown");
    answerProbesWith(probe -> probe.serverName().equals("a.test") ? NEW : OLD);
    assertThat(proxy.gate(ASK + "1b2c")).isEqualTo("unknown");
    answerProbesWith(probe -> NEW);
    assertThat(proxy.poll().gate(ASK + "1b2c")).isEqualTo("pass");
  }

  @Test
  void aProxyThatMerelyStillHoldsTheSecretIsNotAsked() {
    assertThat(
            FakeProxy.ask(
                    ASK + "1b2c",
                    List.of(
                        new Proxy("edge", Map.of(), deliver("cert", OLD).settle().assessment())),
                    proxy.now)
                .total())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "certificate?serial=1, not given: secret",
    "certificate?secret=cert, not given: which certificate",
    "certificate?secret=cert&serial=xyz, serial: xyz (expected",
    "certificate?secret=cert&sha256=1b2c, sha256: 1b2c (expected",
  })
  void refusesAnUnclearQuestion(String request, String message) {
    assertThatThrownBy(() -> proxy.poll().gate(request)).hasMessageStartingWith(message);
  }
}
