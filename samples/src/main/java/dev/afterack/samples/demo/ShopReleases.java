package dev.afterack.samples.demo;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.afterack.samples.rollout.Release;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.WasmModule;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.listener.v3.Listener;
import io.envoyproxy.envoy.extensions.filters.http.router.v3.Router;
import io.envoyproxy.envoy.extensions.filters.http.wasm.v3.Wasm;
import io.envoyproxy.envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The config that the rollout demo ships. Each answer names its release in a header. */
record ShopReleases(TestBed bed, Backend app, Backend registry) {
  static final String HEADER = "x-release";
  static final String LISTENER = "web";

  private static final JsonFormat.Parser PARSER =
      JsonFormat.parser()
          .usingTypeRegistry(
              JsonFormat.TypeRegistry.newBuilder()
                  .add(
                      List.of(
                          HttpConnectionManager.getDescriptor(),
                          Router.getDescriptor(),
                          Wasm.getDescriptor()))
                  .build());

  Release plain(String version) {
    return release(version, "");
  }

  /** Adds a sign-in filter, whose module Envoy fetches from the registry after it has ACKed. */
  Release withWasm(String version) {
    return release(
        version,
        """
        {name: sign-in, typed_config: {
          "@type": type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm,
          config: {name: sign-in, vm_config: {runtime: envoy.wasm.runtime.v8, code: {remote: {
            http_uri: {uri: "http://modules.test/sign-in.wasm", cluster: registry, timeout: 5s},
            sha256: "%s", retry_policy: {num_retries: 0}}}}}}},
        """
            .formatted(WasmModule.guard().sha256())
            .replace('\n', ' '));
  }

  private Release release(String version, String filter) {
    return new Release(
        version,
        List.of(cluster(app), cluster(registry)),
        proxy -> listener(bed.envoy(proxy).address(LISTENER), version, filter));
  }

  private static Listener listener(Address address, String version, String filter) {
    return parse(
            Listener.newBuilder(),
            """
        name: %1$s
        address: %2$s
        filter_chains:
        - filters:
          - name: envoy.filters.network.http_connection_manager
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
              stat_prefix: %1$s
              route_config:
                name: shop-%4$s
                response_headers_to_add: [{header: {key: %3$s, value: "%4$s"}}]
                virtual_hosts:
                - {name: shop, domains: ["*"], routes: [{match: {prefix: /}, route: {cluster: app}}]}
              http_filters: [%5$s
                {name: envoy.filters.http.router, typed_config: {
                  "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router}}]
        """
                .formatted(LISTENER, address.yaml(), HEADER, version, filter))
        .build();
  }

  private static Cluster cluster(Backend backend) {
    return parse(
            Cluster.newBuilder(),
            """
        name: %1$s
        connect_timeout: 5s
        load_assignment: {cluster_name: %1$s, endpoints: [{lb_endpoints: [{endpoint: {address: %2$s}}]}]}
        """
                .formatted(backend.name(), backend.address().yaml()))
        .build();
  }

  private static <B extends Message.Builder> B parse(B builder, String yaml) {
    try {
      PARSER.merge(new YAMLMapper().readTree(yaml).toString(), builder);
      return builder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
