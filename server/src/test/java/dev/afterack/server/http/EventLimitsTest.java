package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.afterack.server.config.Auth;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What event streams may cost, and how they end. */
class EventLimitsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private final CountingLog log = new CountingLog(0);

  @Test
  void liveReadersShareOneReadAndTheirNumberIsLimited() throws IOException {
    try (FakeService service = new FakeService(Auth.UNSET, log, EventsApi.HEARTBEAT)) {
      List<EventReader> readers = new ArrayList<>();
      for (int i = 0; i < EventsApi.MAX_STREAMS; i++) {
        readers.add(new EventReader(service, ""));
        assertThat(readers.get(i).next().event()).isEqualTo("ready");
      }
      assertThat(service.get("/api/v1/events").status()).isEqualTo(429);

      log.growTo(1);
      for (EventReader reader : readers) {
        assertThat(reader.next().id()).isOne();
        reader.close();
      }
      assertThat(log.reads).hasValue(1);
      await().atMost(PATIENCE).until(() -> admitsAnother(service));
    }
  }

  @Test
  void aReaderThatNeverReadsCostsLittleIsDroppedAndHoldsUpNobody() throws IOException {
    log.growTo(100_000_000);
    try (FakeService service = new FakeService(Auth.UNSET, log, Duration.ofMillis(100));
        Socket stuck = service.send("GET", "/api/v1/events?after=0");
        EventReader live = new EventReader(service, "")) {
      live.next();
      log.growTo(100_000_001);
      assertThat(live.next().id()).isEqualTo(100_000_001);

      // Writing shows that the server has closed the socket, and takes nothing off it.
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> stuck.getOutputStream().write('\n'))
                      .isInstanceOf(IOException.class));
      assertThat(log.reads.get()).as("no more than the kernel's buffers hold").isLessThan(1_000);
    }
  }

  @Test
  void aReplayFarBehindALiveReaderIsWholeAndInOrder() throws IOException {
    try (FakeService service = new FakeService(Auth.UNSET, log, EventsApi.HEARTBEAT);
        EventReader live = new EventReader(service, "")) {
      log.growTo(5_000);
      assertCountsTo(live, 5_000);
      try (EventReader late = new EventReader(service, "?after=0")) {
        assertCountsTo(late, 5_000);
      }
    }
  }

  @Test
  void aStreamBeatsThroughAFailingStoreAndThenGoesOn() throws IOException {
    try (FakeService service = new FakeService(Auth.UNSET, log, Duration.ofMillis(50));
        EventReader reader = new EventReader(service, "")) {
      reader.next();
      log.failing = true;
      log.growTo(1);
      await().atMost(PATIENCE).until(() -> log.reads.get() > 0);
      assertThat(reader.block().comment()).isTrue();
      log.failing = false;
      assertThat(reader.next().id()).isOne();
    }
  }

  @Test
  void stoppingEndsAStreamProperly() throws IOException {
    FakeService service = new FakeService(Auth.UNSET, log, EventsApi.HEARTBEAT);
    try (EventReader reader = new EventReader(service, "")) {
      reader.next();
      service.close();
      assertThat(reader.next()).isNull();
    }
  }

  @Test
  void badInputIsNamed() {
    try (FakeService service = new FakeService(Auth.UNSET)) {
      assertThat(service.get("/api/v1/events?after=-1").body()).contains("400", "after: -1");
      assertThat(service.get("/api/v1/events", "Last-Event-ID: x").body())
          .contains("400", "Last-Event-ID: x");
      assertThat(service.get("/api/v1/events?kind=x").body()).contains("400", "kind: x");
      assertThat(FakeService.read(service.send("HEAD", "/api/v1/events")).status()).isEqualTo(200);
    }
  }

  private static void assertCountsTo(EventReader reader, long last) throws IOException {
    for (long id = 0; id <= last; id++) {
      assertThat(reader.next().id()).isEqualTo(id);
    }
  }

  private static boolean admitsAnother(FakeService service) throws IOException {
    try (EventReader reader = new EventReader(service, "")) {
      return reader.headers.startsWith("HTTP/1.1 200");
    }
  }
}
