package dev.afterack.model;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.time.Duration;
import java.util.List;

/** Small resources as YAML, in the shape of Envoy's dump. */
public final class Configs {
  private Configs() {}

  /** A listener whose HTTP connection manager has the given further fields. */
  public static String httpListener(String name, String managerFields) {
    return """
        {name: %s, filter_chains: [{filters: [{name: hcm, typed_config: {
          "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager,
          stat_prefix: %s, %s}}]}]}"""
        .formatted(name, name, managerFields);
  }

  public static String listener(String name, String table) {
    return httpListener(
        name, "rds: {route_config_name: %s, config_source: {ads: {}}}".formatted(table));
  }

  public static String routes(String name, String cluster) {
    return "{name: %s, virtual_hosts: [{name: all, domains: ['*'], routes: [{match: {prefix: /}, route: {cluster: %s}}]}]}"
        .formatted(name, cluster);
  }

  public static String cluster(String name) {
    return "{name: %s, type: STATIC, load_assignment: %s}".formatted(name, endpoints(name, 80));
  }

  public static String edsCluster(String name) {
    return "{name: %s, type: EDS, eds_cluster_config: {eds_config: {ads: {}}}}".formatted(name);
  }

  public static String endpoints(String name, int port) {
    return "{cluster_name: %s, endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: %d}}}}]}]}"
        .formatted(name, port);
  }

  public static String tlsListener(String name, String secret) {
    return tlsListener(name, secret, "");
  }

  public static String tlsListener(String name, String secret, String authority) {
    String validation =
        authority.isEmpty()
            ? ""
            : ", validation_context_sds_secret_config: {name: %s, sds_config: {ads: {}}}"
                .formatted(authority);
    return """
        {name: %s, filter_chains: [{transport_socket: {typed_config: {common_tls_context: {
          tls_certificate_sds_secret_configs: [{name: %s, sds_config: {ads: {}}}]%s}}}}]}"""
        .formatted(name, secret, validation);
  }

  /** A certificate that is valid for a year around {@link FakeProxy#START}. */
  public static Certificate certificate(String serial) {
    return new Certificate(
        serial,
        "",
        FakeProxy.START.minus(Duration.ofDays(100)),
        FakeProxy.START.plus(Duration.ofDays(265)),
        List.of());
  }

  public static String secret(String name, Certificate leaf) {
    return "{name: %s, tls_certificate: {certificate_chain: %s, private_key: {inline_string: 'redacted:'}}}"
        .formatted(name, source(List.of(leaf)));
  }

  public static String bundle(String name, Certificate... authorities) {
    return "{name: %s, validation_context: {trusted_ca: %s}}"
        .formatted(name, source(List.of(authorities)));
  }

  private static String source(List<Certificate> certificates) {
    Value list = new Value.Items(certificates.stream().map(Certificate::toValue).toList());
    return "{inline_string: 'redacted:%s', '@certificates': %s}"
        .formatted(Content.digestOf(list.toString()), list);
  }

  /** A listener with one Wasm filter, whose module is fetched through the cluster "modules". */
  public static String wasmListener(String name, String sha256, boolean failOpen) {
    return httpListener(
        name,
        """
        http_filters: [{name: %s-filter, typed_config: {
          "@type": type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm,
          config: {name: %s-plugin, failure_policy: %s, vm_config: {vm_id: %s,
            code: {remote: {sha256: %s, http_uri: {uri: "http://modules/m", cluster: modules}}}}}}}]"""
            .formatted(name, name, failOpen ? "FAIL_OPEN" : "FAIL_CLOSED", sha256, sha256));
  }
}
