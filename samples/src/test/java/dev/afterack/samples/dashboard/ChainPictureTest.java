package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.secret;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ChainPictureTest {
  private static final String REVIEWS = "outbound|9080|v1|reviews.bookinfo.svc.cluster.local";
  private static final String HTML = "<img src=x id=injected>";
  private static final String OTHER_SOURCE =
      "rds: {config_source: {resource_api_version: null, initial_fetch_timeout: 1s}}";
  private static final String PLACES =
      "boxes => boxes.map(box => box.dataset.node + box.querySelector('g').getAttribute('transform'))";

  @Test
  void realFaultsAreMarkedOnTheirLinks() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.STATE_OF_THE_WORLD)) {
      Certificate ca = Certificate.authority("Shop CA");
      Certificate good = ca.issue("shop.test");
      Backend app = bed.backend("app");
      Envoy envoy = bed.envoy("edge");
      HttpListener web =
          envoy
              .listener("web", "routes")
              .withTls("shop-cert")
              .withFilter(WasmPlugin.inline("stamp", WasmModule.stamping("1")).httpFilter());
      envoy.xds().push(web, secret("shop-cert", good), routesTo(REVIEWS, REVIEWS));
      envoy.xds().push(cluster(REVIEWS), endpoints(REVIEWS, app.address()));
      envoy.start();
      Tab tab = bed.own(Tab.signedIn(Site.watching(bed, "--grace=1s").uri())).go("#/proxies/edge");
      Page page = tab.page();
      Locator boxes = page.locator(".picture .box");
      assertThat(page.locator(".overview .status").first()).hasText("ok");
      assertThat(boxes).hasCount(8);
      assertThat(broken(page)).hasCount(0);
      WasmPlugin unfetchable =
          WasmPlugin.remote("sign-in", WasmModule.guard(), REVIEWS, "/v1.wasm");
      envoy.xds().push(web.withFilter(unfetchable.httpFilter()));
      assertThat(broken(page))
          .hasAttribute("data-to", "wasm/filters/listener/web/all connections/sign-in");

      Object places = boxes.evaluateAll(PLACES);
      box(page, "secret/shop-cert").focus();

      envoy.xds().push(secret("shop-cert", ca.issue("shop.test").withKeyOf(good)));
      assertThat(brokenTo(page, "secret/shop-cert")).hasCount(1);
      assertThat(boxes.evaluateAll(PLACES)).as("places after a live update").isEqualTo(places);
      page.keyboard().press("Enter");
      assertThat(page.locator(".focused")).containsText("shop-cert");
      assertThat(page.url()).endsWith("focus=secret%2Fshop-cert");

      envoy.xds().push(routesTo(REVIEWS, HTML)).acked();
      envoy.xds().push(envoy.listener("api", "routes").withManager(OTHER_SOURCE));
      assertThat(brokenTo(page, "cluster/" + HTML)).hasAttribute("data-from", "route/routes");
      assertThat(brokenTo(page, "route/routes"))
          .hasAttribute("data-from", "filters/listener/api/all connections");

      assertThat(broken(page)).hasCount(4);

      tab.go("#/");
      Tab.having(tab.rows("Problems"), "cluster " + HTML)
          .getByText("reference-missing")
          .first()
          .click();
      assertThat(page.locator(".finding[open] figure").first()).isInViewport();
      assertThat(box(page, "cluster/" + HTML)).hasAttribute("aria-current", "true");
      assertThat(box(page, "cluster/" + HTML).locator(".name")).hasText(HTML);
      page.getByText("As text").click();
      assertThat(page.getByLabel("The chain as text"))
          .containsText("Broken: route table routes uses cluster " + HTML);
      assertThat(page.locator("#injected")).hasCount(0);
      page.getByText("As text").click();
      tab.audit("chain");

      envoy.xds().push(secret("shop-cert", good), routesTo(REVIEWS, REVIEWS));
      assertThat(brokenTo(page, "secret/shop-cert")).hasCount(0);
      envoy.xds().remove(ResourceType.LISTENER, "api").push(web);
      assertThat(broken(page)).hasCount(0);
    }
  }

  @Test
  void fiveThousandClustersAreFoldedAndAnyCanBeTraced() {
    try (var fleet = new LargeFleet();
        Tab tab = Tab.signedIn(fleet.uri())) {
      Page page = tab.go("#/proxies/" + LargeFleet.GIANT).page();
      assertThat(brokenTo(page, "cluster/service-4242")).hasCount(1);
      assertThat(box(page, "more/cluster")).containsText(Pattern.compile("4,99\\d more clusters"));
      assertThat(tab.rows("Resources")).hasCount(50);
      assertThat(tab.nodes()).isLessThan(LargeFleet.MAX_NODES);
      assertThat(tab.largestAnswer()).isLessThan(LargeFleet.MAX_ANSWER_BYTES);

      box(page, "more/cluster").click();
      page.getByLabel("Search resources").fill("service-3777");
      page.getByLabel("Trace cluster service-3777").click();
      page.reload();
      assertThat(box(page, "cluster/service-3777")).hasAttribute("aria-current", "true");
      assertThat(brokenTo(page, "cluster/service-4242")).hasCount(1);
      tab.audit("chain-large");
    }
  }

  private static Resource routesTo(String first, String second) {
    return routes(
        "routes",
        "[{match: {prefix: /a}, route: {cluster: '%s'}}, {match: {prefix: /}, route: {cluster: '%s'}}]"
            .formatted(first, second));
  }

  private static Locator box(Page page, String id) {
    return page.locator(".picture [data-node='" + id + "']");
  }

  private static Locator broken(Page page) {
    return page.locator(".picture .broken");
  }

  private static Locator brokenTo(Page page, String id) {
    return page.locator(".picture .broken[data-to='" + id + "']:has(.mark)");
  }
}
