package dev.afterack.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import org.junit.jupiter.api.Test;

class FirstPollTest {
  private static Assessment assess(Feed<AdminEvidence> admin) {
    return HealthModel.assess(
            Memory.EMPTY, Evidence.live(admin, Feed.none()), FakeProxy.POLICY, FakeProxy.START)
        .assessment();
  }

  @Test
  void isAwaitedUntilItFails() {
    Feed<AdminEvidence> awaited = Feed.awaited();
    assertThat(assess(awaited).awaitsFirstPoll()).isTrue();
    PollFailure refused = new PollFailure(PollFailure.Cause.REFUSED, "refused", FakeProxy.START);
    assertThat(assess(awaited.failed(refused)).awaitsFirstPoll()).isFalse();
  }
}
