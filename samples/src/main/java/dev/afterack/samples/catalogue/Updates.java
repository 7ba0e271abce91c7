package dev.afterack.samples.catalogue;

import static dev.afterack.samples.testbed.Resources.grpcCluster;

import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Bootstrap;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.TestBed;
import java.util.function.Predicate;

/** What the stories about refused and undelivered updates have in common. */
final class Updates {
  private Updates() {}

  /** A listener that names its release in each answer. */
  static HttpListener release(Envoy envoy, String listener, String release) {
    return envoy.listener(listener, "routes").withManager("server_name: " + release);
  }

  static Predicate<Reply> servedBy(String release) {
    return reply -> reply.status() == 200 && reply.header("server").equals(release);
  }

  /** A listener that cannot be built, since two of its filter chains have the same match. */
  static HttpListener unbuildable(HttpListener listener) {
    return listener.withChainsOf(listener);
  }

  /** A cluster that cannot be built, since its CA file is not there. */
  static Resource unreadableCa(Resource cluster) {
    return cluster.with(
        """
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            "@type": envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
            common_tls_context: {validation_context: {trusted_ca: {filename: /no/such/ca.pem}}}
        """);
  }

  /** Starts Envoy on what was pushed, and ends the setup once listener web reaches the backend. */
  static void opened(Story story, Backend app) {
    story.envoy().start();
    answers(story, "web", app);
    story.healthy();
  }

  static void answers(Story story, String listener, Backend backend) {
    Client client = story.envoy().client(listener);
    story.proves(
        "listener " + listener + " reaches " + backend.name(),
        () -> client.get("/"),
        reply -> reply.isFrom(backend));
  }

  /** Sets how Envoy reaches its control plane, with retries that are not up to 30 s apart. */
  static void connectThrough(Envoy envoy, Resource cluster) {
    envoy
        .bootstrap()
        .reachControlPlaneThrough(cluster)
        .amend(
            "dynamic_resources: {ads_config: {grpc_services: [%s]}}"
                .formatted(eagerService(cluster.name())));
  }

  static void retryEagerly(Story story) {
    connectThrough(
        story.envoy(), grpcCluster(Bootstrap.XDS_CLUSTER, story.bed().controlPlane().address()));
  }

  /** Puts a relay between Envoy and its control plane. */
  static Relay relayed(Story story, String clusterYaml) {
    TestBed bed = story.bed();
    Relay relay = bed.own(new Relay(bed.freeAddress(), bed.controlPlane().address()));
    connectThrough(
        story.envoy(), grpcCluster(Bootstrap.XDS_CLUSTER, relay.address()).with(clusterYaml));
    return relay;
  }

  static String eagerService(String cluster) {
    return "{envoy_grpc: {cluster_name: %s, retry_policy: {retry_back_off: {base_interval: 0.1s, max_interval: 0.3s}}}}"
        .formatted(cluster);
  }

  /** Gives Envoy a runtime layer that comes from this {@code api_config_source}. */
  static void fetchRuntimeFrom(Envoy envoy, Resource cluster, String source) {
    envoy
        .bootstrap()
        .addStatic(cluster)
        .amend(
            """
            layered_runtime:
              layers:
              - name: flags
                rtds_layer: {name: flags, rtds_config: {api_config_source: %s}}
            """
                .formatted(source));
  }
}
