package dev.afterack.samples.catalogue;

import static dev.afterack.samples.testbed.Resources.grpcCluster;

import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.GrpcService;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import java.time.Duration;

/** What the stories about filters that call a service share. */
final class Calling {
  private static final Duration PAUSE = Duration.ofMillis(150);

  private Calling() {}

  /** A gRPC service, and a cluster of this name that leads to it. */
  static GrpcService service(Story story, String cluster) {
    GrpcService service = GrpcService.in(story.bed());
    story.envoy().bootstrap().addStatic(grpcCluster(cluster, service.address()));
    return service;
  }

  /** The timeout is long, so that a busy machine fails no call. */
  static String grpc(String cluster) {
    return "grpc_service: {envoy_grpc: {cluster_name: %s}, timeout: 10s}".formatted(cluster);
  }

  /** An extension's name and config; the type is given without {@code envoy.extensions.}. */
  static String typed(String name, String type, String fields) {
    return "{name: %s, typed_config: {'@type': envoy.extensions.%s, %s}}"
        .formatted(name, type, fields);
  }

  static HttpListener web(Story story) {
    return story.envoy().listener("web", "routes");
  }

  /** Listener {@code tcp}: a network filter in front of a TCP proxy to the shop. */
  static Resource tcp(Story story, String filter) {
    String proxy =
        typed("tcp", "filters.network.tcp_proxy.v3.TcpProxy", "stat_prefix: tcp, cluster: app");
    return story
        .envoy()
        .listener("tcp", "routes")
        .withChain("filters: [%s, %s]".formatted(filter, proxy));
  }

  static Reply get(Story story, String... headers) {
    return story.envoy().client("web").get("/", headers);
  }

  /** Starts Envoy with these resources, and keeps requests coming to listener {@code web}. */
  static void startWithTraffic(Story story, Resource... resources) {
    story.envoy().xds().push(resources);
    story.envoy().start();
    keepCalling(story, "web", "/");
  }

  static void keepCalling(Story story, String listener, String path, String... headers) {
    story.keepSending(PAUSE, () -> story.envoy().client(listener).get(path, headers));
  }

  static void provesStatus(Story story, String claim, int status, String... headers) {
    story.provesEachTime(claim, 3, () -> get(story, headers), reply -> reply.status() == status);
  }

  static void provesReceiving(Story story, String claim, GrpcService service) {
    int before = service.accepted();
    story.proves(claim, service::accepted, count -> count > before);
  }

  static void provesRising(Story story, String claim, String stat) {
    long before = story.envoy().admin().stat(stat);
    story.proves(claim, () -> story.envoy().admin().stat(stat), count -> count > before);
  }
}
