package dev.afterack.samples;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import dev.afterack.collector.saved.SavedFiles;
import dev.afterack.model.evidence.Stats;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import dev.afterack.server.cli.AfterackCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A key mismatch and a Wasm failure must show in whatever form the proxy's state was saved. */
@Execution(ExecutionMode.SAME_THREAD)
class SavedOnRealEnvoyTest {
  private static final String CANARY = "hunter2";
  private static final String ROUTES =
      """
      - match: {prefix: /}
        route: {cluster: app}
        request_headers_to_add: [{header: {key: x-key, value: hunter2}}]
      """;

  @TempDir static Path dir;
  private static TestBed bed;
  private static Envoy envoy;
  private static Certificate old;
  private static JsonNode live;

  @BeforeAll
  static void breakAProxy() throws Exception {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.STATE_OF_THE_WORLD);
    envoy = bed.envoy("edge");
    Certificate ca = Certificate.authority("Shop CA");
    old = ca.issue("shop.test");
    Backend app = bed.backend("app");
    Backend registry = bed.backend("registry");
    registry.failWith(503);
    String stamp =
        WasmPlugin.inline("stamp", WasmModule.stamping("v1"))
            .with("configuration: {\"@type\": google.protobuf.StringValue, value: hunter2}")
            .httpFilter();
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("cert").withFilter(stamp),
            routes("routes", ROUTES),
            cluster("app"),
            endpoints("app", app.address()),
            staticCluster("registry", registry.address()),
            staticCluster("db.shop.svc-1", app.address()),
            secret("cert", old));
    envoy.start();
    envoy.xds().push(secret("cert", ca.issue("shop.test").withKeyOf(old))).nacked();
    String signIn =
        WasmPlugin.remote("sign-in", WasmModule.guard(), "registry", "/v1.wasm").httpFilter();
    envoy.xds().push(envoy.listener("admin-ui", "routes").withFilter(signIn)).acked();
    Await.until(
        "the filter refuses requests", () -> envoy.client("admin-ui").get("/").status() == 503);
    assertThat(envoy.client("web").tls("shop.test").get("/").serial()).isEqualTo(old.serial());
    live =
        check("--admin", envoy.admin().target(), "--csds", bed.controlPlane().address().toString());
  }

  @AfterAll
  static void closeBed() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void aSnapshotReadsBackAsTheLiveProxy() throws Exception {
    Path exact = snapshot("exact.json.gz", "--keep-digests");
    Path safe = snapshot("safe.json");

    JsonNode fromExact = check(exact.toString());
    JsonNode fromSafe = check(safe.toString());

    assertBothFaults(live);
    for (JsonNode proxy : List.of(fromExact, fromSafe)) {
      assertThat(columns(proxy, "findings", "code", "severity", "resource", "message"))
          .isEqualTo(columns(live, "findings", "code", "severity", "resource", "message"));
      assertThat(columns(proxy, "resources", "name", "state", "version", "intendedVersion"))
          .isEqualTo(columns(live, "resources", "name", "state", "version", "intendedVersion"));
      assertThat(proxy.get("sync").asText()).isEqualTo("nacked");
    }
    assertThat(digests(fromExact)).isEqualTo(digests(live));
    assertThat(digests(fromSafe)).containsEntry("secret/cert", digests(live).get("secret/cert"));
    assertThat(Files.readString(safe))
        .contains("x-key")
        .doesNotContain(
            CANARY,
            Hashing.sha256().hashString(CANARY, UTF_8).toString(),
            digests(live).get("route/routes"),
            "PRIVATE KEY",
            old.keyPem().lines().skip(1).findFirst().orElseThrow());
  }

  @Test
  void rawPagesShowTheSameFaults() throws Exception {
    JsonNode plain =
        check(
            save(
                "plain",
                "/config_dump?include_eds",
                "/config_dump",
                "/stats",
                "/clusters",
                "/certs",
                "/server_info",
                "/init_dump",
                "/ready",
                "/listeners"));
    JsonNode json =
        check(
            save("json", "/config_dump", "/stats?format=json", "/clusters?format=json", "/certs"));
    JsonNode scraped =
        check(save("scraped", "/config_dump", "/stats/prometheus", "/certs", "/server_info"));

    for (JsonNode proxy : List.of(plain, json, scraped)) {
      assertBothFaults(proxy);
      assertThat(proxy.toString()).doesNotContain(CANARY);
    }
    assertThat(digests(plain)).isEqualTo(digests(live));
  }

  @Test
  void oneListOfTheDumpMakesNothingMissing() throws Exception {
    JsonNode proxy =
        check(
            save(
                "lists",
                "/config_dump?resource=dynamic_route_configs",
                "/config_dump?resource=dynamic_listeners",
                "/config_dump?resource=static_clusters"));

    assertThat(proxy.get("findings")).isEmpty();
    assertThat(digests(proxy)).containsEntry("listener/web", digests(live).get("listener/web"));
    assertThat(columns(proxy, "resources", "type", "name", "state"))
        .contains(List.of("\"cluster\"", "\"app\"", "\"unverified\""));
  }

  @Test
  void prometheusGivesTheNamesThatRulesRead() throws IOException {
    Pattern wanted =
        Pattern.compile(
            "\\.(update_\\w+|init_fetch_timeout|warming_state|upstream_rq_[2-5](00|xx)|ssl\\.handshake|wasm_vm_count|v8\\.active|connected_state)$");
    List<String> dotted =
        statsIn(save("dotted", "/stats")).names("").stream().filter(wanted.asPredicate()).toList();

    assertThat(dotted).contains("cluster.db.shop.svc-1.update_success", "wasm.wasm_vm_count");
    assertThat(statsIn(save("flat", "/config_dump", "/stats/prometheus")).names(""))
        .containsAll(dotted);
  }

  private static Stats statsIn(String directory) {
    SavedFiles files = SavedFiles.read(List.of(directory), InputStream.nullInputStream());
    return files.proxies().get(0).looks().get(0).evidence().admin().latest().stats();
  }

  private static void assertBothFaults(JsonNode proxy) {
    assertThat(
            proxy
                .get("findings")
                .valueStream()
                .filter(found -> found.get("severity").asText().equals("error")))
        .as(proxy.toPrettyString())
        .extracting(found -> found.get("code").asText() + " " + found.at("/resource/name").asText())
        .containsExactlyInAnyOrder("secret-not-loaded cert", "wasm-not-loaded admin-ui");
  }

  private static List<List<String>> columns(JsonNode proxy, String list, String... fields) {
    return proxy
        .get(list)
        .valueStream()
        .map(item -> Arrays.stream(fields).map(field -> item.get(field).toString()).toList())
        .toList();
  }

  private static Map<String, String> digests(JsonNode proxy) {
    return proxy
        .get("resources")
        .valueStream()
        .collect(
            Collectors.toMap(
                item -> item.get("type").asText() + "/" + item.get("name").asText(),
                item -> item.get("digest").asText()));
  }

  private static String save(String name, String... pages) throws IOException {
    Path directory = Files.createDirectory(dir.resolve(name));
    for (int i = 0; i < pages.length; i++) {
      Files.writeString(directory.resolve("page" + i), envoy.admin().get(pages[i]).body());
    }
    return directory.toString();
  }

  private static Path snapshot(String name, String... flags) {
    Path file = dir.resolve(name);
    Stream<String> sources =
        Stream.of(
            "snapshot",
            "--output",
            file.toString(),
            "--admin",
            envoy.admin().target(),
            "--csds",
            bed.controlPlane().address().toString());
    assertThat(run(new StringWriter(), sources, flags)).isZero();
    return file;
  }

  private static JsonNode check(String... arguments) throws IOException {
    StringWriter out = new StringWriter();
    run(out, Stream.of("check", "--format", "json"), arguments);
    JsonNode proxies = new ObjectMapper().readTree(out.toString()).path("proxies");
    assertThat(proxies).hasSize(1);
    return proxies.get(0);
  }

  private static int run(StringWriter out, Stream<String> command, String... more) {
    return AfterackCommand.run(
        new PrintWriter(out),
        new PrintWriter(System.err, true, UTF_8),
        Stream.concat(command, Arrays.stream(more)).toArray(String[]::new));
  }
}
