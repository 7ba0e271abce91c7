package dev.afterack.samples.alerting;

import static dev.afterack.samples.testbed.Resources.routesTo;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Alertmanager;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.cli.AfterackCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** From a fault on real Envoys to its receiver, through a real {@code afterack serve} process. */
class AlertingTest {
  /**
   * The test bed starts processes with SIGHUP ignored, which neither a shell nor a JVM can undo.
   */
  private static final List<String> HEARING_HANGUPS =
      List.of("perl", "-e", "$SIG{HUP} = 'DEFAULT'; exec @ARGV");

  private static final String KEY = "9c41f07be2d84a6bb35e70d1a8c6f254";

  private final List<Envoy> envoys = new ArrayList<>();
  private TestBed bed;
  private Inbox inbox;
  private Path config;
  private ChildProcess afterack;
  private AfterackApi api;

  @BeforeEach
  void openBed() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.STATE_OF_THE_WORLD);
    inbox = bed.own(new Inbox(bed));
  }

  @AfterEach
  void closeBed() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void oneBadPushToThreeProxiesIsOnePageAndFiresAndResolvesInAlertmanager() throws IOException {
    if (!Alertmanager.isInstalled()) {
      RealParts.absent("no Alertmanager (Debian has it in the package prometheus-alertmanager)");
    }
    Alertmanager alertmanager = new Alertmanager(bed).start();
    inbox.open();
    startEnvoys(3);
    configure(
        "groupWait: 3s, dashboardUrl: 'https://afterack.test'",
        hook("ops"),
        "{name: am, alertmanager: {url: '%s'}}".formatted(alertmanager.uri()));
    serve();
    awaitText("/api/v1/summary", "\"ok\":3");

    routeTo("absent");
    Alertmanager.Active firing =
        Await.value(
            () -> "an alert in Alertmanager", () -> alertmanager.alerts().stream().findAny());
    assertThat(firing.labels())
        .containsEntry("code", "reference-missing")
        .containsEntry("severity", "error");
    assertThat(firing.annotations().toString()).contains("3 of 3 proxies");
    assertThat(firing.link()).startsWith("https://afterack.test/");
    inbox.await("firing [absent]");
    assertThat(inbox.messages().get(0).at("/alerts/0/affected").asInt()).isEqualTo(3);

    routeTo("app");
    inbox.await("resolved [absent]");
    Await.until("it to resolve in Alertmanager", () -> alertmanager.alerts().isEmpty());
    assertThat(inbox.story()).containsExactly("firing [absent]", "resolved [absent]");
  }

  @Test
  void aPageOutlivesKill9AndIsNotSentAgainAndNoSecretIsKept() throws IOException {
    startEnvoys(1);
    Path keyFile = bed.write(Path.of("key"), KEY);
    configure(
        "groupWait: 0",
        hook("ops"),
        "{name: chat, slack: {url: '%s', bearerTokenFile: '%s'}}"
            .formatted(inbox.url("echo/" + KEY), keyFile),
        "{name: pager, pagerduty: {url: '%s', routingKeyFile: '%s'}}"
            .formatted(inbox.url("echo"), keyFile));
    serve();
    routeTo("absent");
    awaitText("/metrics", "afterack_receiver_failing{receiver=\"ops\"} 1");
    Await.until("the message to be on the disk", () -> database().contains("\"pager\""));
    afterack.close();

    // The fault is over, so that only the outbox can tell of it.
    routeTo("app");
    inbox.open();
    serve();
    inbox.await("resolved [absent]");
    routeTo("lasting");
    inbox.await("firing [lasting]");
    Await.until(
        "both answers that echo the key",
        () ->
            api.items("/api/v1/receivers").stream()
                    .filter(receiver -> receiver.path("lastError").asText().contains("***"))
                    .count()
                == 2);
    String shown =
        Stream.of("/api/v1/receivers", "/api/v1/alerts", "/api/v1/summary", "/metrics")
            .map(path -> api.get(path).body())
            .collect(Collectors.joining());
    afterack.close();

    serve();
    awaitText("/api/v1/alerts?state=firing", "lasting");
    // A second page for the old fault would come before this one, or with it.
    envoys.get(0).xds().push(envoys.get(0).listener("other", "more"), routesTo("more", "later"));
    inbox.await("firing [later]");
    assertThat(inbox.story())
        .containsExactly(
            "firing [absent]", "resolved [absent]", "firing [lasting]", "firing [later]");
    afterack.close();
    for (String text : List.of(shown, afterack.log(), database())) {
      assertThat(text.contains("pager")).isTrue();
      assertThat(text.contains(KEY) || text.contains(inbox.url("")))
          .as("a key or URL is in: %.200s", text)
          .isFalse();
    }
  }

  @Test
  void sighupAppliesAGoodFileKeepsTheOutboxAndPagesNobodyAgain() throws Exception {
    startEnvoys(1);
    configure(
        "groupWait: 0", "{name: ops, webhook: {url: 'http://%s/'}}".formatted(bed.freeAddress()));
    serve();
    routeTo("absent");
    awaitText("/metrics", "afterack_receiver_failing{receiver=\"ops\"} 1");
    inbox.open();

    configure("groupWait: soon", hook("ops"));
    hangUp();
    JavaProcess.awaitOutput(afterack, "alerts.groupWait: soon (expected:");
    awaitText("/metrics", "afterack_config_last_reload_successful 0");
    awaitText("/api/v1/summary", "alerts.groupWait: soon");
    assertThat(inbox.story()).isEmpty();

    configure("groupWait: 0", hook("ops"));
    hangUp();
    inbox.await("firing [absent]");

    Files.writeString(
        config,
        "overrides: {code: reference-missing, severity: ignore, reason: known}\ngrace: 1m",
        StandardOpenOption.APPEND);
    hangUp();
    JavaProcess.awaitOutput(afterack, "which need a restart: grace");
    inbox.await("resolved [absent]");
    assertThat(inbox.story()).containsExactly("firing [absent]", "resolved [absent]");

    StringWriter out = new StringWriter();
    assertThat(
            AfterackCommand.run(
                new PrintWriter(out),
                new PrintWriter(out),
                "alerts",
                "test",
                "ops",
                "--config",
                config.toString()))
        .as("%s", out)
        .isZero();
    assertThat(out.toString()).startsWith("Delivered to ops (webhook): ").contains("204");
    assertThat(inbox.messages().get(2).path("reason").asText()).isEqualTo("trial");
  }

  private void startEnvoys(int count) {
    Backend app = bed.backend("app");
    for (int i = 0; i < count; i++) {
      Envoy envoy = bed.envoy("edge-" + i);
      Story.serveShop(envoy, app);
      envoy.start();
      envoys.add(envoy);
    }
  }

  private void routeTo(String cluster) {
    envoys.stream()
        .map(envoy -> envoy.xds().push(routesTo("routes", cluster)))
        .toList()
        .forEach(push -> push.acked());
  }

  private String hook(String name) {
    return "{name: %s, webhook: {url: '%s'}}".formatted(name, inbox.url(KEY));
  }

  /** Only the missing cluster notifies: on a busy machine a proxy may be unknown for a moment. */
  private void configure(String timing, String... receivers) {
    config =
        bed.write(
            Path.of("afterack.yaml"),
            "alerts: {for: 500ms, %s, routes: {code: [proxies-unknown, control-plane-disconnected], receivers: []}, receivers: [%s]}\n"
                .formatted(timing, String.join(", ", receivers)));
  }

  private void serve() {
    Address listen = bed.freeAddress();
    List<String> command = new ArrayList<>(HEARING_HANGUPS);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path")));
    command.addAll(
        List.of(
            "dev.afterack.server.Main",
            "serve",
            "--config=" + config,
            "--listen=" + listen,
            "--data=" + bed.directory().resolve("data"),
            "--interval=500ms"));
    envoys.forEach(envoy -> command.add("--admin=" + envoy.admin().target()));
    afterack = bed.own(ChildProcess.start(command, bed.directory().resolve("serve.log")));
    api = new AfterackApi(URI.create("http://" + listen));
    JavaProcess.awaitOutput(afterack, "answers at http://" + listen);
  }

  private void hangUp() throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("sh", "-c", "kill -HUP " + afterack.pid()).start().waitFor())
        .isZero();
  }

  private void awaitText(String path, String text) {
    Await.value(
        () -> text + " in " + api.get(path).body(),
        () -> Optional.of(api.get(path).body()).filter(body -> body.contains(text)));
  }

  private String database() {
    StringBuilder bytes = new StringBuilder();
    try (Stream<Path> files = Files.list(bed.directory().resolve("data"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        bytes.append(Files.readString(file, ISO_8859_1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString();
  }
}
