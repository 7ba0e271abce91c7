package dev.afterack.model.rules;

import static dev.afterack.model.rules.WasmProxy.DRAINING;
import static dev.afterack.model.rules.WasmProxy.FETCHES;
import static dev.afterack.model.rules.WasmProxy.fetchAndStartVm;
import static dev.afterack.model.rules.WasmProxy.filter;
import static dev.afterack.model.rules.WasmProxy.inline;
import static dev.afterack.model.rules.WasmProxy.remote;
import static dev.afterack.model.rules.WasmProxy.send;
import static dev.afterack.model.rules.WasmProxy.serve;
import static dev.afterack.model.rules.WasmProxy.startVm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.TlsContext;
import dev.afterack.model.inventory.CertificateItem;
import dev.afterack.model.inventory.Inventory;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class StocktakingTest {
  private static final String FILE = TlsConfigs.files("/tls/crt", "");

  @Test
  void aFileThatThousandsOfClustersShareIsOneItem() {
    FakeProxy proxy = FakeProxy.healthy();
    TlsContext loaded = TlsConfigs.loadedFile("/tls/crt", TlsConfigs.valid("0a", -1, 900));
    for (int i = 0; i < 5_000; i++) {
      proxy.put("cluster/c" + i, TlsConfigs.cluster("c" + i, "", FILE)).tlsContexts.add(loaded);
    }
    Inventory first = proxy.poll().assessment().inventory();
    assertThat(certificates(proxy)).containsExactly("/tls/crt loaded [] [a]");
    assertThat(first.certificates().get(0).users().count()).isEqualTo(5_000);
    assertThat(proxy.poll().assessment().inventory()).isSameAs(first);
  }

  @Test
  void aFileIsLoadedOnlyWhereCertsShowsItsNewestContents() {
    FakeProxy proxy = FakeProxy.healthy().put("listener/a", TlsConfigs.listener("a", FILE));
    assertThat(certificates(proxy.poll())).containsExactly("/tls/crt unverified [] []");
    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls/crt", TlsConfigs.valid("0a", -1, 900)));
    proxy.poll().put("listener/b", TlsConfigs.listener("b", FILE));
    proxy.tlsContexts.add(TlsConfigs.loadedFile("/tls/crt", TlsConfigs.valid("0b", 0, 999)));
    assertThat(certificates(proxy.settle()))
        .containsExactly("/tls/crt not-loaded [b] [a]", "/tls/crt unverified [] []");
  }

  @Test
  void aSecretThatNeverCameIsListed() {
    FakeProxy proxy = FakeProxy.healthy().put("listener/a", Configs.tlsListener("a", "absent"));
    assertThat(certificates(proxy.outlastGrace().settle())).containsExactly("absent missing [] []");
  }

  @Test
  void aCrashedPluginIsNotLoadedThoughItsVmIsCounted() {
    FakeProxy proxy = startVm(serve(WasmProxy.create(), filter(inline("auth", "a")))).poll();
    assertThat(plugins(proxy)).containsExactly("auth loaded");
    assertThat(plugins(send(proxy, 63, 1).settle().poll())).containsExactly("auth crashed");
  }

  @Test
  void neitherOfTwoSuspectsIsCalledCrashedOrLoaded() {
    FakeProxy proxy =
        serve(WasmProxy.create(), filter(inline("one", "a")), filter(inline("two", "b")));
    send(startVm(startVm(proxy)).poll(), 63, 1).settle().poll();
    assertThat(plugins(proxy)).containsExactly("one unverified", "two unverified");
  }

  @Test
  void aCrashIsNotBlamedOnAPluginWhoseDescriptionBeginsAlike() {
    String reloading = inline("auth", "a") + ", failure_policy: FAIL_RELOAD";
    String namesake =
        "{name: auth, typed_config: %s}".formatted(WasmProxy.config(inline("auth", "b")));
    FakeProxy proxy =
        startVm(startVm(serve(WasmProxy.create(), filter(reloading), namesake))).poll();
    proxy.count("wasm.auth.vm_reload_success", 1).settle();
    assertThat(plugins(proxy)).filteredOn(line -> line.endsWith("crashed")).hasSize(1);
  }

  @Test
  void anOutdatedPluginBecomesUnknownWithItsProxy() {
    FakeProxy proxy =
        fetchAndStartVm(serve(WasmProxy.create(), filter(remote("auth", "old")))).poll();
    serve(proxy, filter(remote("auth", "new"))).count(FETCHES, 1).count(DRAINING, 1).settle();
    assertThat(plugins(proxy)).containsExactly("auth outdated");
    proxy.adminFailure = PollFailure.Cause.REFUSED;
    assertThat(plugins(proxy.pollFor(Duration.ofMinutes(1)))).containsExactly("auth unknown");
  }

  @Test
  void theFingerprintOfInlineCodeIsLeftOut() {
    FakeProxy proxy = startVm(serve(WasmProxy.create(), filter(inline("auth", "f1n6er")))).poll();
    assertThat(proxy.assessment().inventory().toString()).contains("auth").doesNotContain("f1n6er");
  }

  @Test
  void withoutAVmCountAPluginIsUnverified() {
    FakeProxy proxy = serve(WasmProxy.create(), filter(inline("auth", "a")));
    proxy.version = "1.36.4";
    assertThat(plugins(proxy.settle())).containsExactly("auth unverified");
  }

  private static List<String> certificates(FakeProxy proxy) {
    return proxy.assessment().inventory().certificates().stream()
        .map(StocktakingTest::line)
        .toList();
  }

  private static String line(CertificateItem item) {
    return "%s %s %s %s"
        .formatted(
            item.name(),
            item.state().word(),
            item.delivered().stream().map(Certificate::serial).toList(),
            item.loaded().stream().map(Certificate::serial).toList());
  }

  private static List<String> plugins(FakeProxy proxy) {
    return proxy.assessment().inventory().plugins().stream()
        .map(item -> item.config().name() + " " + item.state().word())
        .toList();
  }
}
