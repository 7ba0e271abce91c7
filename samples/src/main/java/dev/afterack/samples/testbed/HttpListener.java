package dev.afterack.samples.testbed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** A listener with one filter chain, whose HTTP connection manager gets its routes from RDS. */
public final class HttpListener extends Resource {
  private static final String CHAIN = "/filter_chains/0";
  private static final String MANAGER = CHAIN + "/filters/0/typed_config";

  private HttpListener(ObjectNode json) {
    super(ResourceType.LISTENER, json);
  }

  static HttpListener create(String name, Address address, String routeTable) {
    return new HttpListener(
        Yaml.parseObject(
            """
            name: %1$s
            address: %2$s
            filter_chains:
            - filters:
              - name: envoy.filters.network.http_connection_manager
                typed_config:
                  "@type": envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                  stat_prefix: %1$s
                  rds: {route_config_name: %3$s, config_source: %4$s}
                  http_filters:
                  - name: envoy.filters.http.router
                    typed_config: {"@type": envoy.extensions.filters.http.router.v3.Router}
            """
                .formatted(
                    Yaml.quote(name), address.yaml(), Yaml.quote(routeTable), Resources.ADS)));
  }

  @Override
  public HttpListener with(String yaml) {
    return with("", yaml);
  }

  @Override
  public HttpListener with(String pointer, String yaml) {
    return new HttpListener(merged(pointer, yaml));
  }

  /** Merges {@code yaml} into the filter chain. */
  public HttpListener withChain(String yaml) {
    return with(CHAIN, yaml);
  }

  /** Merges {@code yaml} into the HTTP connection manager. */
  public HttpListener withManager(String yaml) {
    return with(MANAGER, yaml);
  }

  /** Adds an HTTP filter ({@code name} and its config) just before the router. */
  public HttpListener withFilter(String yaml) {
    ObjectNode copy = json();
    var filters = (ArrayNode) copy.at(MANAGER + "/http_filters");
    filters.insert(filters.size() - 1, Yaml.parseObject(yaml));
    return new HttpListener(copy);
  }

  /** Adds a network filter before the connection manager. Amend the manager first. */
  public HttpListener withNetworkFilter(String yaml) {
    ObjectNode copy = json();
    ((ArrayNode) copy.at(CHAIN + "/filters")).insert(0, Yaml.parseObject(yaml));
    return new HttpListener(copy);
  }

  /** Adds an HTTP filter whose config, a message of {@code type}, comes from ECDS. */
  public HttpListener withDiscoveredFilter(String name, String type) {
    return withFilter(
        "{name: %s, config_discovery: {config_source: %s, type_urls: [%s]}}"
            .formatted(Yaml.quote(name), Resources.ADS, Yaml.TYPE_PREFIX + type));
  }

  /** Terminates TLS with a certificate from SDS. */
  public HttpListener withTls(String secret) {
    return withChain(
        """
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            "@type": envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs: [%s]
        """
            .formatted(Resources.sds(secret)));
  }

  /** Merges {@code yaml} into the {@code DownstreamTlsContext} that {@link #withTls} added. */
  public HttpListener withTlsContext(String yaml) {
    return with(CHAIN + "/transport_socket/typed_config", yaml);
  }

  /** Adds the filter chains of {@code other} after this listener's own. */
  public HttpListener withChainsOf(HttpListener other) {
    ObjectNode copy = json();
    copy.withArrayProperty("filter_chains").addAll(other.json().withArrayProperty("filter_chains"));
    return new HttpListener(copy);
  }
}
