package dev.afterack.model.rules;

import static dev.afterack.model.Configs.edsCluster;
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

  @Test
  void blamesHealthChecksOnceTheEndpointsHaveCome() {
    String cluster = "{name: new, type: EDS, health_checks: [{timeout: 600s}]}";
    proxy.add("cluster/new", Phase.WARMING, "2", cluster).outlastGrace();
    assertThat(proxy.stateOf("endpoints/new")).isEqualTo("missing");

    proxy.accept("cluster.new.").poll();
    assertThat(proxy.finding(FindingCode.STUCK_WARMING).message()).contains("first health checks");
    assertThat(proxy.status("endpoints/new")).isNull();
  }

  @Test
  void doesNotBlameAClusterThatIsReadyWhileEnvoyWaitsForAnother() {
    FakeProxy starting = new FakeProxy();
    starting.state = ServerState.PRE_INITIALIZING;
    starting.add("cluster/ready", Phase.WARMING, "1", "{name: ready, health_checks: [{}]}");
    starting.add("cluster/slow", Phase.WARMING, "1", edsCluster("slow"));
    starting.count("cluster.ready.warming_state", 0).count("cluster.slow.warming_state", 1);

    assertThat(starting.outlastGrace().findings())
        .containsExactly("error stuck-warming cluster/slow");
  }
}
