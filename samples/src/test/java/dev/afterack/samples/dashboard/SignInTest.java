package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SignInTest {
  @AutoClose private final TestBed bed = new TestBed(Protocol.DELTA);

  @Test
  void aReaderSignsInAndOut() {
    Tab tab = open("auth: {tokens: {name: wallboard, token: look}}");
    tab.expectFailedRequests("401");
    Page page = tab.go("#/").page();

    page.getByLabel("Token").fill("look");
    page.keyboard().press("Enter");
    assertThat(page.locator("header")).containsText("wallboard, read-only");
    tab.audit("signed-in");
    tab.go("#/alerts");
    assertThat(page.locator("main")).containsText("needs the role silence");
    assertThat(page.locator("main button")).hasCount(0);

    page.getByText("Sign out").click();
    assertThat(page.getByLabel("Token")).isVisible();
    assertThat(page.locator("header")).not().containsText("wallboard");
  }

  @Test
  void behindASignInProxyNoTokenIsAskedFor() {
    Tab tab = open("auth: {proxy: {peers: 127.0.0.1, userHeader: X-User, silence: {users: '*'}}}");
    tab.page().setExtraHTTPHeaders(Map.of("X-User", "<b>oncall</b>"));

    Page page = tab.go("#/").page();

    assertThat(page.locator("header .user")).hasText("<b>oncall</b>");
    assertThat(page.getByText("Sign out")).hasCount(0);
  }

  private Tab open(String auth) {
    Path config = bed.write(Path.of("afterack.yaml"), auth);
    AfterackServer server =
        AfterackServer.start(
            "--config=" + config, "--data=" + config + ".data", "--listen=127.0.0.1:0");
    return bed.own(new Tab(bed.own(server).uri()));
  }
}
