package dev.afterack.server.http;

import static dev.afterack.server.Samples.failing;
import static dev.afterack.server.Samples.healthy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.server.config.Auth;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parameters in a body, as Flagger sends them. */
class GatePostTest {
  private static final String FLAGGER =
      "{'name': 'shop', 'namespace': 'web', 'phase': '', 'checksum': '5f', ";

  @AutoClose private final FakeService service = new FakeService(Auth.UNSET);

  @BeforeEach
  void showOneOfEach() {
    service.show(healthy("cart-1"), failing("shop-1"));
  }

  private Socket send(String method, String query, String type, String body) throws IOException {
    byte[] bytes =
        body.replace("{FLAGGER ", FLAGGER).replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    Socket socket =
        service.send(
            method,
            "/gates/traffic?" + query,
            "Content-Type: " + type,
            "Content-Length: " + bytes.length);
    socket.getOutputStream().write(bytes);
    return socket;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``           | {FLAGGER 'metadata': {'selector': 'app=cart'}}               | 200 | 1 of 1
          ``           | {FLAGGER 'metadata': {'selector': 'app=shop'}}               | 503 | Bad key
          ``           | {FLAGGER 'metadata': {'failStatus': '412'}}                  | 412 | Bad key
          ``           | {FLAGGER 'new': 1, 'metadata': {'proxy': 'cart-1'}}          | 200 | 1 of 1
          ``           | {'metadata': {'expect': 2, 'always200': true}}               | 200 | 1 of 2
          proxy=cart-1 | ``                                                           | 200 | 1 of 1
          proxy=cart-1 | {'name': 'shop', 'namespace': 'web', 'phase': 'Waiting'}     | 200 | 1 of 1
          ``           | {'metadata': {'resource': ['listener/https', 'secret/tls']}} | 503 | Bad key
          resource=secret/tls     | {'metadata': {'resource': 'listener/https'}}      | 503 | Bad key
          resource=listener/https | {'metadata': {'resource': 'secret/tls'}}          | 503 | Bad key
          min=50%      | {FLAGGER 'metadata': {'eventMessage': 'a', 'eventType': 'b', 'timestamp': '1'}} | 200 | 1 of 2
          ``           | {FLAGGER 'metadata': {'timestamp': '1'}}                     | 400 | timestamp: unknown parameter
          ``           | {FLAGGER 'metadata': {'selecter': 'app=shop'}}               | 400 | selecter: unknown parameter
          ``           | {FLAGGER 'metadata': {'selector': ''}}                       | 400 | selector: is empty
          ``           | {FLAGGER 'metadata': {'always200': 'true'}}                  | 400 | Flagger takes every 200 for a pass
          always200=true | {FLAGGER 'metadata': {}}                                   | 400 | Flagger takes every 200 for a pass
          ``           | {FLAGGER 'metdata': {'selector': 'app=shop'}}                | 400 | unknown field metdata
          ``           | {'selector': 'app=shop'}                                     | 400 | unknown field selector
          ``           | {'metadata': 'selector=app=shop'}                            | 400 | metadata is not an object
          ``           | {'metadata': {'selector': {'app': 'shop'}}}                  | 400 | metadata.selector:
          ``           | {'metadata': {'resource': []}}                               | 400 | metadata.resource: []
          ``           | {'metadata': {'proxy': null}}                                | 400 | metadata.proxy: null
          ``           | {'metadata': {'proxy': 1.10}}                                | 400 | metadata.proxy: 1.1
          ``           | {'metadata': {'proxy': 'shop-1', 'proxy': 'cart-1'}}         | 400 | given twice
          ``           | {} {'metadata': {'proxy': 'shop-1'}}                         | 400 | malformed
          ``           | []                                                           | 400 | not an object
          proxy=cart-1 | {'metadata': {'proxy': 'shop-1'}}                            | 400 | proxy: given 2 times
          """)
  void aParameterIsTakenOrRefused(String query, String body, int status, String text)
      throws IOException {
    FakeService.Reply reply = FakeService.read(send("POST", query, "application/json", body));
    assertThat(reply.body()).contains(text);
    assertThat(reply.status()).isEqualTo(status);
  }

  @Test
  void aBodyIsNeverPassedOver() throws IOException {
    String form = "application/x-www-form-urlencoded";
    String parts = "--x\r\nContent-Disposition: form-data; name='proxy'\r\n\r\nshop-1\r\n--x--\r\n";
    String json = "{'metadata': {'proxy': 'shop-1'}}";
    assertThat(FakeService.read(send("POST", "min=50%", form, json)).status())
        .as("curl -d")
        .isEqualTo(503);
    assertThat(FakeService.read(send("POST", "min=50%", form, "proxy=shop-1")).status())
        .isEqualTo(400);
    assertThat(
            FakeService.read(send("POST", "min=50%", "multipart/form-data; boundary=x", parts))
                .status())
        .isEqualTo(400);
    Socket get = send("GET", "min=50%", "application/json", json);
    assertThat(FakeService.read(get).body()).contains("not sent by POST");
  }

  @Test
  void aPostIsHeldToo() throws IOException {
    Socket waiting = send("POST", "", "application/json", "{FLAGGER 'metadata': {'wait': '1m'}}");
    await().atMost(Duration.ofMinutes(1)).until(() -> service.polled.contains("shop-1"));
    service.show(healthy("cart-1"), healthy("shop-1"));
    assertThat(FakeService.read(waiting).status()).isEqualTo(200);
  }
}
