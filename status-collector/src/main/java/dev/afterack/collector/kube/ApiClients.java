package dev.afterack.collector.kube;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.ext.web.client.WebClientOptions;

/** Heeds a kubeconfig's {@code tls-server-name}, which fabric8 does not on Vert.x. */
final class ApiClients extends Vertx5HttpClientFactory {
  private final String serverName;

  /** Takes the server's name out of the config, where fabric8 would warn of it. */
  ApiClients(Vertx vertx, Config config) {
    super(vertx);
    serverName = Strings.nullToEmpty(config.getTlsServerName());

    config.setTlsServerName(null);
  }

  @Override
  protected void additionalConfig(
      WebClientOptions requests, WebSocketClientOptions forwards, PoolOptions pool) {

    if (!serverName.isEmpty()) {
      requests.setSslEngineOptions(new NamedPeer(serverName));
      forwards.setSslEngineOptions(new NamedPeer(serverName));
    }
  }
}
