package dev.afterack.samples.catalogue;

import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.sds;
import static dev.afterack.samples.testbed.Yaml.quote;

import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the stories about certificates share. */
final class Tls {
  static final String NAME = "shop.test";

  private Tls() {}

  static Predicate<Reply> serves(Certificate certificate) {
    return reply -> reply.status() == 200 && reply.serial().equals(certificate.serial());
  }

  /** Starts the usual shop with TLS from the secret {@code shop-cert}, and proves it healthy. */
  static Client serveTls(Story story, Resource secret, Certificate served) {
    Envoy envoy = story.envoy();
    story.serveShop();
    envoy.xds().push(envoy.listener("web", "routes").withTls("shop-cert"), secret);
    Client client = envoy.start().client("web").tls(NAME);
    story.proves("web serves its certificate", () -> client.get("/"), serves(served));
    story.healthy();
    return client;
  }

  /** YAML for a TLS context that takes its validation context from a secret. */
  static String trusting(String bundle) {
    return "common_tls_context: {validation_context_sds_secret_config: %s}".formatted(sds(bundle));
  }

  /** YAML for a {@code TlsCertificate} whose files lie in a directory. */
  static String files(Path directory) {
    return "{certificate_chain: {filename: %s}, private_key: {filename: %s}, watched_directory: {path: %s}}"
        .formatted(
            quote(directory.resolve("current/tls.crt").toString()),
            quote(directory.resolve("current/tls.key").toString()),
            quote(directory.toString()));
  }

  static Resource fileSecret(String name, Path directory) {
    return Resource.of(SECRET, "{name: %s, tls_certificate: %s}".formatted(name, files(directory)));
  }

  /** Swaps in a whole set of files in one step, as Kubernetes does. A null key is left out. */
  static void mount(Path directory, String certificate, @Nullable String key) {
    try {
      Path version = Files.createTempDirectory(Files.createDirectories(directory), "version");
      Files.writeString(version.resolve("tls.crt"), certificate);
      if (key != null) {
        Files.writeString(version.resolve("tls.key"), key);
      }
      Path link = Files.createSymbolicLink(directory.resolve("next"), version);
      Files.move(link, directory.resolve("current"), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void mount(Path directory, Certificate certificate) {
    mount(directory, certificate.pem(), certificate.keyPem());
  }
}
