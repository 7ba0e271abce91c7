# Keeps Envoy's admin API on loopback, and offers only the pages that Afterack reads on port 9902.
# Add the listener and the cluster to your bootstrap. See docs/sources.md.
admin:
  address: {socket_address: {address: 127.0.0.1, port_value: 9901}}
static_resources:
  listeners:
    - name: afterack_admin
      address: {socket_address: {address: 0.0.0.0, port_value: 9902}}
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: afterack_admin
                route_config:
                  name: afterack_admin
                  virtual_hosts:
                    - name: admin
                      domains: ["*"]
                      routes:
                        # The whole path must match as it was sent, less the query.
                        - match:
                            safe_regex: {regex: "/(certs|clusters|config_dump|init_dump|ready|server_info|stats)"}
                            headers: [{name: ":method", string_match: {exact: GET}}]
                          route: {cluster: afterack_admin, timeout: 300s}
                        - match: {prefix: /}
                          direct_response: {status: 403}
                http_filters:
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
  clusters:
    - name: afterack_admin
      connect_timeout: 5s
      load_assignment:
        cluster_name: afterack_admin
        endpoints:
          - lb_endpoints:
              - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 9901}}}
