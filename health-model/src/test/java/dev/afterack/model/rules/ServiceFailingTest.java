package dev.afterack.model.rules;

import static dev.afterack.model.Hosts.answering;
import static dev.afterack.model.rules.Callers.extension;
import static dev.afterack.model.rules.Callers.grpc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Hosts;
import dev.afterack.model.ResourceKey;
import org.junit.jupiter.api.Test;

class ServiceFailingTest {
  private static final String WARNING = "warning service-failing listener/web";

  private final Callers callers = new Callers();
  private final FakeProxy proxy = callers.proxy;

  private FakeProxy logTo(String type) {
    return callers.manager(
        "access_log: ["
            + extension("log", "access_loggers." + type, "common_config: {" + grpc("one") + "}")
            + "]");
  }

  private Finding finding() {
    return proxy.finding(FindingCode.SERVICE_FAILING);
  }

  @Test
  void blamesTheRateLimitServiceForCountersUnderTheRoutesCluster() {
    callers.filters(
        extension(
            "limit",
            "filters.http.ratelimit.v3.RateLimit",
            "rate_limit_service: {" + grpc("one") + "}"));
    assertThat(proxy.count("cluster.shop.ratelimit.over_limit", 9).settle().findings()).isEmpty();

    assertThat(proxy.count("cluster.shop.ratelimit.error", 2).settle().findings())
        .containsExactly(WARNING);
    assertThat(finding().related()).containsExactly(ResourceKey.parse("cluster/one"));
    assertThat(finding().message()).contains("no limit");
    assertThat(proxy.count("cluster.shop.ratelimit.ok", 1).poll().findings()).isEmpty();
  }

  @Test
  void tellsASinkThatHangsFromOneThatIsBusy() {
    logTo("open_telemetry.v3.OpenTelemetryAccessLogConfig");
    for (int answered = 1; answered < 8; answered++) {
      assertThat(callers.host("one", answering(answered, 0, 3)).poll().findings()).isEmpty();
    }

    assertThat(proxy.outlastGrace().settle().findings()).containsExactly(WARNING);
    assertThat(finding().message()).contains("does not answer");
    assertThat(callers.host("one", answering(10, 0, 0)).poll().findings()).isEmpty();
  }

  @Test
  void expectsALogStreamToStayOpenButAllowsItsRenewal() {
    logTo("grpc.v3.HttpGrpcAccessLogConfig");
    assertThat(callers.host("one", answering(0, 0, 2)).outlastGrace().findings()).isEmpty();
    assertThat(callers.host("one", answering(2, 0, 2)).settle().findings()).isEmpty();
    assertThat(callers.host("one", answering(3, 0, 0)).settle().findings()).isEmpty();

    assertThat(callers.host("one", answering(4, 0, 0)).settle().findings())
        .containsExactly(WARNING);
    assertThat(callers.host("one", answering(4, 0, 1)).poll().findings()).isEmpty();
  }

  @Test
  void judgesAnUnknownFilterByItsCluster() {
    callers.filters(extension("novel", "filters.http.novel.v3.Novel", grpc("one")));
    assertThat(callers.host("one", Hosts.connecting(80, 2, 2, 0)).settle().findings())
        .containsExactly(WARNING);
  }

  @Test
  void doesNotTakeTheApplicationsErrorsForAServices() {
    callers.filters(extension("novel", "filters.http.novel.v3.Novel", grpc("shop")));
    assertThat(callers.host("shop", answering(0, 40, 0)).settle().findings()).isEmpty();
  }

  @Test
  void blamesTheProxyForTheBootstrapsSink() {
    proxy.bootstrap =
        "{stats_sinks: ["
            + extension("otlp", "stat_sinks.open_telemetry.v3.SinkConfig", grpc("one"))
            + "]}";
    proxy.settle();
    callers.host("one", answering(0, 2, 0)).settle();

    assertThat(finding().resource()).isEqualTo(ResourceKey.PROXY);
    assertThat(finding().message()).contains("\"otlp\" of the bootstrap", "metrics are lost");
  }

  @Test
  void leavesSuspectsUnverifiedWhereCountersAreSharedAndHostsDoNotTell() {
    logTo("open_telemetry.v3.OpenTelemetryAccessLogConfig")
        .put(
            "listener/other",
            "{name: other, access_log: [%s]}"
                .formatted(
                    extension("log", "access_loggers.open_telemetry.v3.Config", grpc("two"))))
        .count("access_logs.open_telemetry_access_log.logs_dropped", 4)
        .settle();

    assertThat(finding().resource()).isEqualTo(ResourceKey.PROXY);
    assertThat(proxy.stateOf("listener/other")).isEqualTo("unverified");
  }
}
