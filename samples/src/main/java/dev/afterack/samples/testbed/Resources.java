package dev.afterack.samples.testbed;

import static dev.afterack.samples.testbed.Yaml.quote;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** The usual resources, ready to amend with {@link Resource#with}. */
public final class Resources {
  /** The config source of every reference. Its timeout is short, since scenarios wait it out. */
  public static final String ADS = "{ads: {}, resource_api_version: V3, initial_fetch_timeout: 4s}";

  private Resources() {}

  public static HttpListener listener(String name, Address address, String routeTable) {
    return HttpListener.create(name, address, routeTable);
  }

  /** A route table that sends everything to one cluster. */
  public static Resource routesTo(String name, String cluster) {
    return routes(name, "[{match: {prefix: /}, route: {cluster: %s}}]".formatted(quote(cluster)));
  }

  /** A route table with one virtual host, {@code all}, that has this YAML list of routes. */
  public static Resource routes(String name, String routes) {
    return Resource.of(
        ResourceType.ROUTE,
        "{name: %s, virtual_hosts: [{name: all, domains: ['*'], routes: %s}]}"
            .formatted(quote(name), Yaml.parse(routes)));
  }

  /** A cluster whose endpoints come from EDS, under its own name. */
  public static Resource cluster(String name) {
    return Resource.of(
        ResourceType.CLUSTER,
        "{name: %s, type: EDS, connect_timeout: 5s, eds_cluster_config: {eds_config: %s}}"
            .formatted(quote(name), ADS));
  }

  public static Resource staticCluster(String name, Address... hosts) {
    return Resource.of(
        ResourceType.CLUSTER,
        "{name: %s, type: STATIC, connect_timeout: 5s, load_assignment: %s}"
            .formatted(quote(name), endpoints(name, hosts).json()));
  }

  /** A static cluster that speaks HTTP/2. */
  public static Resource grpcCluster(String name, Address... hosts) {
    return staticCluster(name, hosts)
        .with(
            """
            typed_extension_protocol_options:
              envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
                "@type": envoy.extensions.upstreams.http.v3.HttpProtocolOptions
                explicit_http_config: {http2_protocol_options: {}}
            """);
  }

  /** YAML for a cluster that makes it use TLS, and trust the bundle in this SDS secret. */
  public static String upstreamTls(String trustBundle) {
    return """
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            "@type": envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
            max_session_keys: 0
            common_tls_context: {validation_context_sds_secret_config: %s}
        """
        .formatted(sds(trustBundle));
  }

  public static Resource endpoints(String name, Address... hosts) {
    String members =
        Arrays.stream(hosts)
            .map(host -> "{endpoint: {address: " + host.yaml() + "}}")
            .collect(joining(", "));
    return Resource.of(
        ResourceType.ENDPOINTS,
        "{cluster_name: %s, endpoints: [{lb_endpoints: [%s]}]}".formatted(quote(name), members));
  }

  public static Resource secret(String name, Certificate certificate) {
    return Resource.of(
        ResourceType.SECRET,
        """
        name: %s
        tls_certificate:
          certificate_chain: {inline_string: %s}
          private_key: {inline_string: %s}
        """
            .formatted(quote(name), quote(certificate.pem()), quote(certificate.keyPem())));
  }

  public static Resource trustBundle(String name, Certificate... authorities) {
    String bundle = Arrays.stream(authorities).map(Certificate::pem).collect(joining());
    return Resource.of(
        ResourceType.SECRET,
        "{name: %s, validation_context: {trusted_ca: {inline_string: %s}}}"
            .formatted(quote(name), quote(bundle)));
  }

  public static Resource genericSecret(String name, String value) {
    return Resource.of(
        ResourceType.SECRET,
        "{name: %s, generic_secret: {secret: {inline_string: %s}}}"
            .formatted(quote(name), quote(value)));
  }

  /** An ECDS resource, written as a filter is: {@code name} and {@code typed_config}. */
  public static Resource extension(String yaml) {
    return Resource.of(ResourceType.EXTENSION, yaml);
  }

  /** A reference to a secret, on one line of YAML. */
  public static String sds(String secret) {
    return "{name: %s, sds_config: %s}".formatted(quote(secret), ADS);
  }
}
