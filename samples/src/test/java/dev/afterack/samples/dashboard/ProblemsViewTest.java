package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.dashboard.Tab.having;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An incident on real Envoys, from the page's side. */
class ProblemsViewTest {
  private static final String HTML_NAME = "<img src=x id=injected>/cert";
  private static final String HTML_DOMAIN = "<b id=injected>";

  private final Certificate authority = Certificate.authority("Shop CA");
  private final Certificate old = authority.issue("shop.test");
  private final Certificate renewed = authority.issue("shop.test");
  private Tab tab;
  private Page page;

  @Test
  void aProblemAppearsLeadsToItsEvidenceAndClears() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Envoy first = startEnvoy(bed, "edge-1");
      Envoy second = startEnvoy(bed, "edge-2");
      Site site = Site.watching(bed);
      tab = bed.own(new Tab(site.uri()));
      tab.expectFailedRequests("401");
      page = tab.go("").page();

      signIn();
      assertThat(page.locator("h1")).hasText("No problems on 2 proxies");
      page.evaluate("window.neverReloaded = true");
      tab.audit("problems-none");

      first.xds().push(secret(HTML_NAME, renewed.withKeyOf(old))).nacked();
      second
          .xds()
          .push(
              routesTo("routes", "app")
                  .with(
                      "virtual_hosts: [{name: twice, domains: ['%1$s', '%1$s']}]"
                          .formatted(HTML_DOMAIN)))
          .nacked();
      assertThat(having(tab.rows("Problems"), "config-rejected")).containsText(HTML_DOMAIN);
      followProblemToEvidence();

      first.xds().push(secret(HTML_NAME, renewed)).acked();
      assertThat(having(tab.rows("Problems"), "secret-not-loaded")).hasCount(0);
      assertThat(having(tab.rows("Recently ended"), "secret-not-loaded")).isVisible();

      second.stop();
      seeThatItIsUnknown();
      loseAndRegain(site);
      assertThat(page.evaluate("window.neverReloaded")).isEqualTo(true);
    }
  }

  @Test
  void withoutSourcesThePagesSayHowToAddOne() {
    try (var bed = new TestBed(Protocol.DELTA)) {
      tab = bed.own(Tab.signedIn(Site.with(bed).uri()));
      for (String view : List.of("#/", "#/proxies", "#/sources")) {
        assertThat(tab.go(view).page().locator("main")).containsText("afterack serve --admin");
      }
      assertThat(tab.page().locator("h1")).hasText("No sources yet");
      tab.audit("sources-none");
      assertThat(tab.go("#/gates").page().locator(".gate-answer")).containsText("No proxy");
    }
  }

  private void signIn() {
    page.getByLabel("Token").fill("not-the-token");
    page.keyboard().press("Enter");
    assertThat(page.locator("[role=alert]")).hasText("The server refused that token.");
    page.getByLabel("Token").fill(Site.TOKEN);
    page.keyboard().press("Enter");
    assertThat(page.locator("header")).containsText("Live");
    page.reload();
  }

  private void followProblemToEvidence() {
    Locator problem = having(tab.rows("Problems"), "secret-not-loaded");
    assertThat(problem).containsText(HTML_NAME);
    assertThat(problem.locator("a.resource"))
        .hasAttribute("href", "#/resources/secret/%3Cimg%20src%3Dx%20id%3Dinjected%3E%2Fcert");
    assertThat(page.locator("#injected")).hasCount(0);
    tab.audit("problems");

    problem.getByText("1 of 2 proxies").click();
    assertThat(tab.rows("Proxies")).containsText("failing for");
    assertThat(page.locator("#injected")).hasCount(0);
    page.goBack();

    problem.locator("a").first().click();
    assertThat(having(page.locator("details[open] figure"), renewed.serial()).first()).isVisible();
    assertThat(page.locator("#injected")).hasCount(0);
    page.goBack();
  }

  private void seeThatItIsUnknown() {
    assertThat(tab.rows("Unknown proxies")).containsText("edge-2");
    assertThat(page.locator("h1")).hasText("1 of 2 proxies cannot be seen");
    page.click("text=1 of 3 sources failing");
    assertThat(tab.rows("Sources")).containsText("Nothing listens");
    page.click("text=Clear filters");
    assertThat(tab.rows("Sources")).hasCount(3);
    tab.audit("sources");
    tab.go("#/proxies");
    assertThat(tab.rows("Proxies").first()).containsText("too old");
    tab.audit("proxies");
  }

  private void loseAndRegain(Site site) {
    Locator link = tab.rows("Proxies").locator("a").first();
    link.focus();
    tab.expectFailedRequests("502", "net::ERR_");
    site.close();
    assertThat(page.locator("[role=alert]")).hasText("Cannot reach the Afterack server.");
    assertThat(page).hasTitle("Offline · Proxies · Afterack");
    tab.audit("lost");

    site.restart();
    assertThat(page.locator("header")).containsText("Live");
    assertThat(page.locator("[role=alert]")).hasCount(0);
    assertThat(having(tab.rows("Proxies"), "edge-2").locator("a").first()).isFocused();
  }

  private Envoy startEnvoy(TestBed bed, String name) {
    Envoy envoy = bed.envoy(name);
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls(HTML_NAME),
            secret(HTML_NAME, old),
            routesTo("routes", "app"),
            cluster("app"),
            endpoints("app", bed.backend("app").address()));
    return envoy.start();
  }
}
