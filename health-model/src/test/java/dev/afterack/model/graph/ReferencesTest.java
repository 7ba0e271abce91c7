package dev.afterack.model.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Trees;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferencesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {route: {cluster: a}}                                                      | cluster/a TRAFFIC REQUIRED
          {route: {weighted_clusters: {clusters: [{name: a, weight: 1}]}}}           | cluster/a TRAFFIC REQUIRED
          {route: {weighted_clusters: {clusters: [{name: a, weight: 0}]}}}           | cluster/a TRAFFIC IDLE
          {route: {request_mirror_policies: [{cluster: a}]}}                         | cluster/a MIRROR REQUIRED
          {typed_config: {'@type': x/tcp_proxy.v3.TcpProxy, cluster: a}}             | cluster/a TRAFFIC REQUIRED
          {typed_config: {'@type': x/tcp_proxy.v3.TcpProxy, cluster: a, on_demand: {}}} | cluster/a TRAFFIC ON_DEMAND
          {typed_config: {'@type': x/acme.New, deep: [{envoy_grpc: {cluster_name: a}}]}} | cluster/a SERVICE REQUIRED
          {remote_jwks: {http_uri: {uri: u, cluster: a}}}                            | cluster/a SERVICE REQUIRED
          {code: {remote: {http_uri: {uri: u, cluster: a}}}}                         | cluster/a SOURCE REQUIRED
          {tracing: {provider: {typed_config: {collector_cluster: a}}}}              | cluster/a SERVICE REQUIRED
          {cluster_type: {typed_config: {clusters: [a]}}}                            | cluster/a MEMBER REQUIRED
          {api_config_source: {cluster_names: [a]}}                                  | cluster/a SOURCE REQUIRED
          {name: a, type: EDS}                                                       | endpoints/a PART REQUIRED
          {name: a, type: EDS, eds_cluster_config: {service_name: b}}                | endpoints/b PART REQUIRED
          {anything: {name: a, sds_config: {ads: {}}}}                               | secret/a PART REQUIRED
          {tls_certificate_sds_secret_configs: [{name: a}]}                          | secret/a PART REQUIRED
          {filters: [{name: a, config_discovery: {}}]}                               | extension/a PART REQUIRED
          {rds: {route_config_name: a}}                                              | route/a PART REQUIRED
          {route_configuration_name: a, on_demand: true}                             | route/a PART ON_DEMAND
          {cluster_type: {typed_config: {clusters: [{name: a}]}}}                    | cluster/a MEMBER REQUIRED
          {cluster_type: {typed_config: {servers: [{name: b, mcp_cluster: {cluster: a}}]}}} | cluster/a MEMBER REQUIRED
          {'@type': x/envoy.mcp_router.v3.McpRouter, servers: [{mcp_cluster: {cluster: a}}]} | cluster/a TRAFFIC REQUIRED
          {'@type': x/envoy.router.cluster_specifiers.matcher.v3.ClusterAction, cluster: a} | cluster/a TRAFFIC REQUIRED
          {priority_groups: [{name: b, clusters: [{cluster_name: a}]}]}              | cluster/a TRAFFIC REQUIRED
          {typed_config: {override_upstream_cluster: a}}                             | cluster/a TRAFFIC REQUIRED
          {typed_config: {cluster_min_healthy_percentages: {a: {value: 50}}}}        | cluster/a SERVICE REQUIRED
          {typed_config: {secret_configs: {node: {name: a}}}}                        | secret/a PART REQUIRED
          {typed_config: {prefetch_secret_names: [a]}}                               | secret/a PART ON_DEMAND
          {providers: {metadata: {remote_jwks: {http_uri: {uri: u, cluster: a}}}}}   | cluster/a SERVICE REQUIRED
          {is_optional: true, typed_config: {'@type': x/acme.New, envoy_grpc: {cluster_name: a}}} | cluster/a SERVICE IDLE
          {'@type': x/v3.FilterConfig, disabled: true, config: {envoy_grpc: {cluster_name: a}}} | cluster/a SERVICE IDLE
          {credential: {name: generic, typed_config: {}}}                            |
          {cluster_type: {typed_config: {cluster_name: a}}}                          |
          {transport_socket_matches: [{match: {cluster: east}}]}                     |
          {'@type': x/google.protobuf.Struct, value: {cluster: a, route_config_name: b}} |
          {'@type': x/v3.TypedStruct, type_url: x/stats.PluginConfig, value: {dimensions: {cluster: a}}} |
          {route: {cluster_header: a}}                                               |
          {metadata: {filter_metadata: {mesh: {cluster: a}}}}                        |
          {log_format: {json_format: {cluster: '%UPSTREAM_CLUSTER%'}}}               |
          {load_assignment: {cluster_name: a}}                                       |
          """)
  void findsEachShapeOfReference(String yaml, String expected) {
    assertThat(References.in(Trees.content(yaml)))
        .map(reference -> reference.target() + " " + reference.use() + " " + reference.need())
        .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
  }
}
