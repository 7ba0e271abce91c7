package dev.afterack.server.http;

import dev.afterack.model.gates.GateAnswer;
import dev.afterack.server.fleet.FleetView;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Asks gates as a held request would, of a fleet in this process and without a port. */
public final class InProcessGates implements AutoCloseable {
  private final GateWaits waits;

  public InProcessGates(FleetView view, Consumer<Set<String>> pollSoon) {
    waits = new GateWaits(view, pollSoon);
  }

  /** Completes when a request with these parameters would be answered. */
  public CompletableFuture<GateAnswer> ask(String gate, Map<String, List<String>> parameters) {
    return waits.hold(GateRequest.parse(gate, new Query(null).with(parameters)));
  }

  @Override
  public void close() {
    waits.close();
  }
}
