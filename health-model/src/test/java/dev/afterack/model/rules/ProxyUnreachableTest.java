package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.PollFailure;
import org.junit.jupiter.api.Test;

class ProxyUnreachableTest {
  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void turnsUnknownAfterThreeIntervalsAndWarnsAfterGrace() {
    proxy.settle().adminFailure = PollFailure.Cause.TIMEOUT;
    assertThat(proxy.poll().assessment().verdict()).isEqualTo(Verdict.OK);

    assertThat(proxy.outlastGrace().findings()).containsExactly("warning proxy-unreachable proxy/");
    assertThat(proxy.assessment().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(proxy.stateOf("listener/web")).isEqualTo("unverified");
    assertThat(proxy.gate("traffic")).isEqualTo("unknown");

    proxy.adminFailure = null;
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void silenceHealsNoOtherFinding() {
    proxy.remove("cluster/shop").settle().adminFailure = PollFailure.Cause.REFUSED;

    assertThat(proxy.outlastGrace().findings())
        .containsExactly(
            "error reference-missing cluster/shop", "warning proxy-unreachable proxy/");
  }

  @Test
  void showsTheCauseForATargetThatNeverAnswered() {
    proxy.adminFailure = PollFailure.Cause.NOT_ENVOY;

    assertThat(proxy.poll().assessment().reason()).isEqualTo("Not-envoy");
    assertThat(proxy.assessment().verdict()).isEqualTo(Verdict.UNKNOWN);
  }
}
