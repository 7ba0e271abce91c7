package dev.afterack.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole service, with a real store and collector. */
class AfterackServerTest {
  private final HttpClient client = HttpClient.newHttpClient();

  @TempDir Path dir;

  private AfterackServer start(String data, String listen, String... more) {
    List<String> args =
        new ArrayList<>(List.of("--data", dir.resolve(data).toString(), "--listen", listen));
    args.addAll(List.of(more));
    return AfterackServer.start(args.toArray(String[]::new));
  }

  private void awaitText(AfterackServer server, String path, String text) {
    HttpRequest request = HttpRequest.newBuilder(server.uri().resolve(path)).build();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(client.send(request, HttpResponse.BodyHandlers.ofString()).body())
                    .contains(text));
  }

  @Test
  void followsTheTargetsFileAndKeepsTheLastGoodList() throws IOException {
    Path targets = Files.writeString(dir.resolve("targets.yaml"), "[]");
    try (Socket boundButDeaf = new Socket();
        AfterackServer server =
            start("data", "127.0.0.1:0", "--targets", targets.toString(), "--interval", "500ms")) {
      boundButDeaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + boundButDeaf.getLocalPort();

      Files.writeString(targets, "- {targets: ['" + address + "'], labels: {app: shop}}");
      awaitText(server, "api/v1/proxies?selector=app=shop&verdict=unknown", address);
      awaitText(server, "api/v1/summary", "\"sourcesFailing\":1");
      awaitText(server, "metrics", "proxy=\"" + address + "\"");

      Files.writeString(targets, "- targets: [");
      awaitText(server, "api/v1/sources?kind=targets-file&ok=false", "targets.yaml:1");
      awaitText(server, "api/v1/summary", "\"proxies\":1");

      Files.writeString(targets, "[]");
      awaitText(server, "api/v1/summary", "\"proxies\":0");
      awaitText(server, "api/v1/summary", "\"sourcesFailing\":0");
    }
  }

  @Test
  void aTakenPortOrDataDirectoryIsRefusedAndNothingStaysHeld() {
    try (AfterackServer first = start("one", "127.0.0.1:0")) {
      String taken = first.uri().getAuthority();

      assertThatThrownBy(() -> start("two", taken))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("cannot listen on " + taken, "--listen");
      assertThatThrownBy(() -> start("one", "127.0.0.1:0"))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(dir.resolve("one").toString());
      try (AfterackServer second = start("two", "127.0.0.1:0")) {
        awaitText(second, "-/ready", "ready");
      }
      awaitText(first, "api/v1/history", "\"total\":0");
    }
  }
}
