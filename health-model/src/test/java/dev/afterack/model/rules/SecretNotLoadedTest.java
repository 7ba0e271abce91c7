package dev.afterack.model.rules;

import static dev.afterack.model.Configs.bundle;
import static dev.afterack.model.Configs.certificate;
import static dev.afterack.model.Configs.secret;
import static dev.afterack.model.Configs.tlsListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Sync;
import dev.afterack.model.content.Certificate;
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
}
