package dev.afterack.samples.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ScreenshotCaret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Checks a page as it stands: axe-core finds nothing serious in light or dark, and a phone need not
 * scroll sideways. With {@code -Dafterack.screenshots=DIRECTORY}, it saves a picture of each.
 */
record Audit(Page page, String name) {
  static final int WIDE = 1280;
  static final int HEIGHT = 800;
  private static final int NARROW = 390;

  private static final String VIOLATIONS =
      """
      async (runOnly) => (await axe.run({preload: false, resultTypes: ['violations'], runOnly: runOnly ?? undefined}))
        .violations.filter(rule => ['serious', 'critical'].includes(rule.impact))
        .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`))
      """;

  void run() {
    if (page.evaluate("typeof axe").equals("undefined")) {
      page.evaluate(axeSource() + "\n;0");
    }
    capture("light");
    assertThat((List<?>) page.evaluate(VIOLATIONS, null)).as("axe on %s", name).isEmpty();

    // Only colours differ in the dark.
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    capture("dark");
    assertThat((List<?>) page.evaluate(VIOLATIONS, List.of("color-contrast", "link-in-text-block")))
        .as("axe on %s, dark", name)
        .isEmpty();
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));

    page.setViewportSize(NARROW, HEIGHT);
    // Lets a chart see its new size.
    page.evaluate(
        "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))");
    capture("narrow");
    assertThat((Integer) page.evaluate("document.documentElement.scrollWidth"))
        .as("width of %s on a phone", name)
        .isLessThanOrEqualTo(NARROW);
    page.setViewportSize(WIDE, HEIGHT);
  }

  private void capture(String look) {
    String directory = System.getProperty("afterack.screenshots");
    if (directory != null) {
      // Hiding the caret would add a style, which the page's policy forbids.
      page.screenshot(
          new Page.ScreenshotOptions()
              .setFullPage(true)
              .setCaret(ScreenshotCaret.INITIAL)
              .setPath(Path.of(directory, name + "-" + look + ".png")));
    }
  }

  private static String axeSource() {
    try {
      return Files.readString(Chromium.WEB_UI.resolve("node_modules/axe-core/axe.min.js"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
