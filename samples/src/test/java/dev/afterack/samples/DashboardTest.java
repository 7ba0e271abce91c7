package dev.afterack.samples;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The dashboard in real Chromium, behind a token and a path prefix, watching a real Envoy. */
class DashboardTest {
  private static final String TOKEN = "dashboard-test-token";
  private static final String PREFIX = "/tools/afterack/";
  private static final String HTML_NAME = "<img src=x id=injected>/cert";
  private static final int SPARE_CLUSTERS = 60;

  private final Certificate authority = Certificate.authority("Shop CA");
  private final Certificate old = authority.issue("shop.test");
  private final Certificate renewed = authority.issue("shop.test");
  private final List<String> complaints = new ArrayList<>();
  private Page page;

  @Test
  void aProblemAppearsLeadsToItsEvidenceAndClears() throws Exception {
    RealParts.needEnvoy();
    Optional<Path> chromium = findChromium();
    if (chromium.isEmpty()) {
      RealParts.absent("no chromium on the PATH");
    }
    try (var bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = startEnvoy(bed);
      AfterackServer afterack = bed.own(startAfterack(bed, envoy));
      openDashboard(bed.own(startPlaywright()), chromium.orElseThrow(), afterack.uri());

      signIn();
      assertThat(page.locator("h1")).hasText("No problems on 1 proxy");
      page.evaluate("window.neverReloaded = true");

      envoy.xds().push(secret(HTML_NAME, renewed.withKeyOf(old))).nacked();
      followProblemToEvidence();
      searchAndPageResources();

      page.click("nav >> text=Problems");
      assertThat(page.locator("h1")).hasText("1 of 1 proxy is failing");
      page.click("button >> text=Pause");
      assertThat(page.locator("header")).containsText("Paused");
      envoy.xds().push(secret(HTML_NAME, renewed)).acked();
      page.click("button >> text=Resume");
      assertThat(page.locator("h1")).hasText("No problems on 1 proxy");
      assertThat(rows("Problems")).hasCount(0);

      afterack.close();
      assertThat(page.locator("[role=alert]")).hasText("Cannot reach the Afterack server.");
      assertThat(page.evaluate("window.neverReloaded")).isEqualTo(true);
      assertThat(complaints).isEmpty();
    }
  }

  private void signIn() {
    page.getByLabel("Token").fill("not-the-token");
    page.keyboard().press("Enter");
    assertThat(page.locator("[role=alert]")).hasText("The server refused that token.");
    page.getByLabel("Token").fill(TOKEN);
    page.keyboard().press("Enter");
    assertThat(page.locator("header")).containsText("Live");
    page.reload();
  }

  private void followProblemToEvidence() {
    Locator problem = having(rows("Problems"), "secret-not-loaded");
    assertThat(problem).containsText(HTML_NAME);
    assertThat(page.locator("#injected")).hasCount(0);

    problem.getByText("1 of 1 proxy").click();
    assertThat(rows("Proxies")).containsText("failing");
    page.goBack();

    problem.locator("a").first().click();
    Locator finding = having(page.locator("details[open]"), "secret-not-loaded");
    assertThat(finding.locator("summary")).isFocused();
    assertThat(having(finding.locator("figure"), renewed.serial()).first()).isVisible();
    assertThat(rows("Resources").first()).containsText(HTML_NAME);
    assertThat(page.locator("#injected")).hasCount(0);
  }

  private void searchAndPageResources() {
    Locator search = page.getByLabel("Search resources");
    search.pressSequentially("spare-");
    assertThat(page.getByLabel("Pages")).containsText("1–50 of " + SPARE_CLUSTERS);
    assertThat(search).isFocused();
    page.click("text=Next");
    assertThat(rows("Resources")).hasCount(SPARE_CLUSTERS - 50);
    page.goBack();
    assertThat(rows("Resources")).hasCount(50);
    page.goBack();
    assertThat(search).hasValue("");
  }

  private Locator rows(String table) {
    return page.locator("table[aria-label='" + table + "'] tbody tr");
  }

  private static Locator having(Locator candidates, String text) {
    return candidates.filter(new Locator.FilterOptions().setHasText(text));
  }

  private Envoy startEnvoy(TestBed bed) {
    Envoy envoy = bed.envoy("edge");
    IntStream.range(0, SPARE_CLUSTERS).forEach(i -> envoy.xds().put(staticCluster("spare-" + i)));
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

  private static AfterackServer startAfterack(TestBed bed, Envoy envoy) {
    Path token = bed.write(Path.of("token"), TOKEN);
    Path config = bed.write(Path.of("afterack.yaml"), "auth: {tokenFile: '" + token + "'}");
    return AfterackServer.start(
        "--config=" + config,
        "--data=" + bed.directory().resolve("data"),
        "--listen=127.0.0.1:0",
        "--interval=1s",
        "--admin=" + envoy.admin().target(),
        "--csds=" + bed.controlPlane().address());
  }

  private void openDashboard(Playwright playwright, Path chromium, URI server) {
    var options =
        new BrowserType.LaunchOptions()
            .setExecutablePath(chromium)
            .setArgs(List.of("--disable-gpu", "--disable-quic"));
    page = playwright.chromium().launch(options).newPage();
    page.setDefaultTimeout((double) Await.LIMIT.toMillis());
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Await.LIMIT.toMillis());
    page.onPageError(complaints::add);
    page.exposeFunction("complain", arguments -> complaints.add(String.valueOf(arguments[0])));
    page.addInitScript(
        "addEventListener('securitypolicyviolation', e => complain(e.violatedDirective))");

    // Strips the prefix, as a reverse proxy would.
    String base = server.resolve(PREFIX).toString();
    page.route(
        url -> true,
        route -> {
          String url = route.request().url();
          if (url.startsWith(base)) {
            route.resume(new Route.ResumeOptions().setUrl(server + url.substring(base.length())));
          } else {
            complaints.add("request outside the prefix: " + url);
            route.abort();
          }
        });
    assertThat(page.navigate(base).headerValue("content-security-policy"))
        .contains("default-src 'self'");
  }

  /** Runs Playwright on the Node that built the dashboard, and lets it download no browser. */
  private static Playwright startPlaywright() throws IOException, InterruptedException {
    Path withNode = Path.of(System.getProperty("afterack.root"), "web-ui/tools/with-node");
    Process finder =
        new ProcessBuilder("sh", withNode.toString(), "node", "-p", "process.execPath")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String node = new String(finder.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(finder.waitFor()).as("exit code of %s", withNode).isZero();
    return Playwright.create(
        new Playwright.CreateOptions()
            .setEnv(
                Map.of("PLAYWRIGHT_NODEJS_PATH", node, "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
  }

  private static Optional<Path> findChromium() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(
            directory ->
                Stream.of("chromium", "chromium-browser", "google-chrome")
                    .map(name -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
