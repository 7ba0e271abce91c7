package dev.afterack.samples.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.receivers.HttpSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Secret;
import dev.afterack.samples.testbed.Certificate;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ReceiverTlsTest extends Sending {
  private static final DeliveryResult UNTRUSTED =
      DeliveryResult.retry("its certificate is not from a trusted authority (see caFile)");
  private static final DeliveryResult DELIVERED = DeliveryResult.delivered("HTTP 200: ok");

  private final Certificate authority = Certificate.authority("Hooks CA");
  private final Path caFile = bed.write(Path.of("ca.pem"), "# Ours\n" + authority.pem());

  @Test
  void trustsTheCaFileAsItIsNow() {
    int port = serve(authority.issue("localhost"));
    assertThat(post(port, null, null)).isEqualTo(UNTRUSTED);
    assertThat(post(port, caFile, null)).isEqualTo(DELIVERED);
    assertThat(post(port, null, null)).isEqualTo(UNTRUSTED);

    bed.write(caFile, Certificate.authority("Another CA").pem());
    assertThat(post(port, caFile, null)).isEqualTo(UNTRUSTED);
  }

  @Test
  void saysWhatIsWrongWithTheOtherSide() {
    assertThat(post(serve(authority.issue("other.test")), caFile, null).detail())
        .isEqualTo("its certificate is not valid for the URL's host");
    assertThat(
            post(
                    serve(authority.issue("localhost", Duration.ofDays(-2), Duration.ofDays(-1))),
                    caFile,
                    null)
                .detail())
        .isEqualTo("its certificate has expired");
  }

  @Test
  void goesThroughAProxysTunnel() {
    int port = serve(authority.issue("localhost"));
    List<String> asked = new CopyOnWriteArrayList<>();
    var outward = vertx.createNetClient();
    int proxy =
        vertx
            .createHttpServer()
            .requestHandler(
                request -> {
                  asked.add(request.method() + " " + request.uri());
                  outward
                      .connect(port, "127.0.0.1")
                      .onSuccess(
                          far ->
                              request
                                  .toNetSocket()
                                  .onSuccess(
                                      near -> {
                                        near.pipeTo(far);
                                        far.pipeTo(near);
                                      }));
                })
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();

    assertThat(post(port, caFile, Secret.of("http://127.0.0.1:" + proxy))).isEqualTo(DELIVERED);
    assertThat(asked).containsExactly("CONNECT localhost:" + port);
    outward.close().await();
  }

  private int serve(Certificate certificate) {
    var identity =
        new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(certificate.pem()))
            .setKeyValue(Buffer.buffer(certificate.keyPem()));
    return vertx
        .createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(identity))
        .exceptionHandler(unused -> {})
        .requestHandler(request -> request.body().onSuccess(unused -> request.response().end("ok")))
        .listen(0, "127.0.0.1")
        .await()
        .actualPort();
  }

  private DeliveryResult post(int port, @Nullable Path trusted, @Nullable Secret proxy) {
    return tryOut(
        new ReceiverSettings.Webhook(
            "ops",
            Secret.of("https://localhost:" + port),
            null,
            new HttpSettings(HttpSettings.MAX_TIMEOUT, trusted, null, Map.of(), proxy)));
  }
}
