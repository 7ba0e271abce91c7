package dev.afterack.model.rules;

import static dev.afterack.model.Configs.listener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.ServerState;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class StuckWarmingTest {
  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void isPendingWithinGraceAndThenNamesWhatItWaitsFor() {
    proxy.add("listener/new", Phase.WARMING, "2", listener("new", "withheld")).settle();
    assertThat(proxy.assessment().verdict()).isEqualTo(Verdict.CONVERGING);
    assertThat(proxy.gate("traffic")).isEqualTo("pending");

    assertThat(proxy.outlastGrace().findings()).containsExactly("error stuck-warming listener/new");
    assertThat(proxy.finding(FindingCode.STUCK_WARMING).message())
        .contains("route table \"withheld\"");
    assertThat(proxy.stateOf("route/withheld")).isEqualTo("missing");
  }

  @Test
  void onlyWarnsWhileAnOlderVersionServes() {
    proxy.add("listener/web", Phase.WARMING, "2", listener("web", "withheld")).outlastGrace();

    assertThat(proxy.findings()).containsExactly("warning stuck-warming listener/web");
    assertThat(proxy.gate("traffic")).isEqualTo("pass");
  }

  @Test
  void staysQuietUnderChurn() {
    for (int push = 0; push < 10; push++) {
      proxy
          .remove("listener/new")
          .add("listener/new", Phase.WARMING, "2", listener("new", "table" + push));
      assertThat(proxy.poll().findings()).isEmpty();
    }
  }

  @Test
  void doesNotWaitAgainAfterARestartOfAfterack() {
    Instant since =
        proxy
            .add("listener/new", Phase.WARMING, "2", listener("new", "withheld"))
            .outlastGrace()
            .finding(FindingCode.STUCK_WARMING)
            .since();

    assertThat(proxy.restartAfterack().poll().finding(FindingCode.STUCK_WARMING).since())
        .isEqualTo(since);
  }

  @Test
  void reportsAnEnvoyThatNeverFinishesStarting() {
    FakeProxy starting = new FakeProxy();
    starting.state = ServerState.PRE_INITIALIZING;

    assertThat(starting.outlastGrace().findings()).containsExactly("error stuck-warming proxy/");
  }
}
