package dev.afterack.controlplane;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.core.v3.DataSource;
import io.envoyproxy.envoy.config.route.v3.RouteConfiguration;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.Secret;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.TlsCertificate;

final class Fixtures {
  static final String KEY_BODY = "bm90IGEgcmVhbCBrZXk";
  static final String KEY =
      "-----BEGIN EC PRIVATE KEY-----\n" + KEY_BODY + "\n-----END EC PRIVATE KEY-----";
  static final String CERTIFICATE =
      "-----BEGIN CERTIFICATE-----\nY2VydA==\n-----END CERTIFICATE-----\n";

  private Fixtures() {}

  static Cluster cluster(String name, String contents) {
    return Cluster.newBuilder().setName(name).setAltStatName(contents).build();
  }

  static RouteConfiguration route(String name, String contents) {
    return RouteConfiguration.newBuilder().setName(name).addInternalOnlyHeaders(contents).build();
  }

  static Secret secret(String name, String chain, String key) {
    return Secret.newBuilder()
        .setName(name)
        .setTlsCertificate(
            TlsCertificate.newBuilder()
                .setCertificateChain(DataSource.newBuilder().setInlineString(chain))
                .setPrivateKey(DataSource.newBuilder().setInlineString(key)))
        .build();
  }

  static <T extends Message> T parse(Class<T> type, String text) {
    try {
      return TextFormat.parse(text, type);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
