package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... args) {
    return AfterackCommand.run(new PrintWriter(out), new PrintWriter(err), args);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serv                              | unknown command serv (did you mean serve?
          serve --intervall=1s              | unknown option --intervall (did you mean --interval?
          serve --interval 100ms            | --interval: 100ms (expected: at least 500ms)
          serve --grace soon                | --grace: soon (expected: a duration
          serve --interval                  | --interval
          serve --listen 127.0.0.1:70000    | --listen: 127.0.0.1:70000 (expected:
          serve --listen 0.0.0.0:0          | auth: none
          serve --config absent.yaml        | absent.yaml: no such file
          serve 127.0.0.1:9901              | unexpected argument 127.0.0.1:9901
          check                             | no source is given
          check --admin 9901                | --admin: 9901 (expected:
          check --admin me:hunter2@host:1   | without a user name or password
          check --csds nowhere              | --csds: nowhere (expected:
          check --targets absent.json       | absent.json: no such file
          check --format xml                | --format: xml (expected: one of text, json)
          check dump.json                   | dump.json: no such file
          check me:hunter2@host:9901        | (expected: --admin before an address)
          check x.json --admin 127.0.0.1:1  | files or live sources, not both
          snapshot                          | no source is given
          snapshot --admin 127.0.0.1:1 -o absent/x.json | --output: absent/x.json (expected:
          demo --fault wasm                 | ./afterack demo
          """)
  void badInputExitsWithTwoAndOneLine(String args, String message) {
    assertThat(run(args.split(" ", -1))).isEqualTo(2);
    assertThat(err.toString()).contains(message).doesNotContain("hunter2").hasLineCount(1);
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void explainsItself() {
    assertThat(run("--version")).isZero();
    assertThat(run("check", "--help")).isZero();
    assertThat(out.toString()).startsWith("afterack ").contains("--strict", "Exit codes");
    assertThat(run()).isEqualTo(2);
    assertThat(err.toString()).contains("serve", "check", "demo");
  }

  @Test
  void aTargetThatIsDownCannotBeTold() throws IOException {
    try (Socket boundButDeaf = new Socket()) {
      boundButDeaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + boundButDeaf.getLocalPort();

      assertThat(run("check", "--admin", address, "--format", "json")).isEqualTo(3);

      JsonNode proxy = new ObjectMapper().readTree(out.toString()).at("/proxies/0");
      assertThat(proxy.get("id").asText()).isEqualTo(address);
      assertThat(proxy.get("verdict").asText()).isEqualTo("unknown");
      assertThat(proxy.get("resources").isArray()).isTrue();
    }
  }

  @Test
  void noProxiesIsNoPass(@TempDir Path dir) throws IOException {
    Path targets = Files.writeString(dir.resolve("targets.json"), "[]");

    assertThat(run("check", "--targets", targets.toString())).isEqualTo(3);
    assertThat(out.toString()).contains("No proxy was found");
  }
}
