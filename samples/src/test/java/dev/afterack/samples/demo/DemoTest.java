package dev.afterack.samples.demo;

import static dev.afterack.samples.JavaProcess.awaitOutput;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.ProxyView;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoTest {
  @TempDir Path directory;

  @Test
  void playsAndHealsThreeFaultsAndLeavesNothingWhenStopped() throws IOException {
    try (ChildProcess demo = start()) {
      awaitOutput(demo, "2 of 3");
      awaitOutput(demo, "Press Ctrl-C");

      assertThat(demo.log())
          .containsSubsequence(
              "Dashboard",
              "NACK of listener",
              "config-rejected on listener api",
              "edge-1 is ok",
              "NACK of secret",
              " ACK of secret",
              "secret-not-loaded on secret shop-cert",
              "edge-2 is ok",
              " ACK of listener",
              "HTTP 503",
              "wasm-not-loaded on listener web",
              "edge-3 is ok");
      List<ProcessHandle> envoys = envoysOf(demo);
      handle(demo).destroy();

      Await.until("the demo to end", () -> !demo.isAlive());
      assertThat(envoys).hasSize(3).noneMatch(ProcessHandle::isAlive);
      assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }
  }

  @Test
  void leavesOneFaultInPlaceAndNoEnvoyAfterKill9() throws IOException {
    try (ChildProcess demo = start("--fault", "sds-key-mismatch", "--delta")) {
      awaitOutput(demo, "Press Ctrl-C");
      Matcher dashboard = Pattern.compile("http://\\S+").matcher(demo.log());
      assertThat(dashboard.find()).isTrue();
      var api = new AfterackApi(URI.create(dashboard.group()));

      Await.until(
          "one failing proxy of four",
          () ->
              api.proxies().stream()
                  .map(ProxyView::verdict)
                  .sorted()
                  .toList()
                  .equals(List.of("failing", "ok", "ok", "ok")));
      List<ProcessHandle> envoys = envoysOf(demo);
      handle(demo).destroyForcibly();

      assertThat(envoys).hasSize(3);
      Await.until("the Envoys to end", () -> envoys.stream().noneMatch(ProcessHandle::isAlive));
    }
  }

  @Test
  void listsTheCatalogue() {
    var out = new StringWriter();

    assertThat(Demo.commandLine().setOut(new PrintWriter(out)).execute("--list")).isZero();
    assertThat(out.toString()).contains("Secrets", "sds-key-mismatch", "Healthy: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --fault=partial-app | --fault: partial-app (expected: a name from `afterack demo --list`, such as partial-application
          --fault      | --fault
          --port=70000 | --port: 70000 (expected:
          --pause=-1   | --pause: -1 (expected:
          --pause=soon | 'soon'
          --nonsense   | --nonsense
          """)
  void refusesBadUsage(String argument, String message) {
    var err = new StringWriter();

    assertThat(Demo.commandLine().setErr(new PrintWriter(err)).execute(argument)).isEqualTo(2);
    assertThat(err.toString()).startsWith("afterack demo: ").contains(message);
  }

  private ChildProcess start(String... flags) throws IOException {
    RealParts.needEnvoy();
    var arguments = new ArrayList<String>();
    arguments.add("-Djava.io.tmpdir=" + Files.createDirectory(directory.resolve("tmp")));
    arguments.addAll(List.of(Demo.class.getName(), "--pause=0", "--port=0"));
    arguments.addAll(List.of(flags));
    return JavaProcess.start(directory.resolve("demo.log"), arguments);
  }

  private static ProcessHandle handle(ChildProcess process) {
    return ProcessHandle.of(process.pid()).orElseThrow();
  }

  private static List<ProcessHandle> envoysOf(ChildProcess demo) {
    return handle(demo)
        .descendants()
        .filter(
            one ->
                one.info().arguments().map(all -> all[1].endsWith("bootstrap.json")).orElse(false))
        .toList();
  }
}
