package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.fileSecret;
import static dev.afterack.samples.catalogue.Tls.serveTls;
import static dev.afterack.samples.catalogue.Tls.serves;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import java.nio.file.Path;
import java.time.Duration;

/** Certificates at and near their end. */
final class Expiries {
  private Expiries() {}

  @Fault(name = "certificate-expires", summary = "An expired certificate is ACKed and served")
  static void expires(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate valid = ca.issue(Tls.NAME);
    Client client = serveTls(story, secret("shop-cert", valid), valid);

    story.step("A certificate with 2 of its 90 days left is delivered.");
    Certificate ending = ca.issue(Tls.NAME, Duration.ofDays(-88), Duration.ofDays(2));
    story.acked(envoy.xds().push(secret("shop-cert", ending)));
    story.proves("clients get it", () -> client.get("/"), serves(ending));
    story.broken(warning("certificate-expiring").on(SECRET, "shop-cert"));

    story.step("Then one that expired yesterday.");
    Certificate expired = expired(ca);
    story.acked(envoy.xds().push(secret("shop-cert", expired)));
    story.proves("clients get that too", () -> client.get("/"), serves(expired));
    story.broken(error("certificate-expired").on(SECRET, "shop-cert").related(LISTENER, "web"));

    story.heal("A valid one is delivered.");
    story.acked(envoy.xds().push(secret("shop-cert", valid)));
    story.proves("clients get it", () -> client.get("/"), serves(valid));
    story.healed();
  }

  @Fault(
      name = "certificate-file-expired",
      summary = "A static secret's file has expired, which matters only while it is used")
  static void staticSecretExpired(Story story) {
    Envoy envoy = story.envoy().flag("--drain-time-s", "600");
    Certificate ca = Certificate.authority("Shop CA");
    Certificate valid = ca.issue(Tls.NAME);
    Certificate expired = expired(ca);
    Path directory = story.bed().directory().resolve("tls");
    Tls.mount(directory, expired);
    envoy
        .bootstrap()
        .addStatic(
            fileSecret("legacy", directory).with("/tls_certificate", "watched_directory: null"));
    Client client = serveTls(story, secret("shop-cert", valid), valid);
    HttpListener web = envoy.listener("web", "routes").withTls("shop-cert");

    story.step("The listener is switched to the bootstrap's secret.");
    story.acked(
        envoy
            .xds()
            .push(
                web.withTlsContext(
                    "common_tls_context: {tls_certificate_sds_secret_configs: [{name: legacy}]}")));
    story.proves("clients get the expired one", () -> client.get("/"), serves(expired));
    story.broken(error("certificate-expired").on(SECRET, "legacy").saying("tls.crt"));

    story.heal("It is switched back, while the chain with the expired one drains for ten minutes.");
    story.acked(envoy.xds().push(web));
    story.proves("clients get the valid one", () -> client.get("/"), serves(valid));
    story.healed(state(SECRET, "legacy", "unverified"));
  }

  @Fault(
      name = "certificate-replaced",
      summary = "An expired secret that only a draining chain holds is no longer a fault")
  static void replaced(Story story) {
    Envoy envoy = story.envoy().flag("--drain-time-s", "600");
    Certificate ca = Certificate.authority("Shop CA");
    Certificate valid = ca.issue(Tls.NAME);
    Certificate expired = expired(ca);
    Client client = serveTls(story, secret("shop-cert", valid), valid);

    story.step("An expired certificate is delivered.");
    story.acked(envoy.xds().push(secret("shop-cert", expired)));
    story.proves("clients get it", () -> client.get("/"), serves(expired));
    story.broken(error("certificate-expired").on(SECRET, "shop-cert"));

    story.heal("The listener moves to a new secret. The old one stays in the dump and in /certs.");
    envoy.xds().push(envoy.listener("web", "routes").withTls("next"), secret("next", valid));
    story.proves("clients get the valid one", () -> client.get("/"), serves(valid));
    story.proves(
        "/certs lists the expired one",
        () -> envoy.admin().get("/certs"),
        reply -> reply.body().contains(expired.serial()));
    story.healed(state(SECRET, "shop-cert", "unverified"), state(SECRET, "next", "effective"));
  }

  private static Certificate expired(Certificate ca) {
    return ca.issue(Tls.NAME, Duration.ofDays(-91), Duration.ofDays(-1));
  }
}
