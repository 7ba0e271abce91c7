package dev.afterack.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.AlertRoute;
import dev.afterack.alerts.AlertSettings;
import dev.afterack.alerts.receivers.HttpSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Secret;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertsSectionTest {
  private static final String SECRET = "T0123B4567abcdefghijklmnop";
  private static final String URL = "https://hooks.example.test/" + SECRET;

  @TempDir Path dir;

  private AlertConfig read(String alerts) throws IOException {
    return Settings.alerts(
        Files.writeString(
            dir.resolve("afterack.yaml"),
            "alerts: " + alerts.replace("URL", URL).replace("SECRET", SECRET)),
        Map.of("HOOK", URL));
  }

  @Test
  void itWorksWithNothingWrittenAndResolvesAsSlowlyAsItFires() throws IOException {
    assertThat(read(""))
        .isEqualTo(
            new AlertConfig(
                new AlertSettings(
                    Duration.ofSeconds(30),
                    Duration.ofSeconds(30),
                    Duration.ofHours(4),
                    Duration.ofSeconds(20),
                    List.of(),
                    0.25,
                    List.of(),
                    null),
                List.of()));
    assertThat(read("{for: 2m}").settings().resolveAfter()).hasMinutes(2);
  }

  @Test
  void everyKeyIsRead() throws IOException {
    Secret inFile = Secret.inFile(Files.writeString(dir.resolve("key"), SECRET + "\r\n"));
    AlertConfig config =
        read(
            """

          for: 1m
          resolveAfter: 2m
          repeat: 0
          groupWait: 3s
          splitBy: zone
          unknownShare: 50%
          dashboardUrl: https://example.test/afterack/
          routes:
            - {severity: [error, warning], code: config-stale, resource: "cluster/a*", selector: env=prod, receivers: [chat, pager], continue: true}
            - {receivers: []}
          receivers:
            - {name: chat, slack: {url: ${HOOK}}}
            - {name: pager, pagerduty: {routingKeyFile: key}}
            - {name: am, alertmanager: {urls: ["http://a:9093", "http://b:9093"], labels: {team: edge}, resend: 5s}}
            - name: hook
              webhook: {url: "URL", timeout: 2s, bearerTokenFile: key, headers: {X-Team: edge, X-Key: {valueFile: key}}, proxy: "http://proxy:3128"}
        """);

    assertThat(config.settings())
        .usingRecursiveComparison()
        .isEqualTo(
            new AlertSettings(
                Duration.ofMinutes(1),
                Duration.ofMinutes(2),
                Duration.ZERO,
                Duration.ofSeconds(3),
                List.of("zone"),
                0.5,
                List.of(
                    new AlertRoute(
                        new AlertMatcher(
                            Set.of(Severity.ERROR, Severity.WARNING),
                            Set.of("config-stale"),
                            "cluster/a*",
                            Selector.parse("env=prod")),
                        List.of("chat", "pager"),
                        true),
                    new AlertRoute(AlertMatcher.ANY, List.of(), false)),
                "https://example.test/afterack/"));
    assertThat(config.receivers())
        .containsExactly(
            new ReceiverSettings.Slack("chat", Secret.of(URL), HttpSettings.DEFAULTS),
            new ReceiverSettings.PagerDuty(
                "pager", inFile, ReceiverSettings.PagerDuty.DEFAULT_URL, HttpSettings.DEFAULTS),
            new ReceiverSettings.Alertmanager(
                "am",
                List.of(Secret.of("http://a:9093"), Secret.of("http://b:9093")),
                Map.of("team", "edge"),
                Duration.ofSeconds(5),
                HttpSettings.DEFAULTS),
            new ReceiverSettings.Webhook(
                "hook",
                Secret.of(URL),
                null,
                new HttpSettings(
                    Duration.ofSeconds(2),
                    null,
                    inFile,
                    Map.of("X-Team", Secret.of("edge"), "X-Key", inFile),
                    Secret.of("http://proxy:3128"))));
    assertThat(config.toString()).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {for: soon}                                   | alerts.for: soon (expected: a duration
      {for: 2d}                                     | alerts.for: 2d (expected: at most 1d)
      {unknownShare: 0.25}                          | alerts.unknownShare: 0.25 (expected: a percentage
      {splitBy: "a,b"}                              | alerts.splitBy: a,b (expected: a label's name, or a list
      {dashboardUrl: afterack.test}                 | alerts.dashboardUrl: afterack.test (expected: an http(s) URL
      {recievers: []}                               | did you mean receivers?
      {routes: {receivers: ops}}                    | alerts.routes.receivers: unknown receiver ops (expected: one from alerts.receivers
      {routes: {receivers: op}, receivers: {name: ops, slack: {url: "URL"}}} | unknown receiver op (did you mean ops?
      {routes: {receivers: "URL"}}                  | unknown receiver (expected
      {routes: {code: config-stale}}                | alerts.routes.receivers: no value (expected: names from
      {routes: {code: [], receivers: []}}           | alerts.routes.code: no value
      {routes: {selector: , receivers: []}}         | alerts.routes.selector: no value
      {routes: {code: stale, receivers: []}}        | alerts.routes.code: stale (expected:
      {receivers: "URL"}                            | alerts.receivers: a value that is not shown (expected: a mapping
      {receivers: {name: "URL", slack: {}}}         | alerts.receivers.name: a value that is not shown
      {receivers: {name: a}}                        | a has no kind (expected: exactly one of
      {receivers: {name: a, slack: {}, webhook: {}}} | a has slack and webhook
      {receivers: {name: a, slack: "URL"}}          | alerts.receivers.slack: a value that is not shown (expected: a mapping with the keys url
      {receivers: {name: a, slack: {}}}             | alerts.receivers.slack: no url (expected: url or urlFile)
      {receivers: {name: a, slack: {url: SECRET}}}  | alerts.receivers.slack: url:
      {receivers: {name: a, slack: {url:URL}}}      | unknown key url (expected: a colon and a space
      {receivers: {name: a, slack: {urlFile: "URL"}}} | alerts.receivers.slack.urlFile: no such file
      {receivers: {name: a, slack: {urlFile: ${HOOK}}}} | alerts.receivers.slack.urlFile: no such file
      {receivers: {name: a, slack: {urlFile: gone}}} | gone
      {receivers: {name: a, slack: {url: ${UNSET}}}} | ${UNSET} is not set
      {receivers: {name: a, pagerduty: {routingKeyFile: SECRET}}} | routingKeyFile: no such file
      {receivers: {name: a, pagerduty: {SECRET}}}   | alerts.receivers.pagerduty: unknown key (expected
      {receivers: {name: a, slack: {url: "URL", timeout: 1m}}} | timeout: 1m (expected: at most 20s)
      {receivers: {name: a, slack: {url: "URL", headers: {X-Key:SECRET}}}} | a header without a value
      {receivers: {name: a, alertmanager: {url: "URL", urls: ["URL"]}}} | urls: given beside url
      {receivers: [{name: a, slack: {url: "URL"}}, {name: a, slack: {url: "URL"}}]} | alerts.receivers.name: a is taken
      """)
  void anErrorGivesPlaceValueAndExpectationButNoSecret(String alerts, String message) {
    assertThatThrownBy(() -> read(alerts))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("afterack.yaml:1: ", message, "expected: ")
        .hasMessageNotContaining(SECRET);
  }
}
