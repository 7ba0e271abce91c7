package dev.afterack.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Keepsake;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.TunedStores;
import dev.afterack.server.metrics.Detail;
import dev.afterack.server.metrics.Metrics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class RecorderTest {
  @TempDir Path data;

  @Test
  void aProxyThatLeftBetweenTwoRunsKeepsNoProblemOutOfTheLog() {
    ResourceKey route = ResourceKey.parse("route/left-behind");
    Finding finding = Samples.finding(FindingCode.CONFIG_REJECTED, route, "Refused.");
    Transition raised =
        new Transition(
            Samples.SINCE,
            Transition.Kind.FINDING,
            route,
            finding.code(),
            null,
            "error",
            "Refused.",
            null,
            null);
    Logger logger = (Logger) LoggerFactory.getLogger(Recorder.class);
    Level level = logger.getLevel();
    ListAppender<ILoggingEvent> lines = new ListAppender<>();
    lines.start();
    logger.addAppender(lines);
    logger.setLevel(Level.INFO);
    try (Store store = TunedStores.sweepingAtOnce(data)) {
      Keepsake left = new Keepsake(null, null, null, List.of(finding), Map.of(), Map.of());
      store.record("a", "gone", left, List.of()).join();
      Recorder recorder = new Recorder(store, new Metrics(List::of, Detail.PROXY));
      assertThat(recorder.load()).containsOnlyKeys("a");

      recorder.record("b", "newcomer", null, List.of(raised)).join();
    } finally {
      logger.detachAppender(lines);
      logger.setLevel(level);
    }
    assertThat(lines.list)
        .anyMatch(line -> line.getFormattedMessage().contains("left-behind on newcomer"));
  }
}
