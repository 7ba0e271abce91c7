package dev.afterack.collector.credentials;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The keys and certificates of one moment. Each rotation makes a new one, so that no TLS session is
 * resumed under a certificate that has been replaced.
 *
 * @param keys null if this side has no certificate
 * @param trust null to trust what the JDK trusts
 */
public record TlsMaterial(@Nullable KeyManagerFactory keys, @Nullable TrustManagerFactory trust) {
  private static final char[] NO_PASSWORD = {};

  static TlsMaterial of(TlsSettings settings, Function<Path, String> texts) {
    Path caFile = settings.caFile();
    Path certFile = settings.certFile();
    try {
      TrustManagerFactory trust = caFile == null ? null : trusting(caFile, texts);
      return new TlsMaterial(
          certFile == null
              ? null
              : pair(certFile, Objects.requireNonNullElse(settings.keyFile(), certFile), texts),
          settings.insecureSkipVerify() ? InsecureTrustManagerFactory.INSTANCE : trust);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException(
          Objects.requireNonNullElse(certFile, caFile) + ": unusable: " + e.getMessage(), e);
    }
  }

  /** For a Vert.x client. It checks the server's name, unless any certificate will do. */
  public ClientSSLOptions clientOptions() {
    boolean anyServer = InsecureTrustManagerFactory.INSTANCE.equals(trust);
    return new ClientSSLOptions()
        .setKeyCertOptions(keys == null ? null : KeyCertOptions.wrap(keys))
        .setTrustOptions(trust == null ? null : TrustOptions.wrap(trust))
        .setHostnameVerificationAlgorithm(anyServer ? "" : "HTTPS");
  }

  /** For the JDK's clients. */
  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          keys == null ? null : keys.getKeyManagers(),
          trust == null ? null : trust.getTrustManagers(),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no TLS", e);
    }
  }

  private static TrustManagerFactory trusting(Path file, Function<Path, String> texts)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (X509Certificate authority : Pem.certificates(file, texts.apply(file))) {
      store.setCertificateEntry("ca" + store.size(), authority);
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory;
  }

  private static KeyManagerFactory pair(Path certFile, Path keyFile, Function<Path, String> texts)
      throws GeneralSecurityException, IOException {
    List<X509Certificate> chain = Pem.certificates(certFile, texts.apply(certFile));
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "key",
        Pem.keyOf(chain.get(0), keyFile, texts.apply(keyFile)),
        NO_PASSWORD,
        chain.toArray(X509Certificate[]::new));
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory;
  }

  /** JKS, since PKCS #12 refuses a chain that is out of order, which TLS 1.3 allows. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
