package dev.afterack.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.server.json.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Silences through the API and the command line, on the whole service. */
class SilencesTest {
  private static final String PATH = "api/v1/silences";
  private static final String[] JSON = {"Content-Type", "application/json; charset=utf-8"};
  private static final String BODY =
      "{\"match\": {\"code\": \"config-stale\"}, \"duration\": \"1h\", \"reason\": \"r\"}";

  private static Socket deaf;
  private static RunningService service;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    deaf = RunningService.deaf();
    service =
        new RunningService(
            dir,
            "{interval: 500ms, grace: 0, admin: '127.0.0.1:"
                + deaf.getLocalPort()
                + "', alerts: {for: 0, groupWait: 0}}");
  }

  @AfterAll
  static void stop() throws IOException {
    service.close();
    deaf.close();
  }

  @Test
  void withoutAReceiverAlertsAreShownAndASilenceCoversThemButOpensNoGate() {
    service.awaitText("api/v1/alerts?state=firing", "proxies-unknown");
    assertThat(service.ask("alerts").text())
        .contains("firing", "proxies-unknown on 1 of 1 proxy", "Fix: ", "nobody is notified");

    String added =
        service
            .ask(
                "silence",
                "add",
                "--resource",
                "*",
                "--for",
                "2h",
                "--reason",
                "moving\033[2J",
                "--by",
                "me")
            .text();
    String id = added.substring(0, added.indexOf(' '));
    assertThat(added).contains(" active until ", "[everything] moving\\u001b[2J (me)");
    service.awaitText("api/v1/alerts?state=silenced", id);
    service.awaitText("metrics", "afterack_alerts{severity=\"error\",state=\"firing\"} 0");
    assertThat(service.ask("alerts", "--state", "silenced").text()).contains("silenced by " + id);
    assertThat(service.get("gates/traffic").statusCode()).isEqualTo(503);
    assertThat(service.ask("silence", "list").text()).contains(added);

    assertThat(service.ask("silence", "remove", id).text()).contains(id + " ended at ");
    assertThat(service.ask("silence", "remove", id).code()).isZero();
    service.awaitText("api/v1/alerts?state=firing", "proxies-unknown");
    assertThat(service.ask("silence", "list").text()).doesNotContain(id);
    assertThat(service.ask("silence", "list", "--all", "--format", "json").text())
        .contains(id, "\"ended\"");
  }

  @Test
  void theCommandsSayWhatIsWrong() {
    assertThat(service.ask("silence", "add", "--reason", "two", "words").text())
        .contains("unexpected argument words", "quote a value");
    assertThat(service.ask("silence", "remove", "none"))
        .satisfies(
            out -> assertThat(out.text().strip()).endsWith("No silence has the id none."),
            out -> assertThat(out.code()).isEqualTo(2));
    assertThat(service.ask("silence", "add", "--for", "1h", "--reason", "r").text())
        .contains("no matcher is given");
    assertThat(
            service.ask("silence", "add", "--code", "stale", "--for", "1h", "--reason", "r").text())
        .contains("match.code: stale (expected:");
    assertThat(RunningService.run("alerts", "--server", "127.0.0.1:" + deaf.getLocalPort()).code())
        .isEqualTo(3);
  }

  @Test
  void aPageOfAnotherSiteCannotWrite() {
    String own = "http://" + service.server.uri().getAuthority();
    assertThat(service.send("POST", PATH, BODY, "Content-Type", "text/plain").statusCode())
        .isEqualTo(415);
    assertThat(service.send("POST", PATH, BODY).statusCode()).isEqualTo(415);
    for (String[] header :
        new String[][] {
          {"Origin", "http://other.test"},
          {"Origin", "null"},
          {"Origin", "http://127.0.0.1:1"},
          {"Sec-Fetch-Site", "cross-site"},
          {"Sec-Fetch-Site", "same-site"}
        }) {
      assertThat(
              service.send("POST", PATH, BODY, JSON[0], JSON[1], header[0], header[1]).statusCode())
          .as(header[1])
          .isEqualTo(403);
      assertThat(service.send("DELETE", PATH + "/x", "", header).statusCode())
          .as(header[1])
          .isEqualTo(403);
      assertThat(service.send("POST", "-/reload", "", header).body()).contains(header[0]);
    }
    assertThat(service.send("OPTIONS", PATH, "", "Origin", "http://other.test").statusCode())
        .isEqualTo(405);
    assertThat(service.send("POST", PATH, BODY, JSON[0], JSON[1], "Origin", own).statusCode())
        .isEqualTo(201);
    assertThat(
            service
                .send(
                    "POST",
                    PATH,
                    BODY,
                    JSON[0],
                    JSON[1],
                    "Origin",
                    "https://front.test",
                    "Sec-Fetch-Site",
                    "same-origin")
                .statusCode())
        .isEqualTo(201);
    assertThat(
            service
                .send(
                    "POST",
                    PATH,
                    BODY,
                    JSON[0],
                    JSON[1],
                    "Origin",
                    "http://front.test",
                    "X-Forwarded-Host",
                    "front.test")
                .statusCode())
        .isEqualTo(201);
  }

  @Test
  void oneThatStartsLaterIsScheduled() {
    Instant start = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.HOURS);
    String added =
        service
            .ask(
                "silence",
                "add",
                "--selector",
                "a=b",
                "--from",
                start.toString(),
                "--for",
                "1h",
                "--reason",
                "r")
            .text();
    assertThat(added)
        .contains(
            "scheduled from " + Json.time(start) + " until " + Json.time(start.plusSeconds(3600)),
            "[selector a=b]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {                                                               | body: malformed
      []                                                              | body: not an object
      {'reason':'r','duration':'1h'}                                  | match: no value
      {'match':{'code':[]},'reason':'r','duration':'1h'}              | match: empty
      {'match':{'resource':'*','selecter':'a=b'}}                     | did you mean selector?
      {'match':{'resource':'*','selector':''}}                        | match.selector: no value
      {'match':{'resource':''}}                                       | match.resource: no value
      {'match':{'severity':[1]}}                                      | match.severity: 1 (expected: a string)
      {'match':{'resource':'*'},'reason':' ','duration':'1h'}         | reason: no value
      {'match':{'resource':'*'},'reason':'r'}                         | duration: no value
      {'match':{'resource':'*'},'reason':'r','duration':'0'}          | duration: 0 (expected: an end after
      {'match':{'resource':'*'},'reason':'r','duration':'367d'}       | at most 366d from now
      {'match':{'resource':'*'},'reason':'r','endsAt':'noon'}         | endsAt: noon (expected: a time
      {'match':{'resource':'*'},'reason':'r','endsAt':'2001-01-01T00:00:00Z'} | (expected: an end after
      {'match':{'resource':'*'},'reason':'r','endsAt':'+999999999-12-31T23:59:59Z'} | (expected: an end after
      """)
  void aWrongBodyIsRefused(String body, String message) {
    HttpResponse<String> answer = service.send("POST", PATH, body.replace('\'', '"'), JSON);
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).contains(message);
  }
}
