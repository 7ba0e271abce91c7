package dev.afterack.collector.wire;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Ticker;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.TlsContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdminParsersTest {
  private static final String DUMP =
      """
      {"later": [1, {"configs": []}], "configs": [
       {"@type": "t/envoy.admin.v3.BootstrapConfigDump", "last_updated": "2030-01-01T00:00:00Z",
        "bootstrap": {"node": {"id": "n\\u00e9 \\"1\\"", "cluster": "edge", "extensions": [{"name": "x"}],
          "user_agent_build_version": {"version": {"major_number": 1, "minor_number": 40}}}}},
       {"@type": "t/envoy.admin.v9.FutureConfigDump", "things": [{"a": "}]"}, 2, null, true]},
       {"@type": "t/envoy.admin.v3.ListenersConfigDump",
        "static_listeners": [{"listener":
          {"address": {"socket_address": {"address": "::", "port_value": 80}}}}],
        "dynamic_listeners": [
         {"name": "wéb", "novel": 1,
          "draining_state": {"version_info": "1", "listener": {"name": "wéb", "stat_prefix": "\\\\"}},
          "active_state": {"version_info": "2", "listener": {"name": "wéb"},
            "last_updated": "2030-01-01T00:00:01.500Z"},
          "error_state": {"details": "cannot bind", "failed_configuration": {"name": "wéb"}}},
         {"error_state": {"details": "cannot bind"}}]},
       {"@type": "t/envoy.admin.v3.RoutesConfigDump",
        "static_route_configs": [{"route_config": {"name": "inline"}}]},
       {"@type": "t/envoy.admin.v3.SecretsConfigDump", "dynamic_warming_secrets": [
         {"name": "s", "version_info": "uninitialized", "secret": {"name": "s",
           "tls_certificate": {"private_key": {"inline_string": "hunter2"}}}}]},
       {"@type": "t/envoy.admin.v3.EcdsConfigDump", "ecds_filters": [{"ecds_filter": {"name": "b"}}]},
       {"@type": "t/envoy.admin.v3.EcdsConfigDump", "ecdsFilters": [{"ecdsFilter": {"name": "a"}}]}]}
      """;

  private final AdminParsers parsers = new AdminParsers(new Contents());

  @Test
  void readsEveryPhaseAndSkipsWhatItDoesNotKnow() {
    ConfigDump dump = parse(parsers.configDump(), "\uFEFF" + DUMP.replace("\n", "\r\n"));

    assertThat(dump.of(LISTENER))
        .extracting(Dumped::name, Dumped::phase, Dumped::version, Dumped::updatedAt)
        .containsExactly(
            tuple("[::]:80", Phase.STATIC, "", null),
            tuple("wéb", Phase.ACTIVE, "2", Instant.parse("2030-01-01T00:00:01.500Z")),
            tuple("wéb", Phase.DRAINING, "1", null));
    assertThat(dump.listenerErrors())
        .extracting(ListenerError::name, ListenerError::details)
        .containsExactly(tuple("wéb", "cannot bind"));
    assertThat(dump.of(EXTENSION)).extracting(Dumped::name).containsExactly("a", "b");
    assertThat(dump.of(SECRET)).extracting(Dumped::version).containsExactly("");
    assertThat(dump.entries()).containsEntry(ROUTE, List.of()).doesNotContainKey(CLUSTER);
    assertThat(dump.bootstrap().nodeId()).isEqualTo("né \"1\"");
    assertThat(dump.bootstrap().version()).isEqualTo("1.40.0");
    assertThat(dump.toString()).doesNotContain("hunter2", "extensions");
  }

  @Test
  void anyChunkingGivesTheSameSharedContents() {
    ConfigDump whole = parse(parsers.configDump(), DUMP);
    byte[] bytes = DUMP.getBytes(UTF_8);
    for (int size = 1; size < 20; size++) {
      AnswerParser<ConfigDump> parser = parsers.configDump();
      for (int at = 0; at < bytes.length; at += size) {
        parser.feed(bytes, at, Math.min(size, bytes.length - at));
      }
      ConfigDump chunked = parser.finish();
      assertThat(chunked).isEqualTo(whole);
      assertThat(chunked.of(SECRET).get(0).content()).isSameAs(whole.of(SECRET).get(0).content());
    }
  }

  @Test
  void noDumpThatIsCutShortPasses() {
    for (int length = 0; length < DUMP.strip().length(); length++) {
      String start = DUMP.substring(0, length);
      assertThatThrownBy(() -> parse(parsers.configDump(), start))
          .isInstanceOf(MalformedAnswerException.class);
    }
  }

  @Test
  void damageIsRefusedWithoutQuotingTheDump() {
    Random random = new Random(1);
    byte[] damage = "{}[]\",:\\x0 \0".getBytes(UTF_8);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      byte[] bytes = DUMP.getBytes(UTF_8);
      bytes[random.nextInt(bytes.length)] = damage[random.nextInt(damage.length)];
      try {
        new AdminParsers(new Contents()).configDump().read(new ByteArrayInputStream(bytes));
      } catch (MalformedAnswerException | IOException e) {
        assertThat(e).hasNoCause().hasMessageNotContaining("hunter2");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(200);
  }

  @Test
  void limitsAreStated() {
    assertThatThrownBy(() -> parse(parsers.configDump(), "{\"configs\":" + "[".repeat(999)))
        .hasMessageContaining("256 levels");
    assertThatThrownBy(() -> parse(parsers.certs(), "{\"certificates\":" + "{\"a\":".repeat(999)))
        .hasMessageContaining("256 levels");
    assertThatThrownBy(() -> parse(parsers.ready(), "x".repeat(2 << 20)))
        .hasMessageContaining("1024 KiB");
  }

  @Test
  void anotherDocumentIsNotAnEmptyList() {
    assertThat(parse(parsers.hosts(), "{}")).isEmpty();
    assertThat(parse(parsers.certs(), "{\"certificates\": []}")).isEmpty();
    assertThatThrownBy(() -> parse(parsers.certs(), "{}"))
        .hasMessageContaining("no \"certificates\"");
    assertThatThrownBy(() -> parse(parsers.certs(), "{\"status\": \"ok\"}"))
        .hasMessage("it has no \"certificates\" field");
    assertThatThrownBy(() -> parse(parsers.stats(name -> true, List.of()), "<html>\n</html>"))
        .isInstanceOf(MalformedAnswerException.class);
  }

  @Test
  void aVersionCannotForgeAStat() {
    StatValues stats =
        parse(
            parsers.stats(name -> true, List.of()),
            """
            a.version_text: "&lt;1&amp;lt;
            forged: 1
            "
            cluster.outbound|80||a b.version: 18446744073709551615
            took: P0(nan,1) P25(nan,1.025)
            idle: No recorded values
            last: 7\
            """);

    assertThat(stats.numbers())
        .isEqualTo(Map.of("cluster.outbound|80||a b.version", -1L, "last", 7L));
    assertThat(stats.texts()).isEqualTo(Map.of("a.version_text", "<1&lt;\nforged: 1\n"));
  }

  @Test
  void bothFormsOfClustersGiveTheSameHosts() {
    Map<String, List<Host>> expected =
        Map.of(
            "a::b",
            List.of(
                new Host("[::1]:80", 1, "DRAINING", Set.of("failed_active_health_check"), 2, 3, 0)),
            "empty",
            List.of());

    assertThat(
            parse(
                parsers.hosts(),
                """
                {"cluster_statuses": [{"name": "empty"}, {"name": "a::b", "host_statuses": [{
                  "address": {"socket_address": {"address": "::1", "port_value": 80}}, "priority": 1,
                  "stats": [{"name": "cx_connect_fail", "value": "2"}, {"name": "rq_success"},
                    {"name": "cx_total", "value": "3"}],
                  "health_status": {"eds_health_status": "DRAINING", "pending_active_hc": false,
                    "failed_active_health_check": true}}]}]}
                """))
        .isEqualTo(expected);
    assertThat(
            parse(
                parsers.hostsFromText(),
                """
                a::b::observability_name::a::b
                a::b::default_priority::max_connections::1024
                a::b::[::1]:80::cx_connect_fail::2
                a::b::[::1]:80::cx_total::3
                a::b::[::1]:80::hostname::
                a::b::[::1]:80::health_flags::/failed_active_hc/eds_status_draining
                a::b::[::1]:80::priority::1
                empty::default_priority::max_connections::1024
                empty::outlier::success_rate_average::-1
                """))
        .isEqualTo(expected);
  }

  @Test
  void equalTlsContextsAreAllCounted() {
    String context =
        """
        {"ca_cert": [], "cert_chain": [{"path": "<inline>", "serial_number": "0a",
          "subject_alt_names": [{"dns": "a.test"}, {"uri": "spiffe://a"}],
          "valid_from": "2030-01-01T00:00:00Z", "expiration_time": "2030-02-01T00:00:00Z"}]}
        """;

    List<TlsContext> contexts =
        parse(parsers.certs(), "{\"certificates\": [" + context + "," + context + "]}");

    assertThat(contexts)
        .extracting(each -> each.leaves().get(0).certificate())
        .extracting(Certificate::serial, Certificate::names)
        .containsExactly(
            tuple("a", List.of("a.test", "spiffe://a")),
            tuple("a", List.of("a.test", "spiffe://a")));
  }

  @Test
  void onlyServingEdsClustersHaveEndpointSets() {
    ConfigDump dump =
        parse(
            parsers.configDump(),
            """
            {"configs": [
             {"static_clusters": [{"cluster": {"name": "fixed", "type": "STATIC"}}],
              "dynamic_active_clusters": [{"cluster": {"name": "a", "type": "EDS"}},
               {"cluster": {"name": "b", "type": "EDS", "eds_cluster_config": {"service_name": "a"}}}]},
             {"static_endpoint_configs": [{"endpoint_config": {"cluster_name": "fixed"}}],
              "dynamic_endpoint_configs": [{"endpoint_config": {"cluster_name": "a"}},
               {"endpoint_config": {"cluster_name": "a"}}]}]}
            """);

    assertThat(EdsClusters.endpointSets(dump.of(ENDPOINTS), dump.of(CLUSTER)))
        .extracting(Dumped::name)
        .containsExactly("a");
  }

  @Test
  void hostsThatNoAnswerHasHadLatelyAreLetGo() {
    AtomicLong nanos = new AtomicLong();
    AdminParsers timed =
        new AdminParsers(
            new Contents(),
            new Ticker() {
              @Override
              public long read() {
                return nanos.get();
              }
            });
    var past = new WeakReference<>(parse(timed.hosts(), clusterOnPort(1)).get("a"));
    nanos.set(Duration.ofMinutes(4).toNanos());
    IntStream.range(2, 100).forEach(port -> parse(timed.hosts(), clusterOnPort(port)));

    System.gc();
    assertThat(past.get()).isNull();
    assertThat(parse(timed.hosts(), clusterOnPort(1))).as("read anew").containsOnlyKeys("a");
  }

  private static String clusterOnPort(int port) {
    return """
        {"cluster_statuses": [{"name": "a", "host_statuses": [
          {"address": {"socket_address": {"address": "127.0.0.9", "port_value": %d}}}]}]}"""
        .formatted(port);
  }

  private static <T> T parse(AnswerParser<T> parser, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    parser.feed(bytes, 0, bytes.length);
    return parser.finish();
  }
}
