package dev.afterack.samples.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The one browser of all dashboard tests. Playwright is not thread-safe, so they must not run
 * concurrently. Its driver ends the browser when this JVM ends.
 */
final class Chromium {
  static final Path WEB_UI = Path.of(System.getProperty("afterack.root"), "web-ui");

  private static Browser browser;

  private Chromium() {}

  static synchronized Browser shared() {
    if (browser == null) {
      Optional<Path> program = find();
      if (program.isEmpty()) {
        RealParts.absent("no chromium on the PATH");
      }
      // Playwright runs on the Node that built the dashboard, and downloads no browser.
      var environment =
          Map.of("PLAYWRIGHT_NODEJS_PATH", node(), "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1");
      browser =
          Playwright.create(new Playwright.CreateOptions().setEnv(environment))
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(program.orElseThrow())
                      .setArgs(List.of("--disable-gpu", "--disable-quic")));
      PlaywrightAssertions.setDefaultAssertionTimeout((double) Await.LIMIT.toMillis());
    }
    return browser;
  }

  private static String node() {
    String withNode = WEB_UI.resolve("tools/with-node").toString();
    try {
      Process finder =
          new ProcessBuilder("sh", withNode, "node", "-p", "process.execPath")
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      String node = new String(finder.getInputStream().readAllBytes(), UTF_8).strip();
      assertThat(finder.onExit().join().exitValue()).as("exit code of %s", withNode).isZero();
      return node;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<Path> find() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(
            directory ->
                Stream.of("chromium", "chromium-browser", "google-chrome")
                    .map(name -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
