package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here sends: URLs are only read. */
class ReceiverSettingsTest {
  private static final Secret URL = Secret.of("http://127.0.0.1/hush");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "hush.example/x",
        "ftp://hush",
        "http://",
        "http://a:hush/",
        "http://hush:70000",
        "http://a/hush hush",
        "http://a/hush\nb",
        "http://me:hush%@a/"
      })
  void aBadUrlIsRefusedAndNotShown(String url) {
    assertThatThrownBy(
            new ReceiverSettings.Slack("ops", Secret.of(url), HttpSettings.DEFAULTS)::check)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageMatching("url: .*\\(expected: .*\\)")
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }

  @ParameterizedTest
  @CsvSource({
    "http://alert_manager:9093, alert_manager, 9093, /api/v2/alerts",
    "HTTPS://am.example/prefix/?a=b#c, am.example, 443, /prefix/api/v2/alerts?a=b",
    "http://[::1]/api/v2/alerts/, [::1], 80, /api/v2/alerts"
  })
  void ordinaryUrlsWork(String text, String host, int port, String target) {
    Url url = url(text).endingIn("/api/v2/alerts");
    assertThat(List.of(url.host(), url.port(), url.target()))
        .isEqualTo(List.of(host, port, target));
  }

  @Test
  void noSettingsShowASecret() {
    Secret secret = Secret.of("hush");
    var http = new HttpSettings(Duration.ofSeconds(1), null, secret, Map.of("X-Key", secret), URL);
    assertThat(
            List.of(
                    new ReceiverSettings.Webhook("a", URL, secret, http),
                    new ReceiverSettings.Slack("b", URL, http),
                    new ReceiverSettings.PagerDuty("c", secret, URL, http),
                    new ReceiverSettings.Alertmanager(
                        "d", List.of(URL), Map.of(), Duration.ofMinutes(1), http))
                .toString())
        .contains("X-Key")
        .doesNotContain("hush");
  }

  @Test
  void whatCannotWorkIsRefusedAtOnce(@TempDir Path directory) throws IOException {
    Duration second = Duration.ofSeconds(1);
    Path notPem = Files.writeString(directory.resolve("ca"), "hush");
    assertThatThrownBy(() -> new HttpSettings(Duration.ofMinutes(1), null, null, Map.of(), null))
        .hasMessage("timeout: 60000ms (expected: above 0 and at most 20s)");
    assertThatThrownBy(() -> new HttpSettings(second, null, null, Map.of("Host", URL), null))
        .hasMessageStartingWith("headers: Host");
    assertThatThrownBy(
            () ->
                new ReceiverSettings.Alertmanager(
                    "a", List.of(URL), Map.of("my-team", "x"), second, HttpSettings.DEFAULTS))
        .hasMessageStartingWith("labels: my-team");
    assertThatThrownBy(
            new ReceiverSettings.Slack(
                    "a", URL, new HttpSettings(second, notPem, null, Map.of(), null))
                ::check)
        .hasMessage("caFile: " + notPem + ": no readable certificate (expected: PEM certificates)");
    assertThatThrownBy(
            new ReceiverSettings.Slack(
                    "a", URL, new HttpSettings(second, null, Secret.of("hu\nsh"), Map.of(), null))
                ::check)
        .hasMessage("bearerToken: cannot be sent in a header (expected: one line of ASCII)");
    assertThatThrownBy(
            new ReceiverSettings.Webhook("a", URL, Secret.of("hush"), HttpSettings.DEFAULTS)::check)
        .hasMessageStartingWith("signingKey: under 24 bytes");
  }

  @ParameterizedTest
  @CsvSource({
    "https://hooks.example, true",
    "http://hooks.example, false",
    "https://localhost, false",
    "https://127.0.0.2, false",
    "https://[::1], false",
    "https://am.corp.example, false",
    "https://notcorp.example, true",
    "https://10.1.2.3, false",
    "https://[fd00::1], true",
    "https://am:9093, false",
    "https://am:9094, true"
  })
  void theEnvironmentChoosesTheProxy(String url, boolean proxied) {
    var choice =
        new ProxyChoice(
            Map.of(
                "https_proxy", "gate:3128", "NO_PROXY", ".corp.example, 10.0.0.0/8,am:9093,bad/x"));
    assertThat(choice.forUrl(url(url))).isEqualTo(proxied ? url("http://gate:3128") : null);
  }

  private static Url url(String text) {
    return Url.parse("url", Secret.of(text), text);
  }
}
