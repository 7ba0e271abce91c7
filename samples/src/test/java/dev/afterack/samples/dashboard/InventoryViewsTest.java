package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.dashboard.Tab.having;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static dev.afterack.samples.testbed.Resources.upstreamTls;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import dev.afterack.samples.testbed.Yaml;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class InventoryViewsTest {
  private static final String HTML = "<img src=x id=injected>";

  @Test
  void aWrongKeyShowsDeliveredBesideLoadedAndClears() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Certificate ca = Certificate.authority("CA");
      Certificate old = ca.issue("shop.test", Duration.ofDays(-60), Duration.ofDays(30));
      Certificate renewed = ca.issue("shop.test");
      Certificate onDisk = ca.issue("admin.test", Duration.ofDays(-88), Duration.ofDays(2));
      Certificate inline = ca.issue("inline.test", Duration.ofDays(-9), Duration.ofDays(-1));
      Path pem = bed.write(bed.directory().resolve("tls.crt"), onDisk.pem());
      Path key = bed.write(bed.directory().resolve("tls.key"), onDisk.keyPem());
      Envoy good = bed.envoy("edge-1");
      Envoy bad = bed.envoy("edge-2");
      for (Envoy envoy : List.of(good, bad)) {
        envoy
            .xds()
            .push(
                staticCluster("app", bed.freeAddress()).with(upstreamTls(HTML)),
                trustBundle(HTML, ca, Certificate.authority("next CA")),
                routesTo("routes", "app"),
                envoy.listener("web", "routes").withTls("shop"),
                secret("shop", old));
      }
      good.xds()
          .push(
              good.listener("files", "routes")
                  .withTls("unused")
                  .withTlsContext(ownPair("filename", pem.toString(), key.toString())),
              good.listener("pasted", "routes")
                  .withTls("unused")
                  .withTlsContext(ownPair("inline_string", inline.pem(), inline.keyPem())));
      good.start();
      bad.start();
      Tab tab = bed.own(Tab.signedIn(Site.watching(bed).uri())).go("#/certificates");
      Page page = tab.page();
      Locator rows = tab.rows("Certificates");
      Locator shop = having(rows, "shop.test");
      assertThat(states(shop)).hasText("loaded 2 of 2");
      assertThat(states(having(rows, HTML))).hasText("loaded 2 of 2");
      assertThat(page.locator("#injected")).hasCount(0);
      assertThat(rows).containsText(new String[] {"expired", "expiring", "", ""});
      assertThat(having(rows, pem.toString())).containsText("loaded" + serial(onDisk));
      assertThat(having(rows, "listener/pasted")).containsText("loaded" + serial(inline));

      bad.xds().push(secret("shop", renewed.withKeyOf(old)));
      assertThat(states(rows.first())).hasText("not loaded 1 of 2loaded 1 of 2");
      assertThat(shop.locator("dl"))
          .hasText("delivered" + serial(renewed) + "loaded" + serial(old));
      assertThat(shop).not().containsText("versions are in use");
      assertThat(shop.getByText("Gate on the delivered one"))
          .hasAttribute("href", "#/gates?gate=certificate&secret=shop&serial=" + serial(renewed));
      tab.audit("certificates");
      shop.getByText("edge-2").click();
      assertThat(page.locator("details[open]").first()).containsText("secret-not-loaded");
      page.goBack();

      page.getByLabel("Search name").fill("serial=" + renewed.serial().toUpperCase(Locale.ROOT));
      assertThat(rows).hasCount(1);
      bad.xds().push(secret("shop", renewed));
      assertThat(shop.locator("dl")).hasText("loaded" + serial(renewed));

      bad.stop();
      assertThat(states(shop)).hasText("unknown 1 of 2");
      assertThat(shop.locator("dl")).hasText("last seen" + serial(renewed));
      assertThat(page.locator(".inventory .notice")).containsText("1 of 2 proxies");
      assertThat(tab.go("#/wasm").page().locator(".empty")).containsText("No proxy has been seen");
      tab.audit("wasm-empty");
    }
  }

  @Test
  void aFilterThatNeverLoadsStandsBesideOneThatDoes() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Backend registry = bed.backend("registry");
      WasmModule stamp = WasmModule.stamping("v1");
      WasmModule guard = WasmModule.guard();
      WasmModule late = WasmModule.stamping("late");
      registry.serve("/auth.wasm", WasmModule.corrupt().bytes());
      registry.serve("/late.wasm", late.bytes());
      Envoy envoy = bed.envoy("edge");
      envoy
          .xds()
          .push(
              staticCluster("app", bed.backend("app").address()),
              staticCluster("registry", registry.address()),
              routesTo("routes", "app"),
              envoy
                  .listener("web", "routes")
                  .withFilter(WasmPlugin.inline(HTML, stamp).failOpen().httpFilter())
                  .withFilter(
                      WasmPlugin.remote("auth", guard, "registry", "/auth.wasm?token=hush")
                          .httpFilter()));
      envoy.start();
      Tab tab = bed.own(Tab.signedIn(Site.watching(bed).uri())).go("#/wasm");
      Locator rows = tab.rows("Wasm plugins");
      assertThat(states(rows)).hasText(new String[] {"not loaded 1 of 1", "loaded 1 of 1"});
      assertThat(rows.first()).containsText("requests are refused with 503");
      assertThat(rows.first()).containsText("URL is redactedsha256 " + guard.sha256());
      assertThat(rows.first()).containsText("short");
      assertThat(rows.last()).containsText(HTML);
      assertThat(rows.last()).containsText("inline codefail-opentraffic would skip it");
      assertThat(tab.page().locator("#injected")).hasCount(0);

      registry.hang();
      envoy
          .xds()
          .push(
              envoy
                  .listener("api", "routes")
                  .withFilter(
                      WasmPlugin.remote("late", late, "registry", "/late.wasm").httpFilter()));
      assertThat(states(having(rows, "late.wasm"))).hasText("fetching 1 of 1");
      tab.audit("wasm");
      registry.recover();
      assertThat(states(having(rows, "late.wasm"))).hasText("loaded 1 of 1");

      tab.page().getByLabel("States").getByText("not loaded").click();
      assertThat(rows).hasCount(1);
    }
  }

  private static Locator states(Locator rows) {
    return rows.locator(".load-states");
  }

  private static String serial(Certificate certificate) {
    return new BigInteger(certificate.serial(), 16).toString(16);
  }

  private static String ownPair(String field, String chain, String key) {
    return "common_tls_context: {tls_certificate_sds_secret_configs: null, tls_certificates: [{certificate_chain: {%1$s: %2$s}, private_key: {%1$s: %3$s}}]}"
        .formatted(field, Yaml.quote(chain), Yaml.quote(key));
  }
}
