package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.serveTls;
import static dev.afterack.samples.catalogue.Tls.serves;
import static dev.afterack.samples.catalogue.Tls.trusting;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static dev.afterack.samples.testbed.Yaml.quote;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
    Client client = serveTls(story, secret("shop-cert", old), old);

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

  @Fault(
      name = "sds-bad-pair-before-ca",
      summary = "A first certificate has the wrong key, and the NACK falls on the good CA")
  static void badPairBeforeCa(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate shop = ca.issue(Tls.NAME);
    serveTls(story, secret("shop-cert", shop), shop);
    Certificate api = ca.issue("api.test");
    Client client = envoy.client("api").tls("api.test");

    story.step("A new listener's certificate has the wrong key. Its CA bundle comes later.");
    envoy.xds().withhold(SECRET, "ca");
    envoy
        .xds()
        .push(
            envoy.listener("api", "routes").withTls("api-cert").withTlsContext(trusting("ca")),
            secret("api-cert", api.withKeyOf(shop)),
            trustBundle("ca", ca));
    story.proves(
        "Envoy takes the bad pair",
        () -> envoy.admin().get("/stats?filter=sds.api-cert.update_success"),
        reply -> reply.body().matches("(?s).*: [1-9].*"));
    envoy.xds().release(SECRET);
    story.proves("handshakes fail", () -> client.get("/"), Reply::failed);
    story.broken(
        error("secret-not-loaded")
            .on(SECRET, "api-cert")
            .saying("handshakes fail")
            .impact(SECRET, "ca"),
        state(SECRET, "api-cert", "rejected").serving(false),
        state(SECRET, "shop-cert", "effective"),
        error("reference-missing").on(SECRET, "ca").optional());

    story.heal("The certificate is sent with its own key.");
    envoy.xds().push(secret("api-cert", api));
    story.proves("clients get it", () -> client.get("/"), serves(api));
    story.healed();
  }

  @Fault(name = "sds-corrupt-ca", summary = "A corrupt CA bundle also keeps a good certificate out")
  static void corruptCa(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue(Tls.NAME);
    Certificate renewed = ca.issue(Tls.NAME);
    story.serveShop();
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("shop-cert").withTlsContext(trusting("ca")),
            secret("shop-cert", old),
            trustBundle("ca", ca));
    envoy.start();
    story.acked(envoy.xds().push(envoy.listener("later", "routes").withTls("shop-cert")));
    Client web = envoy.client("web").tls(Tls.NAME);
    Client later = envoy.client("later").tls(Tls.NAME);
    story.proves("a later listener shares the certificate", () -> later.get("/"), serves(old));
    story.healthy();

    story.step("The bundle gains a corrupt CA, and then the certificate is renewed.");
    String corrupt = ca.pem() + "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    story.nacked(
        envoy
            .xds()
            .push(
                trustBundle("ca")
                    .with("/validation_context/trusted_ca", "inline_string: " + quote(corrupt))));
    story.nacked(envoy.xds().push(secret("shop-cert", renewed)));
    story.proves("web keeps the old certificate", () -> web.get("/"), serves(old));
    story.broken(
        error("secret-not-loaded").on(SECRET, "ca").impact(SECRET, "shop-cert"),
        state(SECRET, "shop-cert", "failed").serving(true));

    story.step("The bundle is repaired.");
    story.acked(envoy.xds().push(trustBundle("ca", ca)));
    story.proves("web has the new certificate", () -> web.get("/"), serves(renewed));
    story.provesEachTime("the later listener does not", 3, () -> later.get("/"), serves(old));
    story.broken(error("secret-not-loaded").on(SECRET, "shop-cert").saying("only 1 of 2"));

    story.heal("Another certificate is issued.");
    Certificate third = ca.issue(Tls.NAME);
    story.acked(envoy.xds().push(secret("shop-cert", third)));
    story.proves("the later listener serves it", () -> later.get("/"), serves(third));
    story.healed();
  }

  @Fault(
      name = "sds-one-bad-of-three",
      summary = "Envoy stops at a bad secret, and skips good ones")
  static void oneBadOfThree(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    List<String> names = List.of("a", "b", "c");
    Map<String, Certificate> renewed = new HashMap<>();
    Certificate old = ca.issue("b.test");
    story.serveShop();
    for (String name : names) {
      renewed.put(name, ca.issue(name + ".test"));
      envoy
          .xds()
          .put(
              envoy.listener(name, "routes").withTls(name),
              secret(name, name.equals("b") ? old : ca.issue(name + ".test")));
    }
    envoy.xds().push();
    Client client = envoy.start().client("b").tls("b.test");
    story.proves("b serves its certificate", () -> client.get("/"), serves(old));
    story.healthy();

    story.step("All three are renewed in one response, b with the wrong key.");
    renewed.forEach(
        (name, next) ->
            envoy.xds().put(secret(name, name.equals("b") ? next.withKeyOf(old) : next)));
    story.nacked(envoy.xds().push());
    story.proves("b keeps the old one", () -> client.get("/"), serves(old));
    story.broken(error("secret-not-loaded").on(SECRET, "b").related(LISTENER, "b"));

    story.step("Only b is repaired. On delta xDS, what Envoy skipped is not sent again.");
    story.acked(envoy.xds().push(secret("b", Objects.requireNonNull(renewed.get("b")))));
    story.proves(
        "b is renewed", () -> client.get("/"), serves(old).negate().and(reply -> !reply.failed()));
    List<Expect> skipped = new ArrayList<>();
    renewed.forEach(
        (name, next) -> {
          if (!serves(next).test(envoy.client(name).tls(name + ".test").get("/"))) {
            skipped.add(
                error("secret-not-loaded").on(SECRET, name).saying("skipped").withCsdsOnly());
          }
        });
    if (!skipped.isEmpty()) {
      story.broken(skipped.toArray(Expect[]::new));
    }

    story.heal("All three are sent again, each with its own key.");
    renewed.forEach((name, next) -> envoy.xds().put(secret(name, next)));
    story.acked(envoy.xds().push());
    renewed.forEach(
        (name, next) ->
            story.proves(
                name + " is renewed",
                () -> envoy.client(name).tls(name + ".test").get("/"),
                serves(next)));
    story.healed();
  }

  @Fault(
      name = "sds-shared-certificate",
      summary = "Of two secrets with one certificate, one has the wrong key")
  static void sharedCertificate(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate wildcard = ca.issue("*.test");
    Certificate old = ca.issue("api.test");
    envoy.xds().push(envoy.listener("api", "routes").withTls("api-cert"), secret("api-cert", old));
    serveTls(story, secret("shop-cert", wildcard), wildcard);
    Client client = envoy.client("api").tls("api.test");

    story.step("The api listener is moved to the shop's certificate, with its old key.");
    story.nacked(envoy.xds().push(secret("api-cert", wildcard.withKeyOf(old))));
    story.acked(envoy.xds().resend(SECRET));
    story.proves("it keeps the old one", () -> client.get("/"), serves(old));
    story.broken(
        error("secret-not-loaded").on(SECRET, "api-cert").missedByLateStart(),
        state(SECRET, "shop-cert", "effective").missedByLateStart());

    story.heal("The right key is sent.");
    story.acked(envoy.xds().push(secret("api-cert", wildcard)));
    story.proves("it serves the shop's", () -> client.get("/"), serves(wildcard));
    story.healed();
  }

  @Fault(name = "sds-invalid-secret", summary = "A secret that breaks a constraint is never stored")
  static void invalidSecret(Story story) {
    Envoy envoy = story.envoy();
    Certificate shop = Certificate.authority("Shop CA").issue(Tls.NAME);
    Client client = serveTls(story, secret("shop-cert", shop), shop);

    story.step("The secret is sent with an empty file name in place of its certificate.");
    story.nacked(
        envoy
            .xds()
            .push(
                secret("shop-cert", shop)
                    .with(
                        "/tls_certificate/certificate_chain",
                        "{inline_string: null, filename: ''}")));
    story.proves("the old one is served", () -> client.get("/"), serves(shop));
    story.broken(
        error("config-rejected").on(SECRET, "shop-cert").withCsdsOnly(),
        error("config-rejected").on(SECRET, "shop-cert").withoutCsdsOnly().missedByLateStart());

    story.heal("It is rolled back.");
    story.acked(envoy.xds().push(secret("shop-cert", shop)));
    story.proves("it is still served", () -> client.get("/"), serves(shop));
    story.healed();
  }
}
