package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.trusting;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.sds;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static dev.afterack.samples.testbed.Resources.upstreamTls;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.Envoy;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Certificates and trust bundles on clusters. */
final class UpstreamTls {
  private UpstreamTls() {}

  @Fault(
      name = "upstream-ca-dropped",
      summary = "A CA is dropped early: pooled connections work, and new ones fail")
  static void caDropped(Story story) {
    Envoy envoy = story.envoy();
    Certificate oldCa = Certificate.authority("Old CA");
    Certificate newCa = Certificate.authority("New CA");
    Backend app = story.bed().tlsBackend("app", oldCa.issue("app.test"));
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes"),
            routesTo("routes", "app"),
            staticCluster("app", app.address()).with(upstreamTls("ca")),
            trustBundle("ca", oldCa, newCa));
    Client client = envoy.start().client("web");
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healthy();
    Connection open = story.bed().own(client.connect());
    story.proves("a connection is pooled", () -> open.get("/"), reply -> reply.isFrom(app));

    story.step("The old CA is dropped, while the backend still serves under it.");
    story.acked(envoy.xds().push(trustBundle("ca", newCa)));
    story.proves("it still works", () -> open.get("/"), reply -> reply.isFrom(app));

    story.step("The backend restarts.");
    app.stop();
    app.start();
    story.keepSending(Duration.ofMillis(300), () -> client.get("/"));
    story.proves("new connections fail", () -> client.get("/"), reply -> reply.status() == 503);
    story.broken(
        error("upstream-tls-failing").on(CLUSTER, "app").related(SECRET, "ca"),
        state(CLUSTER, "app", "failed"),
        state(SECRET, "ca", "effective"));

    story.heal("It is trusted again.");
    story.acked(envoy.xds().push(trustBundle("ca", oldCa, newCa)));
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(
      name = "upstream-client-key-mismatch",
      summary = "A client certificate in a transport socket match has the wrong key")
  static void clientKeyMismatch(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Mesh CA");
    Certificate lapsed = ca.issue("old-ca.test", Duration.ofDays(-900), Duration.ofDays(-1));
    Certificate old = ca.issue("edge.test");
    Certificate renewed = ca.issue("edge.test");
    Certificate api = ca.issue("api.test");
    Backend app = story.serveShop();
    // The upstream is this Envoy's own second listener, which tells the backend who called.
    envoy
        .xds()
        .push(
            envoy
                .listener("api", "routes")
                .withTls("api-cert")
                .withTlsContext(trusting("ca"))
                .withManager(
                    "{forward_client_cert_details: SANITIZE_SET, set_current_client_cert_details: {cert: true}}"),
            envoy.listener("web", "to-api"),
            routesTo("to-api", "api"),
            staticCluster("api", envoy.address("api"))
                .with(
                    """
                max_requests_per_connection: 1
                transport_socket_matches:
                - name: mtls
                  transport_socket:
                    name: envoy.transport_sockets.tls
                    typed_config:
                      "@type": envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
                      max_session_keys: 0
                      common_tls_context:
                        tls_certificate_sds_secret_configs: [%s]
                        combined_validation_context:
                          default_validation_context: {}
                          validation_context_sds_secret_config: %s
                """
                        .formatted(sds("client-cert"), sds("ca"))),
            secret("api-cert", api),
            secret("client-cert", old),
            trustBundle("ca", lapsed, ca));
    Client client = envoy.start().client("web");
    Supplier<String> caller =
        () -> client.get("/").isFrom(app) ? app.lastHeader("x-forwarded-client-cert") : "";
    story.proves("the upstream sees the client certificate", caller, names(old));
    story.healthy();

    story.step("The client certificate is renewed, with the old key.");
    story.nacked(envoy.xds().push(secret("client-cert", renewed.withKeyOf(old))));
    story.acked(envoy.xds().resend(SECRET));
    story.provesEachTime("the upstream still sees the old one", 3, caller, names(old));
    // An older /certs lists only the first certificate of a bundle, which is no proof after a NACK.
    story.broken(
        error("secret-not-loaded").on(SECRET, "client-cert").related(CLUSTER, "api"),
        state(SECRET, "ca", "effective").missedByLateStartBefore(40));

    story.heal("It is sent with its own key.");
    story.acked(envoy.xds().push(secret("client-cert", renewed)));
    story.proves("the upstream sees the new one", caller, names(renewed));
    story.healed();
  }

  private static Predicate<String> names(Certificate certificate) {
    // Envoy percent-encodes the PEM text, which leaves its letters and digits in order.
    String wanted = certificate.pem().replaceAll("[^A-Za-z0-9]", "");
    return header -> header.replaceAll("%..|[^A-Za-z0-9]", "").contains(wanted);
  }
}
