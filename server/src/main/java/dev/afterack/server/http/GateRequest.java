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
 * @param query the parameters that the gate itself reads
 * @param needsEveryone whether a pass would be wrong while some proxies are not known yet
 * @param maxAge how long before the request's arrival a read may have begun. It is a span and not a
 *     time, so that a caller who asks again and again needs no clock in common with any replica.
 * @param failFast whether a held request is also answered when its status is {@code fail}
 * @param failStatus the HTTP status of an answer that does not pass
 */
record GateRequest(
    String name,
    Query query,
    Gate gate,
    boolean needsEveryone,
    @Nullable Duration maxAge,
    boolean failFast,
    int failStatus,
    int mostFailures) {
  static final Duration MAX_WAIT = Duration.ofMinutes(10);

  /** The parameters that are about the request, and not about the proxies. */
  private static final List<String> OWN = List.of("failFast", "failStatus", "failures", "maxAge");

  static GateRequest parse(String name, Query given) {
    if (!Gate.NAMES.contains(name)) {
      throw HttpProblem.notFound(
          "No gate is named " + name + " " + Spelling.expected(name, Gate.NAMES));
    }
    Query query = given.without(OWN);
    Gate gate;
    try {
      gate = Gate.named(name, query.all());
    } catch (IllegalArgumentException e) {
      String unknown = "unknown parameter (expected: one of ";
      throw HttpProblem.badRequest(
          String.valueOf(e.getMessage()).replace(unknown, unknown + String.join(", ", OWN) + ", "));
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
    boolean readiness = name.equals("readiness");
    if (readiness && given.has("maxAge")) {
      throw HttpProblem.badRequest(
          "maxAge: readiness does not go by the age of reads (expected: no such parameter)");
    }
    return new GateRequest(
        name,
        query,
        gate,
        !query.has("proxy") && !readiness,
        given.one("maxAge", Durations::parse).orElse(null),
        given.one("failFast", GateRequest::parseFlag).orElse(false),
        given.one("failStatus", GateRequest::parseFailStatus).orElse(503),
        given.most("failures"));
  }

  private static boolean parseFlag(String text) {
    if (!text.matches("(?i)true|false")) {
      throw new IllegalArgumentException(text + " (expected: true or false)");
    }
    return Boolean.parseBoolean(text);
  }

  /** Flagger drops the body of a 503. No status that this API gives another meaning is offered. */
  private static int parseFailStatus(String text) {
    if (!text.matches("412|503")) {
      throw new IllegalArgumentException(text + " (expected: 412 or 503)");
    }
    return Integer.parseInt(text);
  }

  GateAnswer shortened(GateAnswer answer) {
    return new GateAnswer(
        answer.status(),
        answer.reason(),
        answer.passed(),
        answer.total(),
        answer.failures().stream().limit(mostFailures).toList(),
        answer.evidenceAt(),
        answer.passesAt());
  }

  int statusOf(GateAnswer answer) {
    return answer.pass() || gate.always200() ? 200 : failStatus;
  }

  /** Whether a held request has no more to wait for. */
  boolean isSettledBy(GateAnswer answer) {
    return answer.pass() || (failFast && answer.status() == GateStatus.FAIL);
  }

  private @Nullable Instant readsSince(Instant arrivedAt) {
    if (maxAge != null) {
      return arrivedAt.minus(maxAge);
    }
    return gate.maxWait().isZero() ? null : arrivedAt;
  }

  GateAnswer decide(FleetView view, Instant now, Instant arrivedAt) {
    // Asked first: whoever joins after this is either in the list below or new since the request.
    boolean podsInDoubt = view.arePodsInDoubt();
    boolean clockInDoubt = !name.equals("readiness") && view.isClockInDoubt();
    boolean someUnseen = needsEveryone && (podsInDoubt || view.isJoining());
    Asking asking = asking(view);
    GateAnswer answer = asking.gate().decide(asking.candidates(), now, readsSince(arrivedAt));
    if (!(someUnseen || clockInDoubt) || !answer.pass()) {
      return answer;
    }
    return new GateAnswer(
        GateStatus.UNKNOWN,
        clockInDoubt
            ? "The clock has stepped, so the age of the evidence is not known."
            : podsInDoubt
                ? "The list of pods is not up to date, so some may be missing."
                : "The control plane's list of proxies is still being read, so some may be missing.",
        answer.passed(),
        answer.total(),
        answer.failures(),
        answer.evidenceAt(),
        null);
  }

  /**
   * The one proxy whose assessment decides the answer for as long as it is fresh; null if other
   * proxies or other times count too.
   */
  @Nullable Proxy soleSubject(FleetView view) {
    String id = gate.proxyId();
    Watched named =
        id == null || maxAge != null || name.equals("readiness") ? null : view.findByAnyName(id);
    return named == null ? null : named.proxy();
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
