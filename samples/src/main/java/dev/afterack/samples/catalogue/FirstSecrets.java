package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.serveTls;
import static dev.afterack.samples.catalogue.Tls.serves;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static dev.afterack.samples.testbed.Resources.upstreamTls;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import java.time.Duration;

/** Secrets that fail at their first delivery, so that nothing older serves. */
final class FirstSecrets {
  private FirstSecrets() {}

  @Fault(
      name = "sds-key-mismatch-at-first",
      summary = "A new listener's first certificate has the wrong key, and the retry is ACKed")
  static void wrongKey(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate shop = ca.issue(Tls.NAME);
    Certificate api = ca.issue("api.test");
    serveTls(story, secret("shop-cert", shop), shop);
    Client client = envoy.client("api").tls("api.test");

    story.step("A new listener gets its certificate with another one's key, twice.");
    envoy
        .xds()
        .push(
            envoy.listener("api", "routes").withTls("api-cert"),
            secret("api-cert", api.withKeyOf(shop)));
    Await.until(
        "the NACK", () -> envoy.xds().answers().stream().anyMatch(answer -> !answer.acked()));
    story.acked(envoy.xds().resend(SECRET));
    story.provesEachTime("handshakes fail", 3, () -> client.get("/"), Reply::failed);
    story.broken(
        error("secret-not-loaded")
            .on(SECRET, "api-cert")
            .saying("handshakes fail")
            .related(LISTENER, "api"),
        state(SECRET, "api-cert", "rejected").serving(false),
        state(SECRET, "shop-cert", "effective"));

    story.heal("It is sent with its own key.");
    story.acked(envoy.xds().push(secret("api-cert", api)));
    story.proves("clients get it", () -> client.get("/"), serves(api));
    story.healed();
  }

  @Fault(
      name = "upstream-ca-never-delivered",
      summary = "A cluster goes active without the CA bundle that it verifies with")
  static void absentBundle(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Mesh CA");
    Backend app = story.serveShop();
    Backend vault = story.bed().tlsBackend("vault", ca.issue("vault.test"));
    story.grace(Duration.ofSeconds(15));
    Client client = envoy.start().client("web");
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healthy();

    story.step("Traffic moves to a TLS cluster whose bundle the control plane lacks.");
    story.acked(envoy.xds().push(staticCluster("vault", vault.address()).with(upstreamTls("ca"))));
    story.acked(envoy.xds().push(routesTo("routes", "vault")));
    story.proves("requests fail", () -> client.get("/"), reply -> reply.status() == 503);
    story.broken(
        error("reference-missing").on(SECRET, "ca").saying("503").related(CLUSTER, "vault"),
        state(SECRET, "ca", "missing"));

    story.heal("The bundle is delivered.");
    story.acked(envoy.xds().push(trustBundle("ca", ca)));
    story.proves("the vault answers", () -> client.get("/"), reply -> reply.isFrom(vault));
    story.healed();
  }
}
