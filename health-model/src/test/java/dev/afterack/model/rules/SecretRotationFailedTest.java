package dev.afterack.model.rules;

import static dev.afterack.model.Configs.certificate;
import static dev.afterack.model.Configs.secret;
import static dev.afterack.model.Configs.tlsListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.content.Certificate;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SecretRotationFailedTest {
  private static final String FAILED = "sds.cert.key_rotation_failed";
  private static final Certificate OLD = certificate("0a");

  private final FakeProxy proxy =
      FakeProxy.healthy()
          .put("listener/tls", tlsListener("tls", "cert"))
          .put("secret/cert", secret("cert", OLD))
          .accept("sds.cert.")
          .load(OLD);

  @Test
  void warnsOfAMissingFileUntilTheSecretIsUpdated() {
    proxy.poll().count(FAILED, 2).settle().restartAfterack().pollFor(Duration.ofMinutes(10));
    assertThat(proxy.findings()).containsExactly("warning secret-rotation-failed secret/cert");
    assertThat(proxy.put("secret/cert", secret("cert", OLD)).poll().findings()).isEmpty();
  }

  @Test
  void seesAfterALateStartThatNoRotationEverWorked() {
    assertThat(proxy.count(FAILED, 1).settle().findings())
        .containsExactly("warning secret-rotation-failed secret/cert");
  }

  @Test
  void isAnErrorOnceAnotherCertificateIsLoadedThanTheFilesHold() {
    proxy.poll().put("secret/cert", secret("cert", certificate("0b"))).count(FAILED, 1).settle();
    assertThat(proxy.findings()).containsExactly("error secret-rotation-failed secret/cert");
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("failed");
  }

  @Test
  void staysQuietWhenTheKeyFollowsWithinAnInterval() {
    proxy.poll().count(FAILED, 1).put("secret/cert", secret("cert", OLD));
    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.restartAfterack().settle().findings()).isEmpty();
  }

  @Test
  void saysWhatToAdmitWhereTheCounterIsHidden() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    assertThat(proxy.poll().assessment().visibility())
        .anyMatch(spot -> spot.fix().contains("key_rotation_failed"));
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("effective");
  }

  @Test
  void healsByCertsAloneWhereARotationMovesNoTime() {
    proxy.version = "1.36.4";
    Certificate renewed = certificate("0b");
    proxy.poll().put("secret/cert", secret("cert", renewed)).count(FAILED, 1).settle();
    proxy.tlsContexts.clear();
    assertThat(proxy.load(renewed).settle().findings()).isEmpty();
  }
}
