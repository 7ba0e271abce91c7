package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Proxy;
import dev.afterack.server.Samples;
import dev.afterack.server.fleet.Watched;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecondLooksTest {
  private static List<Watched> unsettledAt(int second) {
    Watched settled = Samples.healthy("settled");
    Instant readAt = Samples.SINCE.plusSeconds(second);
    Proxy churning =
        new Proxy("churning", Map.of(), Samples.wantingAnotherLook(settled.assessment(), readAt));
    return List.of(settled, new Watched(churning, settled.admin()));
  }

  @Test
  void aProxyThatNeverSettlesIsReadAgainFourTimes() {
    SecondLooks looks = new SecondLooks();
    for (int read : new int[] {1, 1, 1, 2, 3, 4, 4}) {
      assertThat(looks.wantedAmong(unsettledAt(read))).containsExactly("churning");
    }

    assertThat(looks.wantedAmong(unsettledAt(5))).isEmpty();
  }
}
