package dev.afterack.model.rules;

import static dev.afterack.model.Configs.bundle;
import static dev.afterack.model.Configs.certificate;
import static dev.afterack.model.Configs.secret;
import static dev.afterack.model.Configs.tlsListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Sync;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretNotLoadedTest {
  private static final Certificate OLD = certificate("0a");
  private static final Certificate NEW = certificate("0b");

  private final FakeProxy proxy =
      FakeProxy.healthy().put("listener/tls", tlsListener("tls", "cert")).accept("sds.cert.");

  @Test
  void provesASecretThatCertsShows() {
    proxy.put("secret/cert", secret("cert", OLD)).load(OLD).poll();

    assertThat(proxy.stateOf("secret/cert")).isEqualTo("effective");
    assertThat(proxy.assessment().certificates()).containsEntry("cert", OLD);
  }

  @Test
  void seesAWrongKeyAfterTheRetryWasAcked() {
    proxy
        .put("secret/cert", secret("cert", NEW))
        .load(OLD)
        .refuse("sds.cert.")
        .accept("sds.cert.")
        .settle();

    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/cert");
    assertThat(proxy.finding(FindingCode.SECRET_NOT_LOADED).message())
        .contains("serial b", "old certificate (serial a)");
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("rejected");
    assertThat(proxy.status("secret/cert").serving()).isTrue();
    assertThat(proxy.assessment().sync()).isEqualTo(Sync.ACKED);
    assertThat(proxy.assessment().certificates()).containsEntry("cert", OLD);

    proxy.tlsContexts.clear();
    assertThat(proxy.load(NEW).poll().findings()).isEmpty();
  }

  @Test
  void saysThatHandshakesFailWhenNothingOlderIsLoaded() {
    proxy.put("secret/cert", secret("cert", NEW)).settle();

    assertThat(proxy.finding(FindingCode.SECRET_NOT_LOADED).message()).contains("handshakes fail");
    assertThat(proxy.status("secret/cert").serving()).isFalse();
    assertThat(proxy.gate("readiness")).isEqualTo("pending");
  }

  @Test
  void isNotFooledByOneUserOfTwoHavingIt() {
    proxy
        .put("listener/second", tlsListener("second", "cert"))
        .put("secret/cert", secret("cert", NEW))
        .load(NEW)
        .load(OLD)
        .settle();

    assertThat(proxy.finding(FindingCode.SECRET_NOT_LOADED).message()).contains("only 1 of 2");
  }

  @Test
  void isNotFooledByAReusedSerial() {
    Certificate reissued =
        new Certificate("0a", "", OLD.notBefore().plusSeconds(60), OLD.notAfter(), List.of());

    assertThat(proxy.put("secret/cert", secret("cert", reissued)).load(OLD).settle().findings())
        .containsExactly("error secret-not-loaded secret/cert");
  }

  @Test
  void doesNotCountADrainingChainThatHoldsTheSameCertificateUnderAnotherName() {
    proxy
        .put("secret/former", secret("former", NEW))
        .put("secret/cert", secret("cert", NEW))
        .load(NEW)
        .count("listener_manager.total_filter_chains_draining", 1)
        .refuse("sds.cert.")
        .settle();

    assertThat(proxy.stateOf("secret/cert")).isEqualTo("unverified");
  }

  @Test
  void blamesACorruptBundleAndNotTheCertificateThatItBlocks() {
    proxy
        .put("listener/tls", tlsListener("tls", "cert", "ca"))
        .put("secret/cert", secret("cert", NEW))
        .put("secret/ca", bundle("ca"))
        .load(OLD, certificate("c0"))
        .refuse("sds.ca.")
        .settle();

    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/ca");
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("failed");
  }

  @Test
  void leavesASecretUnverifiedWhileItsContextWaitsForAnother() {
    proxy
        .put("listener/tls", tlsListener("tls", "cert", "ca"))
        .put("secret/cert", secret("cert", NEW))
        .settle();

    assertThat(proxy.findings()).containsExactly("error reference-missing secret/ca");
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("unverified");
  }

  @Test
  void keepsBlamingABundleWhenALaterCertificateIsKeptOutByIt() {
    proxy
        .put("listener/tls", tlsListener("tls", "cert", "ca"))
        .put("secret/cert", secret("cert", OLD))
        .put("secret/ca", bundle("ca", certificate("c1")))
        .load(OLD, certificate("c0"))
        .refuse("sds.ca.")
        .settle();
    proxy.put("secret/cert", secret("cert", NEW)).restartAfterack().settle();
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/ca");
  }

  @Test
  void sparesTheInnocentOfTwoSecretsThatShowOneCertificate() {
    proxy
        .put("listener/second", tlsListener("second", "other"))
        .put("secret/cert", secret("cert", NEW))
        .put("secret/other", secret("other", OLD))
        .accept("sds.other.")
        .load(NEW)
        .load(OLD)
        .poll();
    proxy.put("secret/other", secret("other", NEW)).refuse("sds.other.").refuse("sds.cert.");
    proxy.accept("sds.other.").accept("sds.cert.").settle().restartAfterack().settle();
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/other");
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("effective");
  }

  @Test
  void namesBothAsSuspectsAfterALateStart() {
    proxy
        .put("listener/second", tlsListener("second", "other"))
        .put("secret/cert", secret("cert", NEW))
        .put("secret/other", secret("other", NEW))
        .accept("sds.other.")
        .refuse("sds.other.")
        .refuse("sds.cert.")
        .load(NEW)
        .load(OLD)
        .settle();
    assertThat(proxy.finding(FindingCode.SECRET_NOT_LOADED).resource())
        .isEqualTo(ResourceKey.PROXY);
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("unverified");
    assertThat(proxy.stateOf("secret/other")).isEqualTo("unverified");
    assertThat(proxy.findings()).hasSize(1);
  }

  @Test
  void suspectsBothCertificatesOfAChainThatLoadsNeither() {
    String both =
        "{tls_certificate_sds_secret_configs: [{name: cert, sds_config: {ads: {}}}, {name: rsa, sds_config: {ads: {}}}]}";
    proxy
        .put("listener/tls", TlsConfigs.listener("tls", both))
        .put("secret/cert", secret("cert", NEW))
        .put("secret/rsa", secret("rsa", OLD))
        .settle();
    assertThat(proxy.finding(FindingCode.SECRET_NOT_LOADED).related()).hasSize(2);
    assertThat(proxy.findings()).hasSize(1);
  }

  @Test
  void doesNotCountAFileThatHoldsTheSameCertificate() {
    proxy.put("listener/files", TlsConfigs.listener("files", TlsConfigs.files("/tls.crt", "")));
    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls.crt", NEW));
    proxy.put("secret/cert", secret("cert", NEW)).load(OLD).settle();
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/cert");
  }

  @Test
  void keepsAProofWhileASecretWithTheSameCertificateDrains() {
    proxy.put("secret/cert", secret("cert", NEW)).refuse("sds.cert.").load(NEW).poll();
    proxy.put("secret/former", secret("former", NEW)).load(NEW).settle();
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("effective");
  }

  @Test
  void comparesWholeBundlesWhereCertsListsThem() {
    proxy.version = "1.38.0";
    proxy
        .put("listener/tls", tlsListener("tls", "cert", "ca"))
        .put("secret/cert", secret("cert", OLD))
        .put("secret/ca", bundle("ca", certificate("c0"), certificate("c2")))
        .load(OLD, certificate("c0"), certificate("c1"))
        .settle();
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/ca");
  }

  @Test
  void latchesARefusalThatLeavesTheDumpAsItWas() {
    proxy.put("secret/cert", secret("cert", OLD)).load(OLD).poll();
    proxy
        .dumps
        .get(ResourceType.SECRET)
        .replaceAll(
            was -> new Dumped(was.name(), was.phase(), "2", was.updatedAt(), was.content()));
    proxy.refuse("sds.cert.").settle().accept("sds.cert.").settle();
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/cert");
    assertThat(proxy.put("secret/cert", secret("cert", OLD)).poll().findings()).isEmpty();
  }

  @Test
  void saysSkippedOfASecretThatEnvoyNeverTried() {
    proxy
        .put("secret/cert", secret("cert", OLD))
        .load(OLD)
        .intend(
            "secret/cert",
            Intended.Delivery.NACKED,
            "2",
            secret("cert", NEW),
            "Failed to load private key")
        .settle();
    assertThat(proxy.findings()).containsExactly("error secret-not-loaded secret/cert");
    assertThat(proxy.finding(FindingCode.SECRET_NOT_LOADED).message())
        .contains("skipped")
        .doesNotContain("key");
  }
}
