package dev.afterack.collector.credentials;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** A client certificate and its key, given as text in any usual form of PEM. */
public final class ClientIdentity {
  private static final char[] PASSWORD = "in-memory".toCharArray();

  private ClientIdentity() {}

  /**
   * Messages call the two texts by these names.
   *
   * @throws IllegalArgumentException if they are wrong; it quotes neither
   */
  public static KeyManager[] keyManagers(
      String chainName, String chain, String keyName, String key) {
    List<X509Certificate> certificates = Pem.certificates(Path.of(chainName), chain);
    PrivateKey privateKey = Pem.keyOf(certificates.get(0), Path.of(keyName), key);
    try {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry(
          "client", privateKey, PASSWORD, certificates.toArray(X509Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, PASSWORD);
      return keys.getKeyManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException(
          chainName + ": unusable (expected: a certificate for TLS)", e);
    }
  }
}
