package dev.afterack.samples.collector;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.secret;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.collector.content.Redaction;
import dev.afterack.collector.csds.CsdsCollector;
import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The dump and CSDS must give one tree for one resource, and neither may give away a secret. */
class ContentsOnRealEnvoyTest {
  private static final String CANARY = "hunter2";

  private static final String CLUSTER =
      """
      connect_timeout: 1.5s
      lb_policy: RING_HASH
      ring_hash_lb_config: {minimum_ring_size: 2048}
      per_connection_buffer_limit_bytes: 4000000000
      ignore_health_on_host_removal: false
      outlier_detection: {consecutive_5xx: 0, interval: 0.000250s}
      common_lb_config: {healthy_panic_threshold: {value: 33.3}}
      upstream_bind_config: {socket_options: [{level: 1, name: 9, int_value: 1}]}
      metadata:
        filter_metadata:
          shop: {n: 1.5, big: 1.0e+21, text: "caf\\u00e9 <\\\\>", list: [1, null, true, {}], none: []}
        typed_filter_metadata:
          wrapped: {"@type": google.protobuf.UInt64Value, value: "18446744073709551615"}
          float: {"@type": google.protobuf.FloatValue, value: 0.1}
          long_float: {"@type": google.protobuf.FloatValue, value: 1.2345678}
          time: {"@type": google.protobuf.Timestamp, value: "2026-01-02T03:04:05.100Z"}
          mask: {"@type": google.protobuf.FieldMask, value: "fooBar,a.b"}
          struct: {"@type": google.protobuf.Struct, value: {a: b}}
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config: {http2_protocol_options: {}}
      """;

  private static final String ROUTES =
      """
      - match: {prefix: /old, headers: [{name: x-tier, string_match: {exact: gold}}]}
        direct_response: {status: 410, body: {inline_bytes: aHVudGVyMg==}}
      - match: {prefix: "", runtime_fraction: {default_value: {numerator: 5, denominator: MILLION}}}
        route: {cluster: app, timeout: 0s, metadata_match: {filter_metadata: {envoy.lb: {token: a}}}}
        request_headers_to_add: [{header: {key: x-key, value: hunter2}}]
      """;

  private static final String ENDPOINTS =
      """
      cluster_name: app
      endpoints:
      - locality: {zone: b}
        priority: 1
        lb_endpoints:
        - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: %d}}}
          health_status: DRAINING
      - lb_endpoints:
        - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: %d}}}
          load_balancing_weight: 3
          metadata: {filter_metadata: {envoy.lb: {token: a}}}
        - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: %d}}}
      """;

  private static final String LUA =
      """
      name: lua
      typed_config:
        "@type": envoy.extensions.filters.http.lua.v3.Lua
        default_source_code: {inline_string: "%s"}
      """;

  private static final String TYPED_STRUCT =
      """
      name: limit
      typed_config:
        "@type": xds.type.v3.TypedStruct
        type_url: type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
        value:
          statPrefix: limit
          stage: 0
          token_bucket: {max_tokens: "10", fillInterval: 1.5s}
          responseHeadersToAdd: [{header: {key: x-key, value: hunter2}}]
      """;

  private final Contents contents = new Contents();
  private final AtomicReference<CsdsSnapshot> latest = new AtomicReference<>();
  private TestBed bed;
  private Envoy envoy;

  @BeforeEach
  void watchAControlPlane() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.STATE_OF_THE_WORLD);
    envoy = bed.envoy("edge");
    bed.own(new CsdsCollector(contents, Duration.ofMillis(100)))
        .watch(
            CsdsSource.at(bed.controlPlane().address().toString()),
            feed -> latest.set(feed.latest()));
  }

  @AfterEach
  void closeBed() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void bothPathsGiveTheSameContents() throws IOException {
    Certificate leaf = Certificate.authority("ca").issue("shop.test");
    String wasm =
        WasmPlugin.inline("stamp", WasmModule.stamping("v1"))
            .with("configuration: {\"@type\": google.protobuf.StringValue, value: hunter2}")
            .httpFilter();
    String endpoints =
        ENDPOINTS.formatted(
            bed.freeAddress().port(), bed.freeAddress().port(), bed.freeAddress().port());
    envoy
        .xds()
        .push(
            web()
                .withTls("cert")
                .withFilter(LUA.formatted("function envoy_on_request(h) end -- hunter2"))
                .withFilter(TYPED_STRUCT)
                .withFilter(wasm),
            routes("routes", ROUTES),
            cluster("app").with(CLUSTER),
            Resource.of(ResourceType.ENDPOINTS, endpoints),
            secret("cert", leaf));
    envoy.start();

    same("cluster/app", "dynamic_active_clusters", "cluster");
    same("listener/web", "dynamic_listeners", "active_state", "listener");
    same("endpoints/app", "dynamic_endpoint_configs&include_eds", "endpoint_config");
    assertThat(same("route/routes", "dynamic_route_configs", "route_config").toString())
        .contains("gold", "x-key", "\"token\":\"a\"");
    Value pair =
        same("secret/cert", "dynamic_active_secrets", "secret").tree().get("tls_certificate");
    assertThat(dev.afterack.model.content.Certificate.in(pair.get("certificate_chain")))
        .singleElement()
        .satisfies(read -> assertThat(read.names()).contains("shop.test"))
        .satisfies(read -> assertThat(leaf.serial()).endsWith(read.serial()));
  }

  @Test
  void nackTextsKeepTheReasonAndLoseTheSecrets() {
    envoy
        .xds()
        .push(
            web().withTls("cert"),
            routes("routes", ROUTES),
            secret("cert", Certificate.authority("ca")));
    envoy.start();
    HttpListener loaded = web().withFilter(LUA.formatted("-- hunter2 {")).withFilter(TYPED_STRUCT);

    scrubs(
        secret("cert", Certificate.authority("ca"))
            .with(
                "tls_certificate: {private_key: {inline_string: hunter2}, password: {filename: ''}}"),
        "Filename",
        "\"cert\"");
    scrubs(loaded.with("/address/socket_address", "port_value: 70000"), "65535", "\"web\"");
    scrubs(web().withFilter(LUA.formatted("local a = 1 'hunter2'")), "script load error", "web");
    scrubs(
        web().withFilter(TYPED_STRUCT.replace("statPrefix: limit", "statPrefix: ''")),
        "StatPrefix");
    scrubs(routes("routes", ROUTES.replace("hunter2", "\"hunter2%\"")), "valid command");
    scrubs(routes("routes", ROUTES.replace("410", "9")), "Status", "gold");
    scrubs(routes("routes", ROUTES.replace("410", "9").repeat(40)), "(truncated)", "\"routes\"");

    Intended refused = intended("route/routes", Delivery.NACKED);
    assertThat(refused.content().toString()).contains("\"status\":9");
    assertThat(refused.error()).isNotEmpty().doesNotContain(CANARY);
  }

  private HttpListener web() {
    return envoy.listener("web", "routes");
  }

  private void scrubs(Resource bad, String... readable) {
    String raw = envoy.xds().push(bad).nacked().error();
    assertThat(raw).contains(CANARY);
    assertThat(Redaction.ofText(raw)).contains(readable).doesNotContain(CANARY);
  }

  private Content same(String resource, String section, String... path) throws IOException {
    Content intended = intended(resource, Delivery.ACKED).content();
    String dump = envoy.admin().get("/config_dump?resource=" + section).body();
    Value raw =
        JsonTrees.read(new JsonFactory().createParser(dump)).get("configs").items().get(0).at(path);
    Content live = contents.admit(ResourceKey.parse(resource).type(), raw);

    assertThat(intended).hasToString(live.toString()).isSameAs(live);
    assertThat(live.toString()).doesNotContain(CANARY, "aHVudGVyMg", Value.UNDECODED);
    return live;
  }

  private Intended intended(String resource, Delivery delivery) {
    String newest =
        envoy.xds().version(ResourceType.valueOf(ResourceKey.parse(resource).type().name()));
    return Await.value(
        () -> resource + " to be " + delivery + " in " + latest.get(),
        () ->
            Optional.ofNullable(latest.get())
                .map(snapshot -> snapshot.nodes().get(envoy.nodeId()))
                .map(node -> node.resources().get(ResourceKey.parse(resource)))
                .filter(
                    intended ->
                        intended.delivery() == delivery && intended.version().equals(newest)));
  }
}
