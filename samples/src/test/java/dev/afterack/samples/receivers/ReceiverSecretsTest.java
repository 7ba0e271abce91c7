package dev.afterack.samples.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.receivers.HttpSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Secret;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** However a delivery ends, no secret is in its result, or in a log at the debug level. */
class ReceiverSecretsTest extends Sending {
  private static final String PATH = "q7Zk2mXw9RtLp4Vn8YcD";
  private static final String QUERY = "Hs5uB1eJ6gNa3KfT";
  private static final String PASSWORD = "Wd4oC8iMx2Ey";
  private static final String HEADER = "Lb9rG3vPz7Uh";
  private static final String ROUTING_KEY = "0f3a9c7e5b1d48269a7c3e5f1b0d8c42";
  private static final String LOGIN =
      Base64.getEncoder().encodeToString(("me:" + PASSWORD).getBytes(StandardCharsets.UTF_8));

  private final List<String> shown = new CopyOnWriteArrayList<>();
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final Level usualLevel = root.getLevel();
  private final AppenderBase<ILoggingEvent> log =
      new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
          shown.add(
              event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
      };

  @BeforeEach
  void listen() {
    log.start();
    root.addAppender(log);
    root.setLevel(Level.DEBUG);
  }

  @AfterEach
  void stopListening() {
    root.setLevel(usualLevel);
    root.detachAppender(log);
  }

  @Test
  void noFailureAndNoEchoShowsASecret() {
    List<UnaryOperator<String>> echoes =
        List.of(
            request -> request,
            request -> request.replace("/", "\\/").toUpperCase(Locale.ROOT),
            request -> URLEncoder.encode(request, StandardCharsets.UTF_8),
            request -> request.substring(0, request.indexOf(PATH) + 12),
            request -> request.substring(request.toLowerCase(Locale.ROOT).indexOf("authorization")),
            request -> request.substring(request.length() - 60));
    for (UnaryOperator<String> echo : echoes) {
      sendEachKind(
          "http",
          serve(
              (socket, request) ->
                  socket.end(
                      Buffer.buffer(
                          "HTTP/1.1 404 " + PATH + "\r\n\r\necho " + echo.apply(request)))));
    }
    assertThat(shown)
        .filteredOn(text -> text.startsWith("HTTP 404: echo "))
        .hasSize(4 * echoes.size());

    sendEachKind("http", serve((socket, request) -> socket.end(Buffer.buffer(request))));
    sendEachKind(
        "http",
        serve(
            (socket, request) ->
                socket.end(
                    Buffer.buffer(
                        "HTTP/1.1 302 Found\r\nLocation: /" + PATH + "\r\n\r\n" + request))));
    sendEachKind(
        "http",
        serve(
            (socket, request) ->
                socket.end(
                    Buffer.buffer(
                        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
                            + QUERY
                            + "\r\n"))));
    sendEachKind("http", serve((socket, request) -> socket.close()));
    sendEachKind(
        "https",
        vertx
            .createNetServer()
            .connectHandler(
                socket ->
                    socket.handler(unused -> socket.end(Buffer.buffer("HTTP/1.1 400 " + PATH))))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort());
    sendEachKind("http", bed.freeAddress().port());

    assertThat(shown)
        .contains("connection refused", "it does not speak TLS, and the URL says https");
    for (String secret : List.of(PATH, QUERY, PASSWORD, HEADER, ROUTING_KEY, LOGIN)) {
      String start = secret.substring(0, 8).toLowerCase(Locale.ROOT);
      assertThat(shown).filteredOn(text -> text.toLowerCase(Locale.ROOT).contains(start)).isEmpty();
    }
  }

  /** Answers once the whole request is there, as text that need not be HTTP. */
  private int serve(BiConsumer<NetSocket, String> answer) {
    return vertx
        .createNetServer()
        .connectHandler(
            socket -> {
              var request = new StringBuilder();
              socket.handler(
                  chunk -> {
                    String text = request.append(chunk).toString();
                    if (text.endsWith("}") || text.endsWith("]")) {
                      answer.accept(socket, text);
                    }
                  });
            })
        .listen(0, "127.0.0.1")
        .await()
        .actualPort();
  }

  private void sendEachKind(String scheme, int port) {
    Secret url =
        Secret.of(
            "%s://me:%s@127.0.0.1:%d/services/%s?token=%s"
                .formatted(scheme, PASSWORD, port, PATH, QUERY));
    var http =
        new HttpSettings(
            HttpSettings.MAX_TIMEOUT, null, null, Map.of("X-Key", Secret.of(HEADER)), null);
    for (ReceiverSettings settings :
        List.of(
            new ReceiverSettings.Webhook("a", url, null, http),
            new ReceiverSettings.Slack("b", url, http),
            new ReceiverSettings.PagerDuty("c", Secret.of(ROUTING_KEY), url, http),
            new ReceiverSettings.Alertmanager(
                "d", List.of(url), Map.of(), Duration.ofMinutes(1), http))) {
      DeliveryResult result = tryOut(settings);
      assertThat(result.kind()).as(result.detail()).isEqualTo(DeliveryResult.Kind.RETRY);
      shown.add(result.detail());
    }
  }
}
