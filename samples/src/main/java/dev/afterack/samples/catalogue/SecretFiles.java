package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.fileSecret;
import static dev.afterack.samples.catalogue.Tls.files;
import static dev.afterack.samples.catalogue.Tls.serveTls;
import static dev.afterack.samples.catalogue.Tls.serves;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.sds;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Yaml.quote;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Certificates in files, which something other than the control plane keeps up to date. */
final class SecretFiles {
  private SecretFiles() {}

  @Fault(name = "sds-files-mismatch", summary = "A certificate file is rotated without its key")
  static void mismatch(Story story) {
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue(Tls.NAME);
    Certificate renewed = ca.issue(Tls.NAME);
    Path directory = story.bed().directory().resolve("tls");
    Tls.mount(directory, old);
    Client client = serveTls(story, fileSecret("shop-cert", directory), old);

    story.step("New files are swapped in, with the old key.");
    Tls.mount(directory, renewed.withKeyOf(old));
    story.provesEachTime("clients get the old certificate", 3, () -> client.get("/"), serves(old));
    story.broken(
        error("secret-rotation-failed").on(SECRET, "shop-cert").saying(old.serial()),
        state(SECRET, "shop-cert", "failed").serving(true));

    story.heal("The right key follows.");
    Tls.mount(directory, renewed);
    story.proves("clients get the new one", () -> client.get("/"), serves(renewed));
    story.healed();
  }

  @Fault(name = "sds-file-missing", summary = "A rotation leaves the key file out")
  static void missing(Story story) {
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue(Tls.NAME);
    Certificate renewed = ca.issue(Tls.NAME);
    Path directory = story.bed().directory().resolve("tls");
    Tls.mount(directory, old);
    Client client = serveTls(story, fileSecret("shop-cert", directory), old);

    story.step("New files are swapped in, without a key.");
    Tls.mount(directory, renewed.pem(), null);
    story.provesEachTime("clients get the old certificate", 3, () -> client.get("/"), serves(old));
    // On an older Envoy a later success moves nothing, so a counted failure may be long over.
    story.broken(
        warning("secret-rotation-failed")
            .on(SECRET, "shop-cert")
            .related(LISTENER, "web")
            .missedByLateStartBefore(40));

    story.heal("A complete set follows.");
    Tls.mount(directory, renewed);
    story.proves("clients get the new one", () -> client.get("/"), serves(renewed));
    story.healed();
  }

  @Fault(name = "sds-file-never-there", summary = "A new secret names a key file that is not there")
  static void neverThere(Story story) {
    story.needsEnvoy(39, "1.36 crashes when the file appears");
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.start();
    story.proves(
        "the shop answers", () -> envoy.client("web").get("/"), reply -> reply.isFrom(app));
    story.healthy();
    Certificate api = Certificate.authority("Shop CA").issue("api.test");
    Path directory = story.bed().directory().resolve("tls");
    Client client = envoy.client("api").tls("api.test");

    story.step("A TLS listener is added before its key is mounted. The secret's retry is ACKed.");
    Tls.mount(directory, api.pem(), null);
    story.nacked(
        envoy
            .xds()
            .push(
                envoy.listener("api", "routes").withTls("api-cert"),
                fileSecret("api-cert", directory)));
    story.acked(envoy.xds().resend(SECRET));
    story.proves("handshakes fail", () -> client.get("/"), Reply::failed);
    story.broken(
        error("secret-not-loaded").on(SECRET, "api-cert").saying("missing file"),
        state(SECRET, "api-cert", "rejected").serving(false));

    story.heal("The key is mounted.");
    Tls.mount(directory, api);
    story.proves("clients get the certificate", () -> client.get("/"), serves(api));
    story.healed();
  }

  @Fault(
      name = "sds-path-misspelt",
      summary = "A secret is pointed at files that do not exist, and ACKed on retry")
  static void misspeltPath(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue(Tls.NAME);
    Certificate renewed = ca.issue(Tls.NAME);
    Path directory = story.bed().directory().resolve("tls");
    Client client = serveTls(story, secret("shop-cert", old), old);

    story.step("The secret is changed to name files, in the wrong directory.");
    Tls.mount(directory, renewed);
    story.nacked(envoy.xds().push(fileSecret("shop-cert", story.bed().directory())));
    story.proves("clients get the old certificate", () -> client.get("/"), serves(old));
    Expect refused = error("secret-not-loaded").on(SECRET, "shop-cert").missedByLateStart();
    story.broken(refused, error("config-rejected").on(SECRET, "shop-cert").optional());

    story.step("The control plane retries with the very same bytes.");
    story.acked(envoy.xds().resend(SECRET));
    story.proves("they still do", () -> client.get("/"), serves(old));
    story.broken(refused);

    story.heal("The path is corrected.");
    story.acked(envoy.xds().push(fileSecret("shop-cert", directory)));
    story.proves("clients get the new one", () -> client.get("/"), serves(renewed));
    story.healed();
  }

  @Fault(name = "sds-token-file-missing", summary = "A generic secret's file is lost in a rotation")
  static void tokenMissing(Story story) {
    Envoy envoy = story.envoy();
    Path directory = story.bed().directory().resolve("token");
    Path token = story.bed().write(directory.resolve("token"), "first");
    Resource secret =
        Resource.of(
            SECRET,
            "{name: token, generic_secret: {secret: {filename: %s}}}"
                .formatted(quote(token.toString())));
    Backend app = story.serveShop();
    envoy
        .xds()
        .push(
            envoy
                .listener("web", "routes")
                .withFilter(
                    """
                name: inject
                typed_config:
                  "@type": envoy.extensions.filters.http.credential_injector.v3.CredentialInjector
                  credential:
                    name: generic
                    typed_config:
                      "@type": envoy.extensions.http.injected_credentials.generic.v3.Generic
                      credential: %s
                """
                        .formatted(sds("token"))),
            secret);
    Client client = envoy.start().client("web");
    Supplier<String> sent =
        () -> client.get("/").isFrom(app) ? app.lastHeader("authorization") : "";
    story.proves("the backend gets the token", sent, "first"::equals);
    story.healthy();

    story.step("The next token is written under another name, and the file is gone.");
    try {
      Files.delete(token);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    story.bed().write(directory.resolve("token.txt"), "second");
    story.provesEachTime("the backend gets the old token", 3, sent, "first"::equals);
    story.broken(warning("secret-rotation-failed").on(SECRET, "token").missedByLateStartBefore(40));

    story.heal("It is written under the right name.");
    story.bed().write(token, "second");
    story.proves("the backend gets the new one", sent, "second"::equals);
    if (!story.envoyIsAtLeast(39)) {
      story.step("This Envoy shows no rotation of a generic secret, so it is sent again.");
      story.acked(envoy.xds().push(secret));
    }
    story.healed();
  }

  @Fault(
      name = "tls-watch-ignored",
      summary = "A watched_directory outside SDS is ACKed, and reloads nothing")
  static void watchIgnored(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue(Tls.NAME);
    Certificate renewed = ca.issue(Tls.NAME);
    Path directory = story.bed().directory().resolve("tls");
    Tls.mount(directory, old);
    serveTls(story, fileSecret("shop-cert", directory), old);
    Client client = envoy.client("api").tls(Tls.NAME);
    String ownFiles =
        "common_tls_context: {tls_certificate_sds_secret_configs: null, tls_certificates: [%s]}"
            .formatted(files(directory));

    story.step("A second listener names the files itself, and they are rotated.");
    story.acked(
        envoy
            .xds()
            .push(envoy.listener("api", "routes").withTls("unused").withTlsContext(ownFiles)));
    story.proves("it serves the certificate", () -> client.get("/"), serves(old));
    Tls.mount(directory, renewed);
    story.proves(
        "the SDS secret follows",
        () -> envoy.client("web").tls(Tls.NAME).get("/"),
        serves(renewed));
    story.provesEachTime("the second listener does not", 3, () -> client.get("/"), serves(old));
    story.broken(warning("secret-watch-ignored").on(LISTENER, "api").saying("tls.crt"));

    story.heal("It uses the secret too.");
    story.acked(envoy.xds().push(envoy.listener("api", "routes").withTls("shop-cert")));
    story.proves("clients get the new one", () -> client.get("/"), serves(renewed));
    story.healed();
  }
}
