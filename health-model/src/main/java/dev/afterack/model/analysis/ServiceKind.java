package dev.afterack.model.analysis;

import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Afterack knows of the extensions that call a service. The first that matches applies. */
public enum ServiceKind {
  HTTP_AUTHZ(
      "http\\.ext_authz\\.",
      "authorization service",
      Calls.UNARY,
      new Tally(Home.HTTP, "ext_authz", "error", "ok|denied")),
  NETWORK_AUTHZ(
      "network\\.ext_authz\\.",
      "authorization service",
      Calls.UNARY,
      new Tally(Home.ROOT, "ext_authz", "error", "ok|denied")),
  JWKS(
      "\\.jwt_authn\\.",
      "JWKS source",
      Calls.UNARY,
      new Tally(Home.HTTP, "jwt_authn", "jwks_fetch_failed", "jwks_fetch_success")),
  PROCESSOR(
      "http\\.ext_proc\\.",
      "external processor",
      Calls.ANY,
      new Tally(
          Home.HTTP,
          "ext_proc",
          "streams_failed|message_timeouts|http_not_ok_resp_received",
          "stream_msgs_received")),
  NETWORK_RATE_LIMIT(
      "network\\.ratelimit\\.",
      "rate-limit service",
      Calls.UNARY,
      new Tally(Home.ROOT, "ratelimit", "error", "ok|over_limit")),
  RATE_LIMIT(
      "\\.ratelimit\\.",
      "rate-limit service",
      Calls.UNARY,
      new Tally(Home.ROUTED_CLUSTER, "ratelimit", "error", "ok|over_limit")),
  OTEL_LOG(
      "access_loggers\\.open_telemetry\\.",
      "log sink",
      Calls.UNARY,
      new Tally(
          Home.ROOT, "access_logs.open_telemetry_access_log", "logs_dropped", "logs_written")),
  // Its logs_written rises while entries are lost, so only its cluster tells.
  GRPC_LOG("access_loggers\\.grpc\\.", "log sink", Calls.STREAM, null),
  OTHER_LOG("access_loggers\\.", "log sink", Calls.ANY, null),
  TRACER("\\.trace\\.v\\w+\\.(OpenTelemetry|Zipkin|Datadog)", "trace collector", Calls.UNARY, null),
  OTHER_TRACER("\\.trace\\.", "trace collector", Calls.ANY, null),
  STREAMED_STATS("\\.MetricsServiceConfig", "stats sink", Calls.STREAM, null),
  STATS("stat_sinks\\.open_telemetry\\.", "stats sink", Calls.UNARY, null),
  OTHER("", "service", Calls.ANY, null);

  /** How a healthy service is called. */
  enum Calls {
    /** Each call is answered soon. */
    UNARY,
    /** One call stays open for good. */
    STREAM,
    ANY
  }

  /** What a kind's own stats lie under. */
  enum Home {
    HTTP,
    ROOT,
    /** The cluster that the request is routed to, which has no part in the fault. */
    ROUTED_CLUSTER
  }

  /** The counters in which a kind tallies its calls. */
  record Tally(Home home, String family, List<String> failures, List<String> successes) {
    Tally(Home home, String family, String failures, String successes) {
      this(home, family, List.of(failures.split("\\|", -1)), List.of(successes.split("\\|", -1)));
    }

    String pattern() {
      return "%s\\.(.*\\.)?(%s|%s)$"
          .formatted(
              family.replace(".", "\\."), String.join("|", failures), String.join("|", successes));
    }
  }

  private final Pattern type;
  private final String noun;
  final Calls calls;

  @SuppressWarnings("ImmutableEnumChecker") // Its lists are immutable.
  final @Nullable Tally tally;

  ServiceKind(String type, String noun, Calls calls, @Nullable Tally tally) {
    this.type = Pattern.compile(type);
    this.noun = noun;
    this.calls = calls;
    this.tally = tally;
  }

  static ServiceKind of(String extensionType) {
    return Stream.of(values())
        .filter(kind -> kind.type.matcher(extensionType).find())
        .findFirst()
        .orElseThrow();
  }

  public String noun() {
    return noun;
  }

  /** The word that its own stats' names share; empty if it has none. */
  public String statFamily() {
    return tally == null ? "" : tally.family();
  }

  public boolean isAuth() {
    return this == HTTP_AUTHZ || this == NETWORK_AUTHZ || this == JWKS;
  }

  /** Whether a caller other than an authorizer turns traffic away while its service fails. */
  public boolean failsClosed(Value config) {
    return switch (this) {
      case PROCESSOR ->
          !config.get("failure_mode_allow").isTrue() && !config.get("observability_mode").isTrue();
      case RATE_LIMIT, NETWORK_RATE_LIMIT -> config.get("failure_mode_deny").isTrue();
      default -> false;
    };
  }

  /** What traffic gets while the service fails. */
  public String consequence(Value config) {
    boolean allows = config.get("failure_mode_allow").isTrue();
    boolean denies = failsClosed(config);
    return switch (this) {
      case HTTP_AUTHZ -> allows ? "requests pass unchecked" : "requests are refused";
      case NETWORK_AUTHZ -> allows ? "connections pass unchecked" : "connections are refused";
      case JWKS ->
          Place.find(config, place -> place.value().has("allow_missing_or_failed")).isEmpty()
              ? "requests with good tokens are refused with 401"
              : "no token can be verified, and requests pass unchecked where that is allowed";
      case PROCESSOR -> denies ? "requests are refused" : "requests pass unchecked and unprocessed";
      case RATE_LIMIT -> denies ? "requests are refused" : "requests pass unchecked, with no limit";
      case NETWORK_RATE_LIMIT ->
          denies ? "connections are refused" : "connections pass unchecked, with no limit";
      case OTEL_LOG, GRPC_LOG, OTHER_LOG -> "log entries are lost, while requests are unaffected";
      case TRACER, OTHER_TRACER -> "spans are lost, while requests are unaffected";
      case STREAMED_STATS, STATS -> "metrics are lost, while requests are unaffected";
      case OTHER -> allows ? "traffic passes unchecked" : "whatever needs its answer fails";
    };
  }
}
