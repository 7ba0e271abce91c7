package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.dashboard.Tab.having;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeFleetTest {
  private static final int MAX_FIRST_LOAD_BYTES = 300_000;
  private static final int REQUESTS_OF_A_REFRESH = 4;

  private Tab tab;
  private Page page;

  @Test
  void noViewFetchesOrDrawsMoreThanAPage() {
    try (var fleet = new LargeFleet();
        Tab opened = Tab.signedIn(fleet.uri())) {
      tab = opened.go("#/");
      page = tab.page();
      assertThat(having(tab.rows("Problems"), "service-1")).containsText("20 of 2,000 proxies");
      assertThat(tab.rows("Unknown proxies")).hasCount(5);
      long firstLoad = tab.network().fetches().stream().mapToLong(PrefixProxy.Fetch::bytes).sum();
      assertThat(firstLoad).isBetween(10_000L, (long) MAX_FIRST_LOAD_BYTES);
      System.out.println("first load: " + firstLoad + " bytes");
      withinAPage("problems");
      tab.audit("problems-large");

      filterProxies();
      find();
      tab.go("#/sources");
      assertThat(page.getByLabel("Pages")).containsText("1–50 of 2,000");
      withinAPage("sources");

      pauseAndHide();
      storm(fleet);
      tab.go("#/gates");
      assertThat(page.locator(".gate .pager")).containsText("of 2,000");
      withinAPage("gates");
    }
  }

  private void filterProxies() {
    tab.go("#/proxies");
    assertThat(page.getByLabel("Pages")).containsText("1–50 of 2,000");
    assertThat(tab.rows("Proxies").locator(".spark")).hasCount(50);
    withinAPage("proxies");

    page.getByLabel("Filter by verdict").getByText("unknown 20").click();
    assertThat(tab.rows("Proxies")).hasCount(20);
    tab.rows("Proxies").getByText("track=canary").first().click();
    assertThat(page.getByLabel("Filter by verdict")).containsText("unknown 3");
    page.getByLabel("Add a label filter").fill("zone!=zone-2");
    page.keyboard().press("Enter");
    assertThat(tab.rows("Proxies")).hasCount(2);
    tab.audit("proxies-filtered");

    page.click("text=Clear filters");
    page.getByLabel("Sort").selectOption("by name");
    assertThat(tab.rows("Proxies").nth(1)).containsText("proxy-0001");
    page.click("text=Next");
    page.reload();
    assertThat(tab.rows("Proxies").first()).containsText("proxy-0050");
  }

  private void find() {
    page.keyboard().press("/");
    page.keyboard().type("service-424");
    assertThat(page.locator("dialog a[href='#/resources/cluster/service-4242']")).isVisible();
    tab.audit("find");
    page.locator("dialog input").fill("PROXY-1234");
    assertThat(page.locator("dialog a").first()).containsText("proxy-1234");
    page.keyboard().press("Enter");
    assertThat(page).hasTitle("proxy-1234 · Afterack");
    assertThat(page.locator("dialog")).hasCount(0);
  }

  private void pauseAndHide() {
    awaitStreams(1);
    page.click("button >> text=Pause");
    assertThat(page.locator("header")).containsText("Paused");
    awaitStreams(0);
    page.click("button >> text=Resume");
    awaitStreams(1);
    // A headless tab is never hidden, so it is told that it is.
    for (boolean hidden : List.of(true, false)) {
      page.evaluate(
          """
          hidden => {
            Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
            document.dispatchEvent(new Event('visibilitychange'));
          }""",
          hidden);
      awaitStreams(hidden ? 0 : 1);
    }
  }

  private void storm(LargeFleet fleet) {
    // Without timers, only the stream can bring the news.
    page.addInitScript("window.setInterval = () => 0");
    tab.go("#/proxies");
    page.reload();
    assertThat(page.locator("header")).containsText("Live");
    // The storm moves this row down the page.
    Locator link = tab.rows("Proxies").locator("a[href='#/proxies/proxy-0010']");
    link.focus();
    page.evaluate("scrollTo(0, 300)");
    tab.network().forget();

    fleet.breakAll();
    assertThat(page.getByLabel("Filter by verdict")).containsText("failing 2,000");
    assertThat(tab.rows("Proxies").nth(1)).containsText("proxy-0001");
    assertThat(link).isFocused();
    assertThat((Integer) page.evaluate("Math.round(scrollY)")).isPositive();
    assertThat(tab.network().fetches())
        .as("requests for 4,000 transitions")
        .hasSizeLessThan(10 * REQUESTS_OF_A_REFRESH);
    System.out.println("storm: " + tab.network().fetches().size() + " requests");
  }

  private void awaitStreams(int count) {
    page.waitForCondition(() -> tab.network().openStreams() == count);
  }

  private void withinAPage(String view) {
    System.out.println(view + ": " + tab.largestAnswer() + " bytes, " + tab.nodes() + " elements");
    assertThat(tab.largestAnswer())
        .as("largest answer for %s", view)
        .isLessThan(LargeFleet.MAX_ANSWER_BYTES);
    assertThat(tab.nodes()).as("elements of %s", view).isLessThan(LargeFleet.MAX_NODES);
    tab.network().forget();
  }
}
