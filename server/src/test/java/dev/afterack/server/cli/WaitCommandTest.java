package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.model.gates.Gate;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code wait} against a server that says what it is told to. */
class WaitCommandTest {
  private static final String PASS =
      "200 {'pass': true, 'status': 'pass', 'reason': '2 of 2 proxies pass.', 'passed': 2, 'total': 2, 'failures': []}";
  private static final String FAIL =
      "200 {'pass': false, 'status': 'fail', 'reason': '1 of 2 proxies pass; edge-7: Bad\\u001b[2J key.',"
          + " 'passed': 1, 'total': 2, 'failures': [{'proxy': 'edge-7', 'status': 'fail', 'reason': 'Bad\\u001b[2J key.'}]}";

  private final StringWriter out = new StringWriter();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @AfterEach
  void stop() {
    if (server != null) {
      server.stop(0);
    }
  }

  /** Answers with these in turn, and then with the last. */
  private String serve(String... replies) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String reply = replies[Math.min(requests.size(), replies.length - 1)];
          requests.add(
              URLDecoder.decode(exchange.getRequestURI().toString(), StandardCharsets.UTF_8)
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          byte[] body = reply.substring(4).replace('\'', '"').getBytes(StandardCharsets.UTF_8);
          try (exchange) {
            exchange.sendResponseHeaders(Integer.parseInt(reply.substring(0, 3)), body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private int run(String line, String... more) {
    String[] args =
        Stream.concat(Stream.of(("wait " + line).split(" ")), Stream.of(more))
            .toArray(String[]::new);
    return AfterackCommand.run(new PrintWriter(out), new PrintWriter(out), args);
  }

  @Test
  void sendsFlagsAsParametersUnderThePrefixWithTheToken(@TempDir Path dir) throws IOException {
    Path token = Files.writeString(dir.resolve("token"), "hunter2\r\n");
    int code =
        run(
            "effective --resource route/a|b --contains a+b&c=é% --contains=-x --version 7 --drained=false --intended"
                + " --changedSince 2025-01-01T00:00:00+01:00 --min 95%",
            "--server", serve(PASS) + "/tools/afterack", "--token-file", token.toString());
    assertThat(code).as(out.toString()).isZero();
    assertThat(requests)
        .singleElement()
        .asString()
        .startsWith("/tools/afterack/gates/effective?")
        .contains(
            "&resource=route/a|b&contains=a+b&c=é%&contains=-x&version=7&changedSince=2025-01-01T00:00:00+01:00")
        .contains("&intended=true&drained=false&min=95%&maxAge=")
        .endsWith(" Bearer hunter2");
    assertThat(out.toString()).matches("pass after \\w+: 2 of 2 effective\n");
  }

  @Test
  void outlastsRefusalsThatPassAndPrintsOnlyChanges() throws IOException {
    String url = serve("429 {'detail': 'Too many.'}", "502 <html>", FAIL, FAIL, PASS);
    assertThat(run("traffic --server", url)).isZero();
    assertThat(out.toString().lines())
        .hasSize(4)
        .startsWith(
            "trying again: " + url + "/ answered 429: Too many.",
            "trying again: " + url + "/ answered 502",
            "1 of 2 ready for traffic; edge-7: Bad\\u001b[2J key.");
  }

  @Test
  void namesWhoFailsAndWhy() throws IOException {
    String url = serve(FAIL);
    assertThat(run("traffic --fail-fast --server", url)).isEqualTo(1);
    assertThat(out.toString())
        .endsWith(": 1 of 2 ready for traffic\n  edge-7 (fail): Bad\\u001b[2J key.\n");
    out.getBuffer().setLength(0);
    assertThat(run("traffic --fail-fast --format json --server", url)).isEqualTo(1);
    assertThat(new ObjectMapper().readTree(out.toString()).at("/failures/0/proxy").asText())
        .isEqualTo("edge-7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          400 {'detail': 'maxAge: unknown parameter'}    | answered 400: maxAge: unknown parameter
          401 {'detail': 'Bearer hunter2 is not valid.'} | answered 401: Bearer *** is not valid.
          404 Not found                                  | path prefix
          302 Log in                                     | answered 302
          200 {'pass': true, 'status': 'pass'}           | gave no gate's answer
          200 <html>                                     | gave no gate's answer
          """)
  void whatWillNotGetBetterExitsWithTwo(String reply, String message, @TempDir Path dir)
      throws IOException {
    Path token = Files.writeString(dir.resolve("token"), "hunter2");
    assertThat(run("traffic --server", serve(reply), "--token-file", token.toString()))
        .isEqualTo(2);
    assertThat(out.toString()).contains(message).doesNotContain("hunter2").hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --server URL                                          | no gate is given
          trafic --server URL                                   | did you mean traffic?
          traffic --server URL --selecter a=b                   | did you mean --selector?
          traffic --server URL --selector app                   | --selector: app (expected:
          traffic --server URL --selector=                      | --selector: is empty
          traffic --server URL --proxy a --proxy b              | --proxy: given 2 times
          traffic --server URL --resource shop                  | --resource: shop (expected:
          traffic --server URL --serial 1f                      | --serial: not for the traffic gate
          traffic --server URL --timeout 5                      | --timeout: 5 (expected: a duration
          traffic --server URL --timeout 0                      | --timeout: 0 (expected: above 0
          traffic --server URL --token=hunter2                  | unknown option --token
          traffic --server URL --token hunter2                  | unknown option --token
          traffic --server URL --token-file absent              | --token-file: absent: no such file
          traffic --server URL --probe                          | --probe: given beside --server
          traffic --server URL --kube istio -n shop             | --kube: given beside --server
          traffic --server URL --istiod 127.0.0.1:1             | --istiod: given beside --server
          traffic --server URL?token=hunter2                    | a token goes in --token-file
          traffic --server http://me:hunter2@127.0.0.1:1        | a token goes in --token-file
          traffic --server ftp://127.0.0.1:1                    | --server: ftp://127.0.0.1:1 (expected:
          traffic --server=                                     | --server:  (expected:
          traffic --interval 1s                                 | no source is given
          traffic --targets absent.json                         | absent.json: no such file
          effective --server URL --resource route/a             | which contents
          effective --server URL --resource route/a --changed-since noon | --changed-since: noon (expected:
          certificate --server URL --secret s --serial xyz      | --serial: xyz (expected:
          """)
  void badInputExitsWithTwoBeforeAnyRequest(String args, String message) throws IOException {
    assertThat(run(args.replace("URL", serve(PASS)))).isEqualTo(2);
    assertThat(out.toString()).contains(message).doesNotContain("hunter2").hasLineCount(1);
    assertThat(requests).isEmpty();
  }

  @Test
  void everyParameterOfEveryGateHasAFlag() {
    for (String gate : WaitCommand.GATES) {
      List<String> known = new ArrayList<>(GateOptions.parametersOf(gate));
      known.addAll(List.of("always200", "wait"));
      Collections.sort(known);
      assertThatThrownBy(() -> Gate.named(gate, Map.of("other", List.of("x"))))
          .hasMessageEndingWith("one of " + String.join(", ", known) + ")");
    }
    assertThat(run("--help")).isZero();
    assertThat(out.toString()).contains("--changed-since", "--fail-fast", "Exit codes");
  }

  @Test
  void onATerminalOneLineIsRedrawnWithinItsWidth() {
    try (ProgressLine line = new ProgressLine(new PrintWriter(out), () -> 20)) {
      line.show("1s", "a\r\nb");
      line.show("2s", "12345678901234");
      line.show("3s", "123456789012345");
      line.show("4s", "証明書証明書証明書");
    }
    assertThat(out.toString().replaceAll("\u001b\\[\\?7[lh]", "").split("\r\u001b\\[K", -1))
        .containsExactly(
            "",
            "[1s] a\\u000d\\nb",
            "[2s] 12345678901234",
            "[3s] 12345678901...",
            "[4s] 証明書証明...",
            "");
  }

  @Test
  void aLargeFleetIsReportedByReason() {
    List<GateAnswer.Failure> failures =
        IntStream.range(0, 50)
            .mapToObj(
                i ->
                    new GateAnswer.Failure(
                        "e" + i, GateStatus.PENDING, i < 12 ? "Warms." : "Other " + i))
            .toList();
    GateAnswer answer =
        new GateAnswer(
            GateStatus.PENDING, "0 of 50 proxies pass; e0: Warms.", 0, 50, failures, null, null);
    assertThat(
            new WaitReport("effective")
                .result(new GateWait.Standing(answer, null, Duration.ofMinutes(5))))
        .startsWith(
            "pending after 5m: 0 of 50 effective",
            "  e0, e1, e2, e3, e4, e5, e6, e7, e8, e9 and 2 more (pending): Warms.")
        .endsWith("  29 of these 50 proxies are named; --format json names all.");
  }
}
