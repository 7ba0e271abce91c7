package dev.afterack.model.rules;

import static dev.afterack.model.Configs.bundle;
import static dev.afterack.model.Configs.certificate;
import static dev.afterack.model.Configs.secret;
import static dev.afterack.model.Configs.tlsListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.TlsContext;
import java.util.List;
import org.junit.jupiter.api.Test;

class CertificateExpiredTest {
  private static final Certificate EXPIRED = TlsConfigs.valid("0e", -900, -1);
  private static final Certificate VALID = certificate("0a");

  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void judgesWhatIsLoadedAndNotWhatWasDelivered() {
    proxy.put("listener/tls", tlsListener("tls", "cert")).put("secret/cert", secret("cert", VALID));
    assertThat(proxy.load(EXPIRED).settle().findings())
        .contains("error certificate-expired secret/cert");

    proxy.tlsContexts.clear();
    proxy.put("secret/cert", secret("cert", EXPIRED)).load(VALID);
    assertThat(proxy.settle().findings()).containsExactly("error secret-not-loaded secret/cert");
  }

  @Test
  void judgesAFileByCertsAndIgnoresWhatAReplacedChainStillHolds() {
    proxy.put("listener/tls", TlsConfigs.listener("tls", TlsConfigs.files("/tls.crt", "")));
    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls.crt", EXPIRED));
    assertThat(proxy.settle().findings()).containsExactly("error certificate-expired listener/tls");
    assertThat(proxy.assessment().certificates()).containsEntry("/tls.crt", EXPIRED);

    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls.crt", VALID));
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void ignoresASecretThatNothingActiveUses() {
    assertThat(
            proxy.put("secret/former", secret("former", EXPIRED)).load(EXPIRED).settle().findings())
        .isEmpty();
    assertThat(proxy.assessment().certificates()).isEmpty();
  }

  @Test
  void takesABundleForExpiredOnlyWhenAllOfItIs() {
    proxy
        .put("listener/tls", tlsListener("tls", "cert", "ca"))
        .put("secret/cert", secret("cert", VALID));
    proxy.put("secret/ca", bundle("ca", EXPIRED, VALID)).load(VALID, EXPIRED, VALID);
    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.assessment().certificates()).containsEntry("ca", VALID);

    proxy.tlsContexts.clear();
    proxy.put("secret/ca", bundle("ca", EXPIRED)).load(VALID, EXPIRED);
    assertThat(proxy.settle().findings()).containsExactly("error certificate-expired secret/ca");
  }

  @Test
  void doesNotJudgeABundleInAFileByItsFirstCertificate() {
    proxy.version = "1.36.2";
    proxy.put(
        "cluster/api",
        TlsConfigs.cluster("api", "", "{validation_context: {trusted_ca: {filename: /ca.crt}}}"));
    proxy.tlsContexts.add(
        new TlsContext(List.of(), List.of(new TlsContext.Loaded("/ca.crt", EXPIRED))));
    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void judgesInlineDataByTheDumpAlone() {
    String inline =
        "{tls_certificates: [{certificate_chain: {'@certificates': [%s]}}]}"
            .formatted(EXPIRED.toValue());
    assertThat(proxy.put("cluster/api", TlsConfigs.cluster("api", "", inline)).settle().findings())
        .containsExactly("error certificate-expired cluster/api");
    assertThat(proxy.assessment().certificates()).containsKey("cluster/api");
  }
}
