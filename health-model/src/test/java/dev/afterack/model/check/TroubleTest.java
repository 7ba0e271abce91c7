package dev.afterack.model.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TroubleTest {
  /**
   * Each poll is F (a failure), S (a success), s (one failure among 100 successes) or . (nothing).
   */
  @ParameterizedTest
  @CsvSource({
    "..FF.S., 0011100",
    "SsS, 000",
    "F................, 11111111111111100",
    "FSFSFSSSSSS, 10111111100",
  })
  void followsFailuresAndSuccesses(String polls, String expected) {
    FakeProxy proxy = FakeProxy.healthy();
    Map<String, String> carried = Map.of();
    StringBuilder lasted = new StringBuilder();
    for (int i = 0; i < polls.length(); i++) {
      char poll = polls.charAt(i);
      Evidence evidence =
          Evidence.live(Feed.of(proxy.poll().outcome.memory().latest().admin()), Feed.none());
      Notes notes = new Notes(carried);
      Scene scene =
          new Scene(evidence, null, notes, FakeProxy.POLICY, Pattern.compile(""), proxy.now);
      long failures = poll == 'F' || poll == 's' ? 1 : 0;
      long successes = poll == 's' ? 100 : poll == 'S' ? 1 : 0;
      lasted.append(Trouble.lasts(scene, "test", failures, successes) ? '1' : '0');
      carried = notes.all();
    }
    assertThat(lasted.toString()).isEqualTo(expected);
  }
}
