package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Calling.grpc;
import static dev.afterack.samples.catalogue.Calling.provesReceiving;
import static dev.afterack.samples.catalogue.Calling.provesRising;
import static dev.afterack.samples.catalogue.Calling.provesStatus;
import static dev.afterack.samples.catalogue.Calling.service;
import static dev.afterack.samples.catalogue.Calling.startWithTraffic;
import static dev.afterack.samples.catalogue.Calling.typed;
import static dev.afterack.samples.catalogue.Calling.web;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.GrpcService;
import io.grpc.Status;
import java.time.Duration;

/** Logs, spans and metrics that are lost while every request succeeds. */
final class Sinks {
  static final String OTEL_LOG = "access_loggers.open_telemetry.v3.OpenTelemetryAccessLogConfig";
  static final String GRPC_LOG = "access_loggers.grpc.v3.HttpGrpcAccessLogConfig";

  private Sinks() {}

  @Fault(
      name = "otel-sink-refuses-then-dies",
      summary = "An OpenTelemetry log sink refuses every batch, and then goes down")
  static void otelRefusesThenDies(Story story) {
    refusesThenDies(story, OTEL_LOG, "cluster.sink.upstream_rq_200");
  }

  @Fault(
      name = "grpc-log-sink-refuses-then-dies",
      summary = "A gRPC access log loses every entry, and counts each as written")
  static void grpcLogRefusesThenDies(Story story) {
    refusesThenDies(story, GRPC_LOG, "access_logs.grpc_access_log.logs_written");
  }

  private static void refusesThenDies(Story story, String logger, String reassuringStat) {
    GrpcService sink = startLogging(story, logger);

    story.step("The sink's credentials change, and it refuses what Envoy sends.");
    sink.refuse(Status.UNAUTHENTICATED);
    provesRising(story, "Envoy's count looks as if all were well", reassuringStat);
    provesStatus(story, "requests are unaffected", 200);
    story.broken(
        warning("service-failing")
            .on(LISTENER, "web")
            .saying("audit", "lost")
            .related(CLUSTER, "sink"));

    story.step("Then it goes down.");
    sink.stop();
    provesRising(story, "connections to it fail", "cluster.sink.upstream_cx_connect_fail");
    story.broken(warning("service-failing").on(LISTENER, "web").saying("cannot be reached"));

    story.heal("It comes back, and accepts.");
    sink.recover();
    sink.start();
    provesReceiving(story, "entries arrive", sink);
    story.healed();
  }

  @Fault(
      name = "otel-sink-hangs",
      summary = "An OpenTelemetry log sink never answers, and no failure is counted")
  static void otelHangs(Story story) {
    story.grace(Duration.ofSeconds(3));
    GrpcService sink = startLogging(story, OTEL_LOG);

    story.step("The sink stops answering.");
    sink.hang();
    story.proves("batches pile up", sink::waiting, count -> count > 2);
    story.broken(
        warning("service-failing")
            .on(LISTENER, "web")
            .saying("does not answer")
            .related(CLUSTER, "sink"));

    story.heal("It answers again.");
    sink.recover();
    provesReceiving(story, "entries arrive", sink);
    story.healed();
  }

  @Fault(
      name = "collector-refuses-spans-and-metrics",
      summary =
          "A tracer's and a stats sink's collector answers with gRPC errors, which count as 200")
  static void collectorRefuses(Story story) {
    story.serveShop();
    GrpcService spans = service(story, "spans");
    GrpcService metrics = service(story, "metrics");
    story
        .envoy()
        .bootstrap()
        .amend(
            """
        stats_flush_interval: 0.3s
        stats_sinks: [%s]
        layered_runtime: {layers: [{name: quick, static_layer: {tracing.opentelemetry.min_flush_spans: 1}}]}
        """
                .formatted(
                    typed("otlp", "stat_sinks.open_telemetry.v3.SinkConfig", grpc("metrics"))));
    String tracing =
        "tracing: {provider: {name: otel, typed_config: {'@type': envoy.config.trace.v3.OpenTelemetryConfig, service_name: shop, %s}}}";
    startWithTraffic(story, web(story).withManager(tracing.formatted(grpc("spans"))));
    provesReceiving(story, "spans arrive", spans);
    provesReceiving(story, "metrics arrive", metrics);
    story.healthy();

    story.step("The collector is overloaded.");
    spans.refuse(Status.UNAVAILABLE);
    metrics.refuse(Status.UNAVAILABLE);
    provesRising(story, "Envoy counts its refusals as 200", "cluster.spans.upstream_rq_200");
    story.broken(
        warning("service-failing")
            .on(LISTENER, "web")
            .saying("tracer", "spans are lost")
            .related(CLUSTER, "spans"),
        warning("service-failing").saying("otlp", "metrics are lost").related(CLUSTER, "metrics"));

    story.heal("It recovers.");
    spans.recover();
    metrics.recover();
    provesReceiving(story, "spans arrive", spans);
    provesReceiving(story, "metrics arrive", metrics);
    story.healed();
  }

  static String accessLog(String logger, String cluster) {
    String config =
        "common_config: {log_name: shop, buffer_flush_interval: 0.2s, grpc_service: {envoy_grpc: {cluster_name: %s}}}";
    return "access_log: [" + typed("audit", logger, config.formatted(cluster)) + "]";
  }

  private static GrpcService startLogging(Story story, String logger) {
    story.serveShop();
    GrpcService sink = service(story, "sink");
    startWithTraffic(story, web(story).withManager(accessLog(logger, "sink")));
    provesReceiving(story, "entries arrive", sink);
    story.healthy();
    return sink;
  }
}
