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
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One question to a gate.
 *
 * @param needsEveryone whether a pass would be wrong while some proxies are not known yet
 * @param selectsByCluster whether it picks proxies by a label that only a first poll brings
 */
record GateRequest(Gate gate, boolean needsEveryone, boolean selectsByCluster) {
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
    return new GateRequest(
        gate,
        !query.has("proxy") && !name.equals("readiness"),
        ("," + query.selector()).contains(",cluster="));
  }

  GateAnswer decide(FleetView view, Instant now, @Nullable Instant readsSince) {
    // Asked first: whoever joins after this is either in the list below or new since the request.
    String unseen = needsEveryone ? whoMayBeMissing(view) : null;
    GateAnswer answer = gate.decide(candidates(view), now, readsSince);
    if (unseen == null || !answer.pass()) {
      return answer;
    }
    return new GateAnswer(
        GateStatus.UNKNOWN,
        unseen,
        answer.passed(),
        answer.total(),
        answer.failures(),
        answer.evidenceAt(),
        null);
  }

  /** Those whose next poll may change the answer. */
  Set<String> asked(FleetView view) {
    return candidates(view).stream().filter(gate::asks).map(Proxy::id).collect(Collectors.toSet());
  }

  private List<Proxy> candidates(FleetView view) {
    String id = gate.proxyId();
    if (id == null) {
      return view.proxies();
    }
    Watched watched = view.find(id);
    return watched == null ? List.of() : List.of(watched.proxy());
  }

  private @Nullable String whoMayBeMissing(FleetView view) {
    if (view.isJoining()) {
      return "The control plane's list of proxies is still being read, so some may be missing.";
    }
    if (selectsByCluster) {
      for (Watched watched : view.all()) {
        if (watched.admin() != null
            && watched.admin().awaited()
            && !watched.proxy().labels().containsKey("cluster")) {
          return watched.id() + " has not been polled yet, so its cluster is not known.";
        }
      }
    }
    return null;
  }
}
