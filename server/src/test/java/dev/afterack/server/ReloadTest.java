package dev.afterack.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.server.cli.ServeCommand;
import dev.afterack.server.config.Settings;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
  @TempDir Path dir;

  @Test
  void aBadFileChangesNothingAndSaysWhyUntilAGoodOneComes() throws IOException {
    try (RunningService service = new RunningService(dir, "reload: {http: true}")) {
      Files.writeString(
          service.config, "auth: {token: new}\nalerts: {routes: {receivers: nobody}}");
      assertThat(service.send("POST", "-/reload", "").statusCode()).isEqualTo(422);
      service.awaitText(
          "api/v1/summary", "afterack.yaml:2: alerts.routes.receivers: unknown receiver nobody");
      service.awaitText("metrics", "afterack_config_last_reload_successful 0");

      Files.writeString(
          service.config, "{interval: 1s, history: {retention: 1d}, listen: '127.0.0.1:1'}");
      assertThat(service.send("POST", "-/reload", "").body())
          .as("a flag wins over listen")
          .contains("\"error\":null,\"restartNeeded\":[\"history.retention\",\"interval\"]");
      service.awaitText(
          "metrics",
          "afterack_config_last_reload_successful 1",
          "afterack_config_restart_needed 1");
      assertThat(service.send("POST", "-/reload", "").statusCode())
          .as("it is opt-in")
          .isEqualTo(403);
      assertThat(service.reload("").restartNeeded()).isEmpty();
    }
  }

  @Test
  void aNewTokenAppliesAtOnceAndEndsOpenStreams() throws Exception {
    try (RunningService service =
        new RunningService(dir, "{auth: {token: old}, reload: {http: true}}")) {
      for (String write :
          List.of("POST api/v1/silences", "DELETE api/v1/silences/x", "POST -/reload")) {
        assertThat(
                service
                    .send(
                        write.substring(0, write.indexOf(' ')),
                        write.substring(write.indexOf(' ') + 1),
                        "{}",
                        "Content-Type",
                        "application/json")
                    .statusCode())
            .as(write)
            .isEqualTo(401);
      }
      var stream =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(service.server.uri().resolve("api/v1/events"))
                      .header("Authorization", "Bearer old")
                      .build(),
                  HttpResponse.BodyHandlers.ofLines());
      service.reload("auth: {token: new}");
      assertThat(service.get("api/v1/summary", "Authorization", "Bearer old").statusCode())
          .isEqualTo(401);
      assertThat(service.get("api/v1/summary", "Authorization", "Bearer new").statusCode())
          .isEqualTo(200);
      assertThat(
              CompletableFuture.supplyAsync(() -> stream.body().toList()).get(1, TimeUnit.MINUTES))
          .contains("event: ready");
    }
  }

  @Test
  void authCannotBeDroppedWhileTheOldAddressIsStillOpen() throws IOException {
    Path file = dir.resolve("afterack.yaml");
    Files.writeString(file, "{listen: ':9480', auth: {token: t}}");
    Settings running = ServeCommand.settingsFrom("--config", file.toString());
    Files.writeString(file, "listen: 127.0.0.1:9480");
    assertThatThrownBy(
            () ->
                ServeCommand.settingsFrom("--config", file.toString()).keysNeedingRestart(running))
        .hasMessageContaining("0.0.0.0:9480 can be reached from other machines");
  }

  @Test
  void sourcesAndReceiversComeAndGo() throws IOException {
    try (Socket one = RunningService.deaf();
        Socket two = RunningService.deaf();
        RunningService service = new RunningService(dir, sourcesAt(one, "first"))) {
      service.awaitText("api/v1/sources?kind=csds", address(one));
      service.awaitText("metrics", "afterack_receiver_failing{receiver=\"first\"} 1");

      service.reload(sourcesAt(two, "second"));
      service.awaitText("api/v1/sources?kind=csds", address(two), "\"total\":1");
      service.awaitText("api/v1/proxies", address(two), "\"total\":1");
      service.awaitText(
          "api/v1/receivers", "\"name\":\"second\",\"kind\":\"webhook\",\"ok\":false");
      assertThat(service.get("metrics").body()).doesNotContain("receiver=\"first\"");
      assertThat(service.ask("alerts").text()).contains("Receiver second: 0 delivered", "FAILING");
    }
  }

  @Test
  void aFileCanBeCheckedAndItsReceiversTriedWithoutAServer() throws IOException {
    try (Socket deaf = RunningService.deaf()) {
      String file =
          Files.writeString(dir.resolve("afterack.yaml"), sourcesAt(deaf, "ops")).toString();
      assertThat(RunningService.run("config", "check", file))
          .isEqualTo(
              new RunningService.Output(
                  0,
                  file
                      + " is valid. Admin addresses: 1, CSDS sources: 1, overrides: 0, routes: 0, receivers: 1.\n"));
      RunningService.Output trial = RunningService.run("alerts", "test", "ops", "--config", file);
      assertThat(trial.code()).isEqualTo(1);
      assertThat(trial.text())
          .startsWith("Not delivered to ops (webhook): ")
          .doesNotContain("/hook");
      assertThat(RunningService.run("alerts", "test", "op", "--config", file).text())
          .contains("did you mean ops?");

      Files.writeString(Path.of(file), "targets: absent.yaml");
      assertThat(RunningService.run("config", "check", file).code()).isEqualTo(2);
    }
  }

  private static String sourcesAt(Socket socket, String receiver) {
    return "{interval: 500ms, grace: 0, admin: '%1$s', csds: '%1$s', alerts: {for: 0, groupWait: 0, receivers: {name: %2$s, webhook: {url: 'http://%1$s/hook'}}}}"
        .formatted(address(socket), receiver);
  }

  private static String address(Socket socket) {
    return "127.0.0.1:" + socket.getLocalPort();
  }
}
