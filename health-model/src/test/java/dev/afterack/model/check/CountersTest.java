package dev.afterack.model.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CountersTest {
  @Test
  void anAbsentStatIsZeroUnlessItsNameBreaksTheLine() {
    Counters counters =
        new Counters(FakeProxy.healthy().read(), null, Pattern.compile("^http\\..*\\.rq_total$"));
    assertThat(counters.isKnownZero("http.a b.rq_total")).isTrue();
    assertThat(counters.isKnownZero("http.a\nb.rq_total")).isFalse();
  }
}
