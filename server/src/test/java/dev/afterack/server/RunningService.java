package dev.afterack.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.server.cli.AfterackCommand;
import dev.afterack.server.config.ReloadStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** The whole service on a config file that a test can rewrite, with a client and the CLI. */
final class RunningService implements AutoCloseable {
  record Output(int code, String text) {}

  final Path config;
  final AfterackServer server;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  RunningService(Path dir, String yaml) throws IOException {
    config = Files.writeString(dir.resolve("afterack.yaml"), yaml);
    server =
        AfterackServer.start(
            "--config",
            config.toString(),
            "--data",
            dir.resolve("data").toString(),
            "--listen",
            "127.0.0.1:0");
  }

  ReloadStatus reload(String yaml) throws IOException {
    Files.writeString(config, yaml);
    return server.reload();
  }

  HttpResponse<String> get(String path, String... headers) {
    return send("GET", path, "", headers);
  }

  HttpResponse<String> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(server.uri().resolve(path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    try {
      return client.send(
          (headers.length == 0 ? request : request.headers(headers)).build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  void awaitText(String path, String... texts) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(get(path).body()).contains(texts));
  }

  /** Runs a command against this server. */
  Output ask(String... args) {
    return run(
        Stream.concat(Stream.of(args), Stream.of("--server", server.uri().toString()))
            .toArray(String[]::new));
  }

  static Output run(String... args) {
    StringWriter text = new StringWriter();
    int code = AfterackCommand.run(new PrintWriter(text), new PrintWriter(text), args);
    return new Output(code, text.toString());
  }

  /** A loopback port that is ours, and refuses connections. */
  static Socket deaf() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }

  @Override
  public void close() {
    server.close();
  }
}
