package dev.afterack.samples.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.afterack.samples.bench.Contrast.Round;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ContrastTest {
  private static Slice second(int requests) {
    return Slice.parse("total\t%d\t1000000\t0\ntook\t500\t%d\n".formatted(requests, requests));
  }

  @Test
  void aCostStandsOutFromADriftThatAllSlicesOfARoundShare() {
    List<Round> rounds =
        Stream.of(1_000, 2_000, 4_000)
            .map(rate -> new Round(second(rate * 9 / 10), second(rate), second(rate)))
            .toList();
    Contrast contrast = Contrast.of(rounds, Slice::perSecond);
    assertThat(contrast.differencePercent()).isCloseTo(-10, within(0.01));
    assertThat(contrast.noisePercent()).isZero();
  }

  @Test
  void noiseIsWhatUnwatchedSlicesDifferBy() {
    List<Round> rounds = List.of(new Round(second(1), second(1_000), second(1_250)));
    assertThat(Contrast.of(rounds, Slice::perSecond).noisePercent()).isCloseTo(25, within(0.01));
  }

  @Test
  void thePercentileIsOfAllRequestsTogether() {
    Slice slow = Slice.parse("total\t20\t1000000\t0\ntook\t9000\t20\n");
    assertThat(Slice.sum(List.of(second(10_000), slow)).p99Millis()).isEqualTo(0.5);
    assertThat(Slice.sum(List.of(second(1_000), slow)).p99Millis()).isEqualTo(9);
  }

  @Test
  void aSliceWithErrorsIsNoResult() {
    assertThatThrownBy(() -> Slice.parse("total\t20\t1000000\t3\ntook\t900\t20\n"))
        .hasMessageContaining("wrk had errors");
  }
}
