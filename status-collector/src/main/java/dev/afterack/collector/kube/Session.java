package dev.afterack.collector.kube;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClient;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/** An HTTP client that is signed in to one cluster, and stays so while credentials rotate. */
final class Session implements AutoCloseable {
  private static final Duration REREAD = Duration.ofMinutes(1);
  private static final int CONNECT_MILLIS = 10_000;
  private static final int CLOSE_SECONDS = 2;

  private final Vertx vertx;
  private final CredentialPlugin plugin = new CredentialPlugin();
  private final Kubeconfigs kubeconfigs;
  private final String server;
  private final String namespace;
  private volatile HttpClient client;
  private volatile @Nullable String token;
  private volatile boolean suspect;
  private HashCode tlsDigest;
  private long readNanos = System.nanoTime();
  private volatile boolean closed;

  Session(Vertx vertx, ClusterAccess access, Map<String, String> environment) {
    this.vertx = vertx;
    Config config = new Kubeconfigs(access, environment, plugin).load();
    // A later `kubectl config use-context` must not move us to another cluster.
    String context =
        config.getCurrentContext() == null ? null : config.getCurrentContext().getName();
    kubeconfigs =
        new Kubeconfigs(new ClusterAccess(access.kubeconfig(), context), environment, plugin);
    String url = CharMatcher.is('/').trimTrailingFrom(config.getMasterUrl());
    server = url.contains("://") ? url : "https://" + url;
    namespace = Strings.isNullOrEmpty(config.getNamespace()) ? "default" : config.getNamespace();
    token = config.getAutoOAuthToken();
    tlsDigest = tlsDigest(config);
    client = connect(config);
  }

  /** The API server's URL, without a slash at its end. */
  String server() {
    return server;
  }

  /** The namespace of the context or the service account. */
  String namespace() {
    return namespace;
  }

  HttpClient client() {
    return client;
  }

  /** The credentials may be out of date, so the next {@link #refresh} reads them. */
  void doubt() {
    suspect = true;
  }

  /** May run a credential plugin, so it is not for the event loop. */
  synchronized void refresh() {
    boolean urgent = suspect || plugin.hasExpired();
    if (closed || (!urgent && System.nanoTime() - readNanos < REREAD.toNanos())) {
      return;
    }
    readNanos = System.nanoTime();
    if (suspect) {
      plugin.forget();
    }
    try {
      Config config = kubeconfigs.load();
      suspect = false;
      token = config.getAutoOAuthToken();
      HashCode digest = tlsDigest(config);
      // A new client ends every connection, so it waits until the old certificates fail.
      if (urgent && !digest.equals(tlsDigest)) {
        HttpClient old = client;
        client = connect(config);
        tlsDigest = digest;
        old.close();
      }
    } catch (KubeException e) {
      if (urgent) {
        throw e;
      }
    }
  }

  private HttpClient connect(Config config) {
    config.setUserAgent("afterack");
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setRequestRetryBackoffLimit(0);
    if (config.getAuthProvider() == null) {
      config.setOauthTokenProvider(() -> Strings.nullToEmpty(token));
    }
    try {
      KeyManager[] identity = ClientCertificates.takeFrom(config);
      HttpClient.Builder builder = new ApiClients(vertx, config).newBuilder(config);
      if (identity != null) {
        builder.sslContext(identity, SSLUtils.trustManagers(config));
      }
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw new KubeException("Kubernetes credentials: " + e.getMessage());
    } catch (RuntimeException | GeneralSecurityException | IOException e) {
      throw new KubeException(
          "the certificates for the Kubernetes API server cannot be loaded: "
              + KubeException.quote(Throwables.getRootCause(e).toString()));
    }
  }

  private static HashCode tlsDigest(Config config) {
    Hasher hasher = Hashing.sha256().newHasher();
    hasher.putUnencodedChars(
        config.getCaCertData()
            + " "
            + config.getClientCertData()
            + " "
            + config.getTlsServerName());
    Stream.of(config.getCaCertFile(), config.getClientCertFile())
        .filter(Objects::nonNull)
        .forEach(file -> hasher.putLong(new File(file).lastModified()));
    return hasher.hash();
  }

  @Override
  public void close() {
    closed = true;
    if (client instanceof Vertx5HttpClient<?> open) {
      // Netty complains of connections that are still closing when Vert.x stops.
      try {
        Future.join(open.getWebSocketClient().close(), open.getHttpClient().close())
            .otherwiseEmpty()
            .await(CLOSE_SECONDS, TimeUnit.SECONDS);
      } catch (TimeoutException e) {
        // The API server is silent, and they end with Vert.x.
      }
    }
    client.close();
  }
}
