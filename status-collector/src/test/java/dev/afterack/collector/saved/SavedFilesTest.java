package dev.afterack.collector.saved;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.CaseFormat;
import com.google.common.hash.Hashing;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Policy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedFilesTest {
  private static final String DUMP =
      """
      {"configs": [
       {"@type": "type.googleapis.com/envoy.admin.v3.BootstrapConfigDump",
        "bootstrap": {"node": {"id": "edge", "cluster": "shop"}},
        "last_updated": "2024-05-01T10:00:00Z"},
       {"@type": "type.googleapis.com/envoy.admin.v3.ClustersConfigDump",
        "dynamic_active_clusters": [{"version_info": "7", "last_updated": "2024-05-01T11:00:00Z",
         "cluster": {"name": "café", "connect_timeout": "1s",
          "metadata": {"filter_metadata": {"myTeam": {"onCall": "on"}}}}}]},
       {"@type": "type.googleapis.com/envoy.admin.v3.RoutesConfigDump",
        "dynamic_route_configs": [{"route_config": {"name": "routes", "virtual_hosts": [{
          "request_headers_to_add": [{"header": {"key": "x-key", "value": "hunter2"}}],
          "typed_per_filter_config": {"myLua": {
           "@type": "type.googleapis.com/envoy.extensions.filters.http.lua.v3.LuaPerRoute",
           "source_code": {"inline_string": "hunter2"}},
           "custom": {"@type": "type.googleapis.com/acme.Custom", "api_key": "hunter2"}}}]}}]}
      ]}
      """;
  private static final String STATS =
      """
      control_plane.identifier: "two
      lines"
      cluster_manager.cluster_added: 1
      listener_manager.workers_started: 1
      server.state: 0
      server.uptime: 7200
      server.initialization_time_ms: No recorded values
      """;

  @TempDir Path dir;

  private static SavedFiles read(byte[] bytes) {
    return SavedFiles.read(List.of("-"), new ByteArrayInputStream(bytes));
  }

  private static SavedFiles read(String text) {
    return read(text.getBytes(UTF_8));
  }

  private SavedFiles readDirectory(String... namesAndTexts) throws IOException {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      Path file = dir.resolve(namesAndTexts[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, namesAndTexts[i + 1]);
    }
    return SavedFiles.read(List.of(dir.toString()), InputStream.nullInputStream());
  }

  private static Evidence evidence(SavedProxy proxy) {
    return proxy.looks().get(0).evidence();
  }

  private static AdminEvidence admin(SavedFiles files) {
    assertThat(files.proxies()).hasSize(1);
    return evidence(files.proxies().get(0)).admin().latest();
  }

  private static String camel(String json) {
    return Pattern.compile("\"([a-z_]+)\":")
        .matcher(json)
        .replaceAll(key -> CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, key.group()));
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  @Test
  void everyWayOfSavingGivesTheSameEvidence() throws IOException {
    String yaml = new YAMLMapper().writeValueAsString(new ObjectMapper().readTree(camel(DUMP)));
    for (String text : List.of(DUMP, camel(DUMP), yaml, DUMP.replace("\n", ""), STATS)) {
      AdminEvidence expected = admin(read(text.equals(STATS) ? STATS : DUMP));
      String noisy =
          "Defaulted container \"istio-proxy\" out of: app, istio-proxy\nWarning: v1 is deprecated\n"
              + text
              + "\ncommand terminated with exit code 0\n";
      String windows = "\uFEFF" + noisy.replace("\n", "\r\n");
      for (byte[] bytes :
          List.of(
              text.getBytes(UTF_8),
              windows.getBytes(UTF_8),
              windows.getBytes(UTF_16LE),
              noisy.getBytes(UTF_16BE),
              text.replace(":", "\033[1;39m:\033[0m").getBytes(UTF_8),
              text.replace("T11:00:00Z", " 13:00:00+0200").getBytes(UTF_8),
              gzip(windows.getBytes(UTF_16LE)))) {
        assertThat(admin(read(bytes))).as(text).isEqualTo(expected);
      }
    }
  }

  @Test
  void timesThatAYamlLibraryRespelledAreTheSame() {
    for (String page :
        List.of(
            """
            {"certificates": [{"cert_chain": [{"path": "<inline>", "serial_number": "1b", "days_until_expiration": "9",
              "valid_from": "2026-01-01T11:00:00Z", "expiration_time": "2027-01-01T11:00:00Z"}]}]}""",
            """
            {"config": [{"node": {"id": "edge"}, "generic_xds_configs": [{"name": "web", "last_updated": "2027-01-01T11:00:00Z",
              "type_url": "type.googleapis.com/envoy.config.listener.v3.Listener"}]}]}""")) {
      for (String time : List.of(" 11:00:00Z", " 13:00:00+02:00", "T13:00:00+0200")) {
        assertThat(read(page.replace("T11:00:00Z", time)).proxies())
            .isEqualTo(read(page).proxies());
      }
    }
  }

  @Test
  void keysOfMapsAndStructsKeepTheirSpellingAndSecretsGo() {
    String contents = admin(read(camel(DUMP))).dumps().toString();

    assertThat(contents)
        .contains(
            "\"myTeam\":{\"onCall\"", "\"myLua\"", "connect_timeout", "source_code", "api_key")
        .doesNotContain("hunter2");
  }

  @Test
  void isJudgedAsOfItsOwnNewestTimeAndListsWhatItLacks() {
    SavedProxy proxy = read(DUMP).proxies().get(0);

    assertThat(proxy.id()).isEqualTo("edge");
    assertThat(proxy.labels()).containsEntry("cluster", "shop");
    assertThat(proxy.looks().get(0).at()).isEqualTo("2024-05-01T11:00:00Z");
    assertThat(proxy.skipped())
        .contains("listeners", "endpoint sets", "/stats")
        .doesNotContain("clusters");
    assertThat(admin(read(DUMP)).dumps()).containsOnlyKeys(CLUSTER, ROUTE);
    assertThat(admin(read(DUMP + STATS)).readAt()).isEqualTo("2024-05-01T12:00:00Z");
  }

  @Test
  void v2ShapesBecomeV3() {
    AdminEvidence old =
        admin(
            read(
                """
                {"configs": [{"@type": "type.googleapis.com/envoy.admin.v2alpha.ListenersConfigDump",
                  "dynamic_active_listeners": [{"listener": {"name": "web", "filter_chains": [{
                    "tls_context": {"require_client_certificate": true},
                    "filters": [{"name": "envoy.tcp_proxy", "config": {"statPrefix": "a", "cluster": "db"}},
                     {"name": "mixer", "config": {"ownKey": 1}}]}]}}]},
                 {"static_clusters": [{"cluster": {"name": "db", "hosts": [{"pipe": {"path": "/db"}}]}}]}]}
                """));

    Value chain =
        old.dumps().get(LISTENER).get(0).content().tree().get("filter_chains").items().get(0);
    assertThat(chain.at("transport_socket", "typed_config").typeName())
        .endsWith("v3.DownstreamTlsContext");
    assertThat(chain.get("filters").toString())
        .contains("tcp_proxy.v3.TcpProxy", "stat_prefix", "ownKey");
    assertThat(old.dumps().get(CLUSTER).get(0).content().tree().get("load_assignment").toString())
        .contains("\"lb_endpoints\":[{\"endpoint\":{\"address\":{\"pipe\"");
  }

  @Test
  void aListOfSomeEntriesIsAnExcerpt() {
    String answer =
        """
        {"configs": [{"@type": "type.googleapis.com/envoy.admin.v3.ClustersConfigDump.DynamicCluster",
          "cluster": {"name": "app", "connect_timeout": "1s"}}]}
        """;
    String istioctl = "[{\"name\": \"app\", \"connectTimeout\": \"1s\"}]";
    for (String text : List.of(answer, istioctl)) {
      assertThat(evidence(read(text).proxies().get(0)).excerpts()).containsExactly(CLUSTER);
      assertThat(admin(read(text)).dumps().get(CLUSTER))
          .isEqualTo(admin(read(answer)).dumps().get(CLUSTER));
    }
    assertThat(
            admin(read(answer + "{\"cluster_statuses\": [{\"name\": \"other\"}]}"))
                .dumps()
                .get(CLUSTER))
        .extracting(Dumped::phase)
        .containsExactly(Phase.WARMING);
  }

  @Test
  void anExcerptProvesNeitherUseNorTheEndOfWarming() {
    String cluster =
        """
        {"configs": [{"@type": "type.googleapis.com/envoy.admin.v3.ClustersConfigDump.DynamicCluster",
          "cluster": {"name": "app"}}]}
        """;

    assertThat(states(cluster)).containsExactly(ResourceState.UNVERIFIED);
    assertThat(states(cluster + "{\"cluster_statuses\": [{\"name\": \"app\"}]}"))
        .containsExactly(ResourceState.EFFECTIVE);
    assertThat(states("[{\"name\": \"routes\", \"virtualHosts\": []}]"))
        .containsExactly(ResourceState.UNVERIFIED);
  }

  private static List<ResourceState> states(String text) {
    SavedProxy.Look look = read(text).proxies().get(0).looks().get(0);
    Policy policy = new Policy(Duration.ofSeconds(15), Duration.ofSeconds(30));
    return HealthModel.assess(Memory.EMPTY, look.evidence(), policy, look.at())
        .assessment()
        .resources()
        .values()
        .stream()
        .map(ResourceStatus::state)
        .toList();
  }

  @Test
  void anEmptyListOfCertificatesIsEvidence() {
    assertThat(admin(read("{\"certificates\": []}")).tlsContexts()).isEmpty();
  }

  @Test
  void onlyWholeStatsSayThatAnAbsentOneIsZero() {
    assertThat(admin(read(STATS)).stats().isExcerpt()).isFalse();
    assertThat(admin(read("server.live: 1  \n")).stats().value("server.live")).isOne();
    assertThat(admin(read(STATS)).state()).isEqualTo(ServerState.LIVE);
    assertThat(admin(read(STATS.substring(0, STATS.indexOf("server.init")))).stats().isExcerpt())
        .isTrue();
    Stats scraped =
        admin(read("envoy_cluster_ssl_fail_verify_san{envoy_cluster_name=\"app\"} 3\n")).stats();
    assertThat(scraped.isExcerpt()).isTrue();
    assertThat(scraped.value("cluster.app.ssl.fail_verify_san")).isEqualTo(3);
  }

  @Test
  void aPrometheusLabelIsUnescapedOnce() {
    String scraped =
        """
        # TYPE envoy_cluster_version_text gauge
        envoy_cluster_version_text{envoy_cluster_name="app",text_value="a\\nb \\"c\\" d\\\\n"} 0
        """;

    assertThat(admin(read(scraped)).stats().text("cluster.app.version_text"))
        .isEqualTo("a\nb \"c\" d\\n");
  }

  @Test
  void csdsJoinsByNodeAndKeepsWhatItCannotDecode() {
    String csds =
        """
        {"config": [{"node": {"id": "edge"}, "genericXdsConfigs": [
          {"typeUrl": "type.googleapis.com/envoy.api.v2.Cluster", "name": "café", "configStatus": "SYNCED",
           "xdsConfig": {"@type": "type.googleapis.com/envoy.api.v2.Cluster", "name": "café",
            "connectTimeout": "1.000s", "metadata": {"filterMetadata": {"myTeam": {"onCall": "on"}}}}},
          {"typeUrl": "type.googleapis.com/envoy.config.listener.v3.Listener", "name": "web", "configStatus": "ERROR",
           "xdsConfig": {"@type": "type.googleapis.com/envoy.config.listener.v3.Listener", "newField": "hunter2"}}]},
         {"node": {"id": "other"}, "genericXdsConfigs": []}]}
        """;

    List<SavedProxy> proxies = read(DUMP + csds).proxies();

    assertThat(proxies).extracting(SavedProxy::id).containsExactly("edge", "other");
    Evidence edge = evidence(proxies.get(0));
    Map<ResourceKey, Intended> intended = edge.csds().latest().resources();
    assertThat(intended.get(new ResourceKey(CLUSTER, "café")).content())
        .isEqualTo(edge.admin().latest().dumps().get(CLUSTER).get(0).content());
    assertThat(intended.get(new ResourceKey(LISTENER, "web")).content().toString())
        .contains(Value.UNDECODED)
        .doesNotContain("hunter2");
  }

  @Test
  void pagesGoToTheDumpBesideThemOrNamedLikeThem() throws IOException {
    SavedFiles files =
        readDirectory(
            "a/dump",
            DUMP,
            "a/ready",
            "DRAINING",
            "a/init",
            "{}",
            "a/notes.md",
            "# What I saw",
            "b/one-dump.json",
            DUMP.replace("edge", "one"),
            "b/one-ready.txt",
            "INITIALIZING",
            "b/two-dump.json",
            DUMP.replace("10:00:00", "09:00:00"),
            "b/stats.txt",
            STATS);

    Map<String, ServerState> states = new HashMap<>();
    files
        .proxies()
        .forEach(
            proxy ->
                states.put(
                    proxy.id().replace(dir + "/", ""), evidence(proxy).admin().latest().state()));
    assertThat(states)
        .isEqualTo(
            Map.of(
                "edge@a/dump", ServerState.DRAINING,
                "one", ServerState.INITIALIZING,
                "edge@b/two-dump.json", ServerState.UNKNOWN,
                "b/stats.txt", ServerState.LIVE));
    assertThat(String.join("\n", files.notes()))
        .contains(
            "notes.md: it is text",
            "stats.txt: cannot tell which proxy",
            "init: it is an answer with nothing");
  }

  @Test
  void neitherOfTwoRivalPagesIsBelieved() throws IOException {
    SavedFiles files = readDirectory("dump", DUMP, "x", "LIVE", "y", "DRAINING");

    assertThat(files.proxies()).hasSize(3);
    assertThat(files.notes()).hasSize(2);
  }

  @Test
  void aDumpThatIsCutAnywhereIsRefused() throws IOException {
    for (int end = 1; end < DUMP.strip().length(); end += 7) {
      String head = DUMP.substring(0, end);
      assertThatThrownBy(() -> read(head))
          .isInstanceOf(UnusableFileException.class)
          .hasMessageNotContaining("hunter2");
    }
    assertThatThrownBy(() -> readDirectory("good", STATS, "cut", DUMP.substring(0, 500)))
        .hasMessageContaining("cut: its JSON is cut short at line");
    byte[] packed = gzip(DUMP.getBytes(UTF_8));
    assertThatThrownBy(() -> read(Arrays.copyOf(packed, packed.length / 2)))
        .hasMessageContaining("gzip data is cut short");
    assertThatThrownBy(() -> read("[{\"configs\":".repeat(10_000)))
        .isInstanceOf(UnusableFileException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                        | it is empty
          {}                                        | nothing in it
          ELF~                                      | binary data
          <html>hunter2</html>                      | HTML
          Error from server (NotFound): hunter2     | the error message of the command
          apiVersion: v1^kind: Pod                  | a Kubernetes object
          node: {id: a}^static_resources: {a: b}    | an Envoy bootstrap file
          {"workloads": {}, "services": {"a": 1}}   | ztunnel, which is not Envoy, with 0 workloads, 1 services
          {"workloads": [], "policies": [], "certificates": []} | ztunnel
          [{"proxy": "a", "cluster_sent": "1"}]     | /debug/syncz for 1 proxies
          {"listener_statuses": [{}]}               | /listeners page
          ` # TYPE go_threads gauge^go_threads 7`   | none of them Envoy's
          noise^{"configs": [^{"a": hunter2}]}      | JSON is not valid at line 3
          configs:^- a: &x hunter2^- b: *x          | line 3 is a YAML alias
          configs:^- a: hunter2^  - b: 1            | YAML is not valid at line 3
          `   "name": "a"^ }^}`                     | line 1 is a piece of JSON
          server.live: 1^server.uptime: 1,200^      | line 2 has no value
          server.live: 1^server.upt                 | cut short in line 2
          server.live: 1^server.live: 1^            | listed more than once
          {"afterackSnapshot": 2}                   | a snapshot in format 2 (expected: 1)
          {"proxies": [], "afterackSnapshot": 1}    | must be its first field
          {"afterackSnapshot": 1, "proxies": [{}]}  | a snapshot whose fields
          """)
  void saysWhatAFileIsOrWhereItBreaks(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('^', '\n').replace('~', '\0')))
        .isInstanceOf(UnusableFileException.class)
        .hasMessageStartingWith("standard input: ")
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aSnapshotHoldsNothingToTestGuessesAgainst() throws IOException {
    SavedFiles files = read(DUMP + STATS);
    Content routes = admin(files).dumps().get(ROUTE).get(0).content();
    StringWriter safe = new StringWriter();
    StringWriter exact = new StringWriter();

    new Snapshot(files.proxies(), List.of("names " + routes.digest())).write(safe, false);
    new Snapshot(files.proxies(), List.of()).write(exact, true);

    String fingerprint = Hashing.sha256().hashString("hunter2", UTF_8).toString();
    assertThat(safe.toString()).doesNotContain("hunter2", fingerprint, routes.digest());
    assertThat(exact.toString()).doesNotContain("hunter2", fingerprint);
    assertThat(admin(read(exact.toString()))).isEqualTo(admin(files));
    SavedFiles back = read(safe.toString());
    assertThat(back.unread())
        .containsExactly("names " + admin(back).dumps().get(ROUTE).get(0).content().digest());
    assertThat(admin(back).dumps().get(CLUSTER)).isEqualTo(admin(files).dumps().get(CLUSTER));
    Value host =
        admin(back).dumps().get(ROUTE).get(0).content().tree().get("virtual_hosts").items().get(0);
    assertThat(host.at("typed_per_filter_config", "custom", "api_key"))
        .isInstanceOf(Value.Redacted.class)
        .isEqualTo(host.at("typed_per_filter_config", "myLua", "source_code", "inline_string"));
  }
}
