package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.server.fleet.FleetView;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class GateWaitsTest {
  @Test
  void aWaitKeepsItsLengthWhenTheClockIsSet() throws Exception {
    AtomicLong hours = new AtomicLong();
    InstantSource back = () -> Instant.now().minusSeconds(3600 * hours.incrementAndGet());
    InstantSource ahead = () -> Instant.now().plusSeconds(3600 * hours.incrementAndGet());
    try (GateWaits early = new GateWaits(new FleetView(), proxies -> {}, ahead);
        GateWaits late = new GateWaits(new FleetView(), proxies -> {}, back)) {
      var held = early.hold(GateRequest.parse("traffic", new Query("wait=10m")));
      var ending = late.hold(GateRequest.parse("traffic", new Query("wait=300ms")));

      assertThat(ending.get(1, TimeUnit.MINUTES).pass()).isFalse();
      assertThat(held).isNotDone();
    }
  }

  @Test
  void aRequestThatArrivesDuringAStopIsToldSo() {
    GateWaits waits = new GateWaits(new FleetView(), proxies -> {});
    waits.close();
    assertThat(waits.hold(GateRequest.parse("traffic", new Query("wait=1m"))))
        .isCompletedWithValueMatching(
            answer -> !answer.pass() && answer.reason().equals("Afterack is stopping."));
  }
}
