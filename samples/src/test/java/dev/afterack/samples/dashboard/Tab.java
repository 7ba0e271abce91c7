package dev.afterack.samples.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.ConsoleMessage;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.afterack.samples.testbed.Await;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/**
 * The dashboard in Chromium, behind a path prefix. Closing it fails the test if the page logged an
 * error, broke its Content-Security-Policy or asked for anything outside the prefix.
 *
 * <pre>{@code
 * try (var bed = new TestBed(Protocol.DELTA)) {
 *   ...
 *   Tab tab = bed.own(Tab.signedIn(Site.watching(bed).uri())).go("#/proxies");
 *   assertThat(tab.rows("Proxies")).hasCount(1);
 *   tab.audit("proxies");
 * }
 * }</pre>
 */
final class Tab implements AutoCloseable {
  private final BrowserContext context;
  private final PrefixProxy proxy;
  private final Page page;
  private final List<String> complaints = new ArrayList<>();
  private final List<String> expectedFailures = new ArrayList<>();

  /** Has no token yet. Nothing is loaded until {@link #go}. */
  Tab(URI server) {
    context =
        Chromium.shared()
            .newContext(new Browser.NewContextOptions().setViewportSize(Audit.WIDE, Audit.HEIGHT));
    proxy = new PrefixProxy(server);
    page = context.newPage();
    page.setDefaultTimeout((double) Await.LIMIT.toMillis());
    page.onPageError(complaints::add);
    // Chromium logs each violation of the policy as an error too.
    page.onConsoleMessage(this::check);
    page.onRequest(
        request -> {
          if (!request.url().startsWith(proxy.base())) {
            complaints.add("request outside the prefix: " + request.url());
          }
        });
  }

  static Tab signedIn(URI server) {
    var tab = new Tab(server);
    tab.page.addInitScript("sessionStorage.setItem('afterack.token', '" + Site.TOKEN + "')");
    return tab;
  }

  /** Opens an address such as {@code #/proxies?q=edge}. Only the first call loads the page. */
  Tab go(String hash) {
    page.navigate(proxy.base() + hash);
    return this;
  }

  Page page() {
    return page;
  }

  /** What the page has fetched. */
  PrefixProxy network() {
    return proxy;
  }

  Locator rows(String tableLabel) {
    return page.locator("table[aria-label='" + tableLabel + "'] tbody tr");
  }

  static Locator having(Locator candidates, String text) {
    return candidates.filter(new Locator.FilterOptions().setHasText(text));
  }

  /** Chromium logs an error for each failed request. This allows those with, say, "404" in it. */
  void expectFailedRequests(String... causes) {
    expectedFailures.addAll(List.of(causes));
  }

  /** See {@link Audit}. {@code name} begins the names of the screenshots. */
  void audit(String name) {
    new Audit(page, name).run();
  }

  int nodes() {
    return page.locator("body *").count();
  }

  /** The largest compressed answer of the API since the network last forgot. */
  long largestAnswer() {
    return proxy.fetches().stream()
        .filter(fetch -> fetch.path().matches("(api/v1/(?!events)|gates/).*"))
        .mapToLong(PrefixProxy.Fetch::bytes)
        .max()
        .orElseThrow();
  }

  @Override
  public void close() {
    try (proxy) {
      context.close();
    }
    assertThat(complaints).as("the page's errors").isEmpty();
  }

  private void check(ConsoleMessage message) {
    String text = message.text();
    boolean expected =
        text.startsWith("Failed to load resource")
            && expectedFailures.stream().anyMatch(text::contains);
    if (message.type().equals("error") && !expected) {
      complaints.add(text + " at " + message.location());
    }
  }
}
