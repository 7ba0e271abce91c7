package dev.afterack.server.cli;

import dev.afterack.model.Policy;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import dev.afterack.server.Runtimes;
import dev.afterack.server.config.Sources;
import dev.afterack.server.fleet.Fleet;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Journal;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.http.InProcessGates;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gates of a fleet that the command polls itself, with no store and no port.
 *
 * <p>A server has been watching, and this has not. A fault that shows only as a moving counter or
 * in repeated probes needs more than one read, so a pass counts once later reads repeat it.
 */
final class DirectGates implements GateSource {
  private static final Duration WATCH = Duration.ofSeconds(1);

  private final Vertx vertx = Runtimes.vertx();
  private final FleetView view = new FleetView();
  private final Fleet fleet;
  private final InProcessGates gates;
  private int repeatsLeft;
  private @Nullable Instant repeatFrom;

  DirectGates(Sources sources, Policy policy) {
    try {
      fleet = Fleet.start(vertx, sources, policy, Journal.NONE, view);
    } catch (RuntimeException e) {
      vertx.close().await();
      throw e;
    }
    gates = new InProcessGates(view, fleet::pollSoon);
    repeatsLeft = (sources.probe() ? SecondLooks.MAX_READS : SecondLooks.COUNTER_READS) - 1;
  }

  @Override
  public GateAnswer ask(String gate, Map<String, List<String>> parameters, Duration patience)
      throws InterruptedException {
    boolean allHeard = sharedSources().noneMatch(SourceStatus::awaited);
    Map<String, List<String>> request = new HashMap<>(parameters);
    if (repeatFrom != null) {
      Thread.sleep(
          Math.max(
              0,
              Math.min(WATCH.toMillis(), Duration.between(Instant.now(), repeatFrom).toMillis())));
      request.put("maxAge", List.of(GateWait.exactly(Duration.between(repeatFrom, Instant.now()))));
    }
    GateAnswer answer = gates.ask(gate, request).join();
    if (!answer.pass()) {
      return answer;
    }
    if (repeatsLeft > 0) {
      repeatsLeft--;
      repeatFrom = repeatFrom == null ? Instant.now().plus(WATCH) : Instant.now();
      return notYet(answer, "Reading again, since some faults show only between reads.");
    }
    return allHeard ? answer : notYet(answer, "Waiting for the control plane's first answer.");
  }

  private static GateAnswer notYet(GateAnswer pass, String why) {
    return new GateAnswer(
        GateStatus.PENDING,
        why,
        pass.passed(),
        pass.total(),
        pass.failures(),
        pass.evidenceAt(),
        null);
  }

  @Override
  public List<String> troubles() {
    return sharedSources().map(SourceStatus::error).filter(Objects::nonNull).toList();
  }

  private Stream<SourceStatus> sharedSources() {
    return view.sources().stream().filter(source -> source.kind() != SourceStatus.Kind.ADMIN);
  }

  @Override
  public void close() {
    gates.close();
    fleet.close();
    vertx.close().await();
  }
}
