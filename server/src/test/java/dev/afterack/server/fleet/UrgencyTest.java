package dev.afterack.server.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.targets.Turns;
import dev.afterack.collector.targets.Turns.Need;
import dev.afterack.model.Assessment;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.Feed;
import dev.afterack.server.Samples;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UrgencyTest {
  private final List<Need> ranks = new ArrayList<>();
  private final Urgency urgency =
      new Urgency(
          new Turns() {
            @Override
            public Turn ask(Runnable go) {
              return Turns.FREE.ask(go);
            }

            @Override
            public void rank(Need need) {
              ranks.add(need);
            }
          });

  @Test
  void doubtAfterDoubtGoesNoSoonerThanASuspect() {
    Assessment pending = Samples.proxy("a", Verdict.CONVERGING, List.of()).assessment();
    for (int read : List.of(1, 1, 2, 3)) {
      urgency.assessed(
          Samples.wantingAnotherLook(pending, Instant.ofEpochSecond(read)), Feed.none());
    }
    urgency.assessed(Samples.healthy("a").assessment(), Feed.none());
    urgency.assessed(Samples.wantingAnotherLook(pending, Instant.ofEpochSecond(5)), Feed.none());

    assertThat(ranks)
        .containsExactly(
            Need.DOUBTED, Need.DOUBTED, Need.SUSPECT, Need.SUSPECT, Need.ROUTINE, Need.DOUBTED);
  }
}
