package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.serveTls;
import static dev.afterack.samples.catalogue.Tls.serves;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import java.time.Duration;

/** Secrets that never come, come under another subscription, or go. */
final class SecretDeliveries {
  private static final String BRIEF_WAIT =
      "{ads: {}, resource_api_version: V3, initial_fetch_timeout: 1s}";

  private SecretDeliveries() {}

  @Fault(name = "sds-never-delivered", summary = "A listener goes active without its certificate")
  static void neverDelivered(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate shop = ca.issue(Tls.NAME);
    serveTls(story, secret("shop-cert", shop), shop);
    Client client = envoy.client("api").tls("api.test");

    story.step("A new listener names a secret that the control plane lacks.");
    story.acked(envoy.xds().push(waitingBriefly(envoy, "api", "api-cert")));
    story.proves("handshakes fail", () -> client.get("/"), Reply::failed);
    story.broken(
        error("reference-missing").on(SECRET, "api-cert").related(LISTENER, "api"),
        state(SECRET, "api-cert", "missing").serving(false));

    story.heal("The secret is delivered.");
    Certificate api = ca.issue("api.test");
    story.acked(envoy.xds().push(secret("api-cert", api)));
    story.proves("clients get it", () -> client.get("/"), serves(api));
    story.healed();
  }

  @Fault(
      name = "sds-source-edited",
      summary = "Editing a secret's fetch timeout leaves the listener without it")
  static void sourceEdited(Story story) {
    Envoy envoy = story.envoy().flag("--drain-time-s", "600");
    Certificate shop = Certificate.authority("Shop CA").issue(Tls.NAME);
    Client client = serveTls(story, secret("shop-cert", shop), shop);

    story.step("The timeout is shortened, while the old filter chain drains for ten minutes.");
    story.acked(envoy.xds().push(waitingBriefly(envoy, "web", "shop-cert")));
    story.proves("handshakes fail", () -> client.get("/"), Reply::failed);
    story.broken(error("reference-missing").on(SECRET, "shop-cert").related(LISTENER, "web"));

    story.heal("The same secret is sent again.");
    story.acked(envoy.xds().resend(SECRET));
    story.proves("clients get it", () -> client.get("/"), serves(shop));
    story.healed();
  }

  @LookAlike(
      name = "sds-removed-but-served",
      summary = "A secret that the control plane drops is still served")
  static void removed(Story story) {
    Certificate shop = Certificate.authority("Shop CA").issue(Tls.NAME);
    story.grace(Duration.ofSeconds(2));
    Client client = serveTls(story, secret("shop-cert", shop), shop);

    story.step("The control plane drops the secret.");
    story.envoy().xds().remove(SECRET, "shop-cert").push();
    story.provesEachTime("clients still get it", 3, () -> client.get("/"), serves(shop));
    story.quiet(state(SECRET, "shop-cert", "effective"));
  }

  @LookAlike(
      name = "sds-rotation",
      summary = "Certificates that last hours are rotated under an open connection")
  static void rotation(Story story) {
    Certificate ca = Certificate.authority("Mesh CA");
    Certificate first = ca.issue(Tls.NAME, Duration.ofHours(-12), Duration.ofHours(11));
    story.grace(Duration.ofSeconds(2));
    Client client = serveTls(story, secret("shop-cert", first), first);
    Connection open = story.bed().own(client.connect());

    story.step("The certificate is rotated five times.");
    for (int i = 0; i < 5; i++) {
      Certificate next = ca.issue(Tls.NAME, Duration.ZERO, Duration.ofHours(23));
      story.acked(story.envoy().xds().push(secret("shop-cert", next)));
      story.proves("clients get the new one", () -> client.get("/"), serves(next));
    }
    story.proves("the old connection still works", () -> open.get("/"), serves(first));
    story.quiet(state(SECRET, "shop-cert", "effective"));
  }

  private static HttpListener waitingBriefly(Envoy envoy, String listener, String secret) {
    return envoy
        .listener(listener, "routes")
        .withTls(secret)
        .withTlsContext(
            "common_tls_context: {tls_certificate_sds_secret_configs: [{name: %s, sds_config: %s}]}"
                .formatted(secret, BRIEF_WAIT));
  }
}
