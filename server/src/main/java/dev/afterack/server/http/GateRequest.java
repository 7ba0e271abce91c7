package dev.afterack.server.http;

import dev.afterack.model.Durations;
import dev.afterack.model.Proxy;
import dev.afterack.model.gates.Gate;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import dev.afterack.server.config.Spelling;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Watched;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One question to a gate.
 *
 * @param needsEveryone whether a pass would be wrong while some proxies are not known yet
 */
record GateRequest(String name, Query query, Gate gate, boolean needsEveryone) {
  static final Duration MAX_WAIT = Duration.ofMinutes(10);

  static GateRequest parse(String name, Query query) {
    if (!Gate.NAMES.contains(name)) {
      throw HttpProblem.notFound(
          "No gate is named " + name + " " + Spelling.expected(name, Gate.NAMES));
    }
    Gate gate;
    try {
      gate = Gate.named(name, query.all());
    } catch (IllegalArgumentException e) {
      throw HttpProblem.badRequest(String.valueOf(e.getMessage()));
    }
    if (gate.maxWait().compareTo(MAX_WAIT) > 0) {
      throw HttpProblem.badRequest(
          "wait: "
              + Durations.format(gate.maxWait())
              + " (expected: at most "
              + Durations.format(MAX_WAIT)
              + ")");
    }
    // Readiness has to hold through a restart of Afterack, so it never waits for the others.
    return new GateRequest(name, query, gate, !query.has("proxy") && !name.equals("readiness"));
  }

  GateAnswer decide(FleetView view, Instant now, @Nullable Instant readsSince) {
    // Asked first: whoever joins after this is either in the list below or new since the request.
    boolean someUnseen = needsEveryone && view.isJoining();
    Asking asking = asking(view);
    GateAnswer answer = asking.gate().decide(asking.candidates(), now, readsSince);
    if (!someUnseen || !answer.pass()) {
      return answer;
    }
    return new GateAnswer(
        GateStatus.UNKNOWN,
        "The control plane's list of proxies is still being read, so some may be missing.",
        answer.passed(),
        answer.total(),
        answer.failures(),
        answer.evidenceAt(),
        null);
  }

  /** Those whose next poll may change the answer. */
  Set<String> asked(FleetView view) {
    Asking asking = asking(view);
    return asking.candidates().stream()
        .filter(asking.gate()::asks)
        .map(Proxy::id)
        .collect(Collectors.toSet());
  }

  private record Asking(Gate gate, List<Proxy> candidates) {}

  /** An id changes when another target takes the same node id, so other names count too. */
  private Asking asking(FleetView view) {
    Watched named = query.one("proxy", text -> text).map(view::findByAnyName).orElse(null);
    if (named == null) {
      return new Asking(gate, query.has("proxy") ? List.of() : view.proxies());
    }
    Map<String, List<String>> parameters = new HashMap<>(query.all());
    parameters.put("proxy", List.of(named.id()));
    Gate byId = Gate.named(name, parameters);
    return new Asking(byId, byId.proxyId() == null ? view.proxies() : List.of(named.proxy()));
  }
}
