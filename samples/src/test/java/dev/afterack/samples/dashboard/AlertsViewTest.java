package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.dashboard.Tab.having;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A fault on a real Envoy whose alert cannot be delivered, and is silenced. */
class AlertsViewTest {
  private static final String HTML = "<img src=x id=injected>";

  private Tab tab;
  private Page page;

  @Test
  void anAlertFiresAtADeadReceiverAndIsSilenced() throws IOException {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Certificate authority = Certificate.authority("Shop CA");
      Certificate old = authority.issue("shop.test");
      Envoy envoy = bed.envoy("edge-1");
      envoy
          .xds()
          .push(
              envoy.listener("web", "routes").withTls(HTML),
              secret(HTML, old),
              routesTo("routes", "app"),
              cluster("app"),
              endpoints("app", bed.backend("app").address()));
      envoy.start();
      String alerts =
          "alerts: {for: 1s, groupWait: 1s, receivers: [{name: ops, webhook: {url: 'http://%s/'}}]}"
              .formatted(bed.freeAddress());
      Site site = Site.configured(bed, alerts, "--admin=" + envoy.admin().target());
      tab = bed.own(Tab.signedIn(site.uri())).go("#/alerts");
      page = tab.page();
      assertThat(page.locator(".empty")).containsText("No alerts");

      envoy.xds().push(secret(HTML, authority.issue("shop.test").withKeyOf(old))).nacked();
      assertThat(alert()).containsText("firing");
      assertThat(alert()).containsText("Goes to ops");
      tab.audit("alerts");
      alert().locator("a").first().click();
      assertThat(page.locator("details[open] figure").first()).isVisible();

      site.reload("alerts: {four: 1s}");
      tab.go("#/");
      assertThat(having(page.locator(".notice"), "not reloaded")).containsText("four");
      page.click("text=1 receiver failing");
      assertThat(tab.rows("Receivers")).containsText("Next attempt");
      tab.audit("receivers");

      page.click("text=Current alerts");
      alert().locator("button").click();
      seePreviewAndRefusals();
      page.getByLabel("Reason").fill(HTML);
      page.click("text=Start silence");
      assertThat(alert()).containsText("silenced");
      alert().getByText("a silence").click();
      assertThat(tab.rows("Silences")).containsText("1 alert");
      assertThat(page.locator("#injected")).hasCount(0);
      tab.audit("silences");
      page.click("text=End now");
      assertThat(tab.rows("Silences")).hasCount(0);
      page.click("text=Current alerts");
      assertThat(alert()).containsText("firing");
    }
  }

  @Test
  void withoutReceiversItSaysHowToAddOneAndSilencesArePaged() {
    try (var bed = new TestBed(Protocol.DELTA)) {
      tab = bed.own(Tab.signedIn(Site.with(bed).uri())).go("#/alerts");
      page = tab.page();
      assertThat(page.locator(".prompt")).containsText("webhook: {url:");
      tab.audit("alerts-none");
      page.evaluate(
          """
          async token => {
            for (let i = 0; i < 53; i++) await fetch('api/v1/silences', {
              method: 'POST',
              headers: {Authorization: `Bearer ${token}`, 'Content-Type': 'application/json'},
              body: JSON.stringify({match: {resource: `cluster/${i}`}, reason: 'moving', duration: '1h'})})
          }
          """,
          Site.TOKEN);
      tab.go("#/alerts?show=silences");
      assertThat(tab.rows("Silences")).hasCount(50);
      page.click(".pager >> text=Next");
      assertThat(tab.rows("Silences")).hasCount(3);
    }
  }

  private void seePreviewAndRefusals() {
    Locator preview = page.locator(".silence-preview");
    Locator refusal = page.locator("dialog [role=alert]");
    assertThat(preview).containsText("Matches 1 current alert");
    assertThat(preview).containsText(HTML);
    tab.audit("silence-new");
    page.getByLabel("Proxy labels").fill("zone=nowhere");
    assertThat(preview).containsText("0 of its 1 proxy, so it still notifies");
    page.getByLabel("Proxy labels").clear();

    tab.expectFailedRequests("400", "403");
    page.getByLabel("Lasts").fill("a while");
    page.click("text=Start silence");
    assertThat(refusal).containsText("duration: a while");
    page.getByLabel("Lasts").fill("30m");
    useToken(Site.READ_ONLY_TOKEN);
    page.click("text=Start silence");
    assertThat(refusal).containsText("Nothing was changed. Your role is read");
    useToken(Site.TOKEN);
  }

  private void useToken(String token) {
    page.evaluate("token => sessionStorage.setItem('afterack.token', token)", token);
  }

  private Locator alert() {
    return having(tab.rows("Alerts"), "secret-not-loaded");
  }
}
