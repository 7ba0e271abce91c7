package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.RequestOptions;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Yaml;
import dev.afterack.server.Main;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class GatesViewTest {
  /** Has what a shell, a URL or a command line could take for its own. */
  private static final String AWKWARD = "-it's $HOME & `id` 100%+#;";

  private Tab tab;
  private Page page;

  @Test
  void aQuestionIsBuiltWatchedAndCopied() throws Exception {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("edge").flag("--drain-time-s", "600");
      envoy
          .xds()
          .push(
              envoy.listener("web", "routes"),
              routesTo("routes", "app"),
              cluster("app"),
              endpoints("app", bed.backend("app").address()));
      envoy.start();
      tab = bed.own(Tab.signedIn(Site.watching(bed).uri())).go("#/gates");
      page = tab.page();
      expect("pass");

      buildQuestion();
      expect("pending");
      assertThat(tab.rows("Not passing")).containsText("edge");
      tab.audit("gates");
      String url = copy("URL");
      assertThat(statusOf(url)).isEqualTo(503);

      envoy
          .xds()
          .push(
              routesTo("routes", "app")
                  .with("internal_only_headers: [" + Yaml.quote(AWKWARD) + "]"))
          .acked();
      expect("pass");
      assertThat(statusOf(url)).isEqualTo(200);

      // The address alone restores the question. Plain http to another host has no clipboard API.
      page.addInitScript("delete Navigator.prototype.clipboard");
      page.reload();
      assertThat(page.locator("#gate-contains")).hasValue(AWKWARD);
      runInShell(copy("command"), bed.directory().resolve("wait.log"));

      envoy.xds().push(envoy.listener("web", "next"), routesTo("next", "app")).acked();
      tab.go("#/gates?gate=effective&resource=listener/web&contains=next");
      assertThat(page.locator("#gate-contains")).hasValue("next");
      assertThat(page.locator(".gate-answer")).containsText("Opens by itself in");
      tab.audit("gates-draining");

      for (String question :
          List.of(
              "readiness&proxy=edge&giveUpAfter=2m",
              "traffic&resource=cluster/app&resource=route/next")) {
        tab.go("#/gates?gate=" + question);
        expect("pass");
      }
      tab.go("#/gates?gate=certificate&secret=shop-cert&serial=0A:1B");
      assertThat(page.locator(".gate-answer [role=status]"))
          .hasText(Pattern.compile("pending|unknown|fail"));

      tab.go("#/gates?gate=traffic&selecter=app=shop");
      assertThat(page.locator(".gate-output")).containsText("no place for selecter=app=shop");
      assertThat(page.locator(".gate-answer")).hasCount(0);
    }
  }

  private void buildQuestion() {
    page.click("text=Is my change in effect?");
    assertThat(page.locator(".gate-output")).containsText("Name a resource");
    tab.expectFailedRequests("400");
    page.fill("#gate-resource", "rout/routes");
    page.fill("#gate-contains", AWKWARD);
    assertThat(page.locator("#gate-resource-note")).containsText("expected");
    tab.audit("gates-refused");
    page.fill("#gate-resource", "route/routes");
    page.fill("#gate-min", "100%");
    assertThat(page).hasURL(Pattern.compile("min=100%25"));
  }

  private void expect(String status) {
    assertThat(page.locator(".gate-answer [role=status]")).hasText(status);
  }

  /** What the button puts on the clipboard, read by pasting it into the search box. */
  private String copy(String what) {
    page.click("text=Copy " + what);
    assertThat(page.getByText("Copied")).isVisible();
    page.keyboard().press("/");
    Locator box = page.locator("dialog input");
    box.press("ControlOrMeta+v");
    String pasted = box.inputValue();
    box.press("Escape");
    return pasted;
  }

  private int statusOf(String url) {
    assertThat(url).startsWith(tab.network().base());
    return page.request()
        .get(url, RequestOptions.create().setHeader("Authorization", "Bearer " + Site.TOKEN))
        .status();
  }

  private void runInShell(String command, Path log) throws Exception {
    assertThat(command).startsWith("afterack wait effective --server=" + tab.network().base());
    String afterack =
        "afterack() { exec \"$JAVA\" -XX:TieredStopAtLevel=1 %s \"$@\"; }\n"
            .formatted(Main.class.getName());
    var builder =
        new ProcessBuilder("sh", "-c", afterack + command)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("AFTERACK_TOKEN", Site.TOKEN);
    Process process = builder.start();
    try {
      Await.until("the command to end", () -> !process.isAlive());
      assertThat(process.exitValue()).as(Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
    assertThat(tab.network().fetches())
        .as("the command asked the page's question")
        .anyMatch(
            fetch ->
                fetch.path().contains("maxAge=")
                    && URLDecoder.decode(fetch.path(), UTF_8).contains("contains=" + AWKWARD));
  }
}
