package dev.afterack.model.rules;

import static dev.afterack.model.Configs.tlsListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.evidence.Dumped;
import org.junit.jupiter.api.Test;

class SecretWatchIgnoredTest {
  private static final String WATCH = "watched_directory: {path: /tls},";
  private static final String WATCHED = TlsConfigs.files("/tls/crt", WATCH);

  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void findsItInListenersClustersAndStaticSecrets() {
    String pair =
        "{name: %s, tls_certificate: {" + WATCH + " certificate_chain: {filename: /tls/crt}}}";
    String trust = "{validation_context: {" + WATCH + " trusted_ca: {filename: /tls/ca}}}";
    proxy
        .put("listener/a", TlsConfigs.listener("a", WATCHED))
        .put("cluster/b", TlsConfigs.cluster("b", "", trust))
        .put("listener/c", tlsListener("c", "fixed"))
        .add("secret/fixed", Dumped.Phase.STATIC, "", pair.formatted("fixed"))
        .put("listener/d", tlsListener("d", "dynamic"))
        .put("secret/dynamic", pair.formatted("dynamic"))
        .put("listener/e", TlsConfigs.listener("e", TlsConfigs.files("/tls/crt", "")))
        .settle();
    assertThat(proxy.findings())
        .containsExactlyInAnyOrder(
            "warning secret-watch-ignored listener/a",
            "warning secret-watch-ignored cluster/b",
            "warning secret-watch-ignored secret/fixed");
  }

  @Test
  void isAnErrorOnceANewerUserHasReadOtherContents() {
    proxy.put("listener/a", TlsConfigs.listener("a", WATCHED));
    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls/crt", TlsConfigs.valid("0a", -1, 900)));
    proxy.poll().put("listener/b", TlsConfigs.listener("b", WATCHED));
    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls/crt", TlsConfigs.valid("0b", 0, 999)));
    assertThat(proxy.settle().findings())
        .containsExactly(
            "error secret-watch-ignored listener/a", "warning secret-watch-ignored listener/b");
  }

  @Test
  void makesOneFindingOfATemplate() {
    for (int i = 0; i < 30; i++) {
      proxy.put("cluster/c" + i, TlsConfigs.cluster("c" + i, "", WATCHED));
    }
    assertThat(proxy.settle().findings()).hasSize(1);
    assertThat(proxy.finding(FindingCode.SECRET_WATCH_IGNORED).related()).hasSize(30);
  }
}
