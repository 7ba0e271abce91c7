package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Durations;
import dev.afterack.model.Proxy;
import dev.afterack.model.Selector;
import dev.afterack.model.Verdict;
import dev.afterack.model.gates.Question.Reply;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A question about some proxies, parsed from a gate's name and parameters. */
public final class Gate {
  public static final List<String> NAMES =
      List.of("traffic", "effective", "certificate", "readiness");

  private static final String CLUSTER = "cluster";
  private static final Pattern PERCENT = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,4})?)%");
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

  /** A read may begin while a gate is being decided. */
  private static final Duration MOST_AHEAD = Duration.ofSeconds(10);

  private final Question question;
  private final @Nullable String proxyId;
  private final @Nullable Selector selector;
  private final BigDecimal minPercent;
  private final int expect;
  private final Duration maxWait;
  private final boolean always200;
  private final boolean needsFleet;

  /**
   * Parses a gate's parameters.
   *
   * @throws IllegalArgumentException with the parameter, its value and what was expected
   */
  public static Gate named(String name, Map<String, List<String>> parameters) {
    return new Gate(name, parameters);
  }

  private Gate(String name, Map<String, List<String>> given) {
    Parameters parameters = new Parameters(given);
    question =
        switch (name) {
          case "traffic" -> new TrafficQuestion(parameters);
          case "effective" -> new EffectiveQuestion(parameters);
          case "certificate" -> new CertificateQuestion(parameters);
          case "readiness" -> new ReadinessQuestion(parameters);
          default ->
              throw new IllegalArgumentException(
                  "gate: " + name + " (expected: one of " + String.join(", ", NAMES) + ")");
        };
    proxyId = parameters.one("proxy", Function.identity()).orElse(null);
    selector = parameters.one("selector", Selector::parse).orElse(null);
    minPercent = parameters.one("min", Gate::parsePercent).orElse(HUNDRED);
    expect = parameters.one("expect", Gate::parseCount).orElse(1);
    maxWait = parameters.one("wait", Durations::parse).orElse(Duration.ZERO);
    always200 = parameters.flag("always200", false);
    needsFleet = given.containsKey("baseline");
    parameters.refuseOthers();
  }

  private static BigDecimal parsePercent(String text) {
    Matcher percent = PERCENT.matcher(text);
    BigDecimal value = percent.matches() ? new BigDecimal(percent.group(1)) : BigDecimal.ZERO;
    if (value.signum() <= 0 || value.compareTo(HUNDRED) > 0) {
      throw new IllegalArgumentException(
          text + " (expected: a share above 0% and up to 100%, such as 95%)");
    }
    return value;
  }

  private static int parseCount(String text) {
    if (!text.matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(text + " (expected: a number of proxies, at least 1)");
    }
    return Integer.parseInt(text);
  }

  /** The only proxy that {@link #decide} needs to be given; null if it needs the fleet. */
  public @Nullable String proxyId() {
    return needsFleet ? null : proxyId;
  }

  /** How long the caller will wait for a pass; zero if not at all. */
  public Duration maxWait() {
    return maxWait;
  }

  public boolean always200() {
    return always200;
  }

  /** Whether a proxy is picked by id and labels, so that polling it may change the answer. */
  public boolean asks(Proxy proxy) {
    return (proxyId == null || proxyId.equals(proxy.id()))
        && (selector == null || selector.matches(proxy.labels()) || mayMatch(selector, proxy));
  }

  /** A target that never answered has not named its cluster, so it may be in any. */
  private boolean mayMatch(Selector wanted, Proxy proxy) {
    return question.needsFreshEvidence()
        && proxy.assessment().evidenceAt() == null
        && !proxy.labels().containsKey(CLUSTER)
        && wanted.matchesApartFrom(CLUSTER, proxy.labels());
  }

  /**
   * Answers from the given assessments.
   *
   * @param readsSince if not null, only reads that began at or after this time count
   */
  public GateAnswer decide(Collection<Proxy> fleet, Instant now, @Nullable Instant readsSince) {
    Function<Assessment, Reply> ask = question.prepare(fleet, this::asks, now);
    Tally tally = new Tally(minPercent, expect);
    Concern concern =
        new Concern(proxyId != null || selector != null ? List.of() : question.resources(), fleet);
    for (Proxy proxy : fleet) {
      if (!asks(proxy)) {
        continue;
      }
      Assessment assessment = proxy.assessment();
      Reply doubt = doubt(assessment, now, readsSince);
      // One that is about to be read may have just been sent the resource.
      if (doubt == null
          ? concern.includes(assessment)
          : doubt.status() == GateStatus.PENDING || concern.mayInclude(assessment)) {
        tally.add(
            proxy.id(), doubt != null ? doubt : ask.apply(assessment), assessment.evidenceAt());
      }
    }
    return tally.answer(concern.nobody());
  }

  private @Nullable Reply doubt(Assessment assessment, Instant now, @Nullable Instant readsSince) {
    if (!question.needsFreshEvidence()) {
      return null;
    }
    if (assessment.verdict() == Verdict.UNKNOWN) {
      return Reply.of(GateStatus.UNKNOWN, assessment.reason());
    }
    Instant evidenceAt = assessment.evidenceAt();
    if (evidenceAt != null && evidenceAt.isAfter(now.plus(MOST_AHEAD))) {
      return Reply.of(GateStatus.UNKNOWN, "Its evidence is from before the clock was set back.");
    }
    if (now.isAfter(assessment.freshUntil())) {
      return Reply.of(GateStatus.UNKNOWN, "No evidence within three intervals.");
    }
    if (readsSince != null && !isReadSince(assessment, readsSince)) {
      return Reply.of(GateStatus.PENDING, "Waiting for a read that began after this request.");
    }
    return null;
  }

  /** CSDS is waited for only while the assessment rests on it: the admin API works alone. */
  private static boolean isReadSince(Assessment assessment, Instant time) {
    Instant admin = assessment.adminReadAt();
    Instant csds = assessment.csdsReadAt();
    if (admin == null || csds == null) {
      return !Objects.requireNonNullElse(assessment.evidenceAt(), Instant.MIN).isBefore(time);
    }
    return !admin.isBefore(time) && (!csds.isBefore(time) || assessment.intended() == null);
  }
}
