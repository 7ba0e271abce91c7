package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LargeFleetTest {
  @Test
  void noViewFetchesOrDrawsMoreThanAPage() {
    try (var fleet = new LargeFleet();
        Tab tab = Tab.signedIn(fleet.uri())) {
      tab.go("#/");
      assertThat(Tab.having(tab.rows("Problems"), "service-1")).containsText("20 of 2,000 proxies");
      tab.audit("problems-large");
      assertThat(tab.largestAnswer()).isLessThan(LargeFleet.MAX_ANSWER_BYTES);
      assertThat(tab.nodes()).isLessThan(LargeFleet.MAX_NODES);
    }
  }
}
