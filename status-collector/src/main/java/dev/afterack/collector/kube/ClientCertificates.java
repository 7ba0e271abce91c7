package dev.afterack.collector.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.collector.credentials.ClientIdentity;
import dev.afterack.collector.targets.TextFiles;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.Base64;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/** Loads a kubeconfig's client certificate. fabric8 cannot read an EC key in PKCS #8. */
final class ClientCertificates {
  private ClientCertificates() {}

  /** Takes it out of the config. Null if there is none. */
  static KeyManager @Nullable [] takeFrom(Config config) {
    String chain = text(config.getClientCertData(), config.getClientCertFile());
    String key = text(config.getClientKeyData(), config.getClientKeyFile());
    config.setClientCertData(null);
    config.setClientCertFile(null);
    config.setClientKeyData(null);
    config.setClientKeyFile(null);
    return chain.isEmpty()
        ? null
        : ClientIdentity.keyManagers("client-certificate", chain, "client-key", key);
  }

  /** A kubeconfig holds Base64, and a plugin gives the text itself. */
  private static String text(@Nullable String data, @Nullable String file) {
    if (data != null && !data.isEmpty()) {
      return data.contains("-----")
          ? data
          : new String(Base64.getMimeDecoder().decode(data), UTF_8);
    }
    return file == null || file.isEmpty() ? "" : TextFiles.read(Path.of(file));
  }
}
