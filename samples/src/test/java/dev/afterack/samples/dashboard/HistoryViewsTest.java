package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** The Timeline, and one resource across the fleet. */
class HistoryViewsTest {
  private static final String HTML = "<img src=x id=injected>";

  @Test
  void aBadPushIsToldAndItsLastGoodOutlivesARestart() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      List<Envoy> envoys = List.of(bed.envoy("edge-1"), bed.envoy("edge-2"));
      for (Envoy envoy : envoys) {
        envoy
            .xds()
            .push(
                envoy.listener("web", "routes"),
                routesTo("routes", "app"),
                staticCluster("app"),
                staticCluster("next"));
        envoy.start();
      }
      Site site = Site.watching(bed);
      Tab tab = bed.own(Tab.signedIn(site.uri())).go("#/resources/route/routes?against=last-good");
      Page page = tab.page();
      Locator diff = page.locator("#diff");
      assertThat(page.getByLabel("In effect")).containsText("2 of 2 proxies");
      assertThat(diff).containsText("No last good contents are kept");
      diff.getByText("Intended").click();
      assertThat(diff).containsText("the same as the intended ones");

      envoys.get(0).xds().push(routesTo("routes", HTML)).acked();
      envoys
          .get(1)
          .xds()
          .push(
              Resources.routes(
                  "routes",
                  "[{match: {safe_regex: {regex: '(" + HTML + "'}}, route: {cluster: next}}]"));
      assertThat(Tab.having(tab.rows("Holders"), "edge-2")).containsText("rejected");
      page.getByLabel("Diff on edge-2").last().click();
      assertThat(diff.locator("del").first()).containsText("safe_regex");
      assertThat(diff.locator("ins").last()).containsText("cluster: \"app\"");
      assertThat(diff.locator(".excerpt")).containsText(HTML);
      assertThat(tab.rows("Contents")).hasCount(2);
      assertThat(page.getByLabel("Accepted")).containsText("1 of 2 proxies");
      assertThat(page.locator(".rollout .strip-key code")).hasCount(2);
      assertThat(page.getByText("Ask a gate"))
          .hasAttribute(
              "href", "#/gates?gate=effective&resource=route%2Froutes&proxy=edge-2&intended=true");
      assertThat(page.locator("#injected")).hasCount(0);
      tab.audit("resource");

      tab.expectFailedRequests("404", "502", "503", "ERR_");
      site.restart();
      tab.go("#/resources/route/routes?proxy=edge-1&against=last-good");
      assertThat(diff.locator("del")).containsText("cluster: \"app\"");
      assertThat(diff.locator("ins")).containsText(HTML);

      envoys.get(1).stop();
      tab.go("#/timeline");
      Locator rows = tab.rows("Transitions");
      assertThat(Tab.having(rows, "Afterack was not running")).hasCount(1);
      assertThat(Tab.having(rows, "config-rejected").first()).containsText(HTML);
      assertThat(page.locator(".strip-track .strip-fill.unknown").last()).isVisible();
      assertThat(page.locator(".strip-track [title^='Afterack was not running']")).isVisible();
      assertThat(page.locator("#injected")).hasCount(0);
      tab.audit("timeline");

      page.getByLabel("Kind").selectOption("restart");
      assertThat(rows).hasCount(1);
      tab.go("#/timeline?proxy=nobody&since=48h&until=47h");
      assertThat(page.locator(".empty")).containsText("No transition is recorded");
      tab.audit("timeline-empty");
      page.goBack();
      page.goBack();
      assertThat(Tab.having(rows, "config-rejected").first()).isVisible();
    }
  }

  @Test
  void aPushToTwoThousandProxiesIsAFewRows() {
    try (var fleet = new LargeFleet();
        Tab tab = Tab.signedIn(fleet.uri())) {
      fleet.breakAll();
      tab.go("#/timeline");
      Locator wave = Tab.having(tab.rows("Transitions"), "1,999 proxies");
      assertThat(wave).containsText("service-1");
      Assertions.assertThat(tab.rows("Transitions").count()).isLessThan(20);

      wave.getByText("1,999 proxies").click();
      assertThat(tab.page().getByLabel("Pages")).containsText("1–50 of 1,999");
      Assertions.assertThat(tab.nodes()).isLessThan(LargeFleet.MAX_NODES);

      tab.go("#/resources/cluster/service-2");
      assertThat(tab.page().getByLabel("Pages")).containsText("1–50 of 2,000");
      assertThat(tab.page().locator(".rollout canvas")).isVisible();
      Assertions.assertThat(tab.nodes()).isLessThan(LargeFleet.MAX_NODES);
      tab.audit("resource-large");
      Assertions.assertThat(tab.largestAnswer()).isLessThan(LargeFleet.MAX_ANSWER_BYTES);
    }
  }
}
