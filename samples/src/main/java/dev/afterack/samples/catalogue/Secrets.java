package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import java.util.function.Predicate;

/** Certificates, keys and trust bundles that are not what new connections get. */
final class Secrets {
  private Secrets() {}

  @Fault(
      name = "sds-key-mismatch",
      summary = "A certificate with the wrong key is ACKed on retry, and never served")
  static void keyMismatch(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue("shop.test");
    Certificate renewed = ca.issue("shop.test");
    story.serveShop();
    envoy
        .xds()
        .push(envoy.listener("web", "routes").withTls("shop-cert"), secret("shop-cert", old));
    envoy.start();
    Client client = envoy.client("web").tls("shop.test");
    story.proves("web serves its certificate", () -> client.get("/"), serves(old));
    story.healthy();

    Expect[] notLoaded = {
      error("secret-not-loaded").on(SECRET, "shop-cert").related(LISTENER, "web"),
      state(SECRET, "shop-cert", "rejected").serving(true)
    };
    story.step("A rotation pairs the new certificate, " + renewed.serial() + ", with the old key.");
    story.nacked(envoy.xds().push(secret("shop-cert", renewed.withKeyOf(old))));
    story.proves("clients get the old certificate", () -> client.get("/"), serves(old));
    story.broken(notLoaded);

    story.step("The control plane retries with the very same bytes.");
    story.acked(envoy.xds().resend(SECRET));
    story.provesEachTime("clients still get the old one", 3, () -> client.get("/"), serves(old));
    story.broken(notLoaded);

    story.heal("The new certificate is sent with its own key.");
    story.acked(envoy.xds().push(secret("shop-cert", renewed)));
    story.proves("clients get the new certificate", () -> client.get("/"), serves(renewed));
    story.healed();
  }

  private static Predicate<Reply> serves(Certificate certificate) {
    return reply -> reply.status() == 200 && reply.serial().equals(certificate.serial());
  }
}
