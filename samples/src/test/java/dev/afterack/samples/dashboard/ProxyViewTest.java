package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProxyViewTest {
  private static final int SPARE_CLUSTERS = 60;

  @Test
  void resourcesAreSearchedAndPaged() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("edge");
      IntStream.range(0, SPARE_CLUSTERS).forEach(i -> envoy.xds().put(staticCluster("spare-" + i)));
      envoy.xds().push(staticCluster("app"));
      envoy.start();
      Tab tab = bed.own(Tab.signedIn(Site.watching(bed).uri())).go("#/proxies?verdict=ok");
      Page page = tab.page();
      tab.rows("Proxies").locator("a").first().click();

      Locator search = page.getByLabel("Search resources");
      search.pressSequentially("spare-");
      assertThat(page.getByLabel("Pages")).containsText("1–50 of " + SPARE_CLUSTERS);
      assertThat(search).isFocused();
      page.click("text=Next");
      assertThat(tab.rows("Resources")).hasCount(SPARE_CLUSTERS - 50);
      tab.audit("proxy");
      page.goBack();
      assertThat(tab.rows("Resources")).hasCount(50);
      page.goBack();
      assertThat(search).hasValue("");
    }
  }
}
