package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import org.junit.jupiter.api.Test;

/** The checks that every other browser test relies on can fail. */
class TabTest {
  @Test
  void aPageThatMisbehavesFailsItsTest() {
    try (var bed = new TestBed(Protocol.DELTA)) {
      Tab tab = Tab.signedIn(Site.with(bed).uri()).go("#/");
      assertThat(tab.page().locator("h1")).isVisible();
      tab.page()
          .evaluate(
              """
          async () => {
            document.body.append(document.createElement('button'));
            document.body.setAttribute('style', 'color: red');
            await fetch('/outside');
          }""");
      assertThatThrownBy(() -> tab.audit("misbehaving")).hasMessageContaining("button-name");
      assertThatThrownBy(tab::close)
          .hasMessageContainingAll("Content Security Policy", "outside the prefix");
    }
  }
}
