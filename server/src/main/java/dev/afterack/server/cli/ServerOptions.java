package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsSettings;
import dev.afterack.collector.targets.TextFiles;
import dev.afterack.model.Word;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Values;
import dev.afterack.server.json.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags of a command that asks a running server. */
final class ServerOptions {
  static final String DEFAULT_SERVER = "http://127.0.0.1:9480";
  static final String CA_HELP =
      "The PEM certificates to trust for an https server (default: AFTERACK_CA_FILE, or Java's).";
  private static final String CA_VARIABLE = "AFTERACK_CA_FILE";
  private static final String URL_VARIABLE = "AFTERACK_URL";
  private static final String TOKEN_VARIABLE = "AFTERACK_TOKEN";

  /** Something to ask of a server. */
  interface Question {
    JsonNode ask(ServerClient server) throws IOException, InterruptedException;
  }

  /** The server could not be reached, or failed. */
  static final class NoAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoAnswer(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "A running Afterack (default: AFTERACK_URL, or " + DEFAULT_SERVER + ").")
  @Nullable String server;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the server's token (default: the value of AFTERACK_TOKEN).")
  @Nullable String tokenFile;

  @Option(names = "--ca-file", paramLabel = "FILE", description = CA_HELP)
  @Nullable String caFile;

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  String format = "text";

  /** Prints the answer as JSON, or as the lines that {@code text} makes of it. */
  int print(@Nullable CommandSpec command, Question question, Function<JsonNode, List<String>> text)
      throws InterruptedException {
    boolean json =
        SourceOptions.read("--format", format, word -> Word.parse(Format.class, word))
            == Format.JSON;
    JsonNode answer;
    try {
      answer = question.ask(connect(server, tokenFile, caFile));
    } catch (IOException e) {
      throw new NoAnswer(e);
    }
    PrintWriter out = Objects.requireNonNull(command).commandLine().getOut();
    if (json) {
      Json.print(answer, out);
    } else {
      text.apply(answer).forEach(line -> out.println(Terminal.escape(line)));
    }
    return ExitCode.PASSES;
  }

  /** What a flag does not give comes from the environment. */
  static ServerClient connect(
      @Nullable String server, @Nullable String tokenFile, @Nullable String caFile) {
    String address =
        server != null ? server : System.getenv().getOrDefault(URL_VARIABLE, DEFAULT_SERVER);
    URI base =
        SourceOptions.read(
            server != null ? "--server" : URL_VARIABLE, address, ServerClient::parseAddress);
    boolean https = base.getScheme().equalsIgnoreCase("https");
    if (caFile != null && !https) {
      throw new BadInputException("--ca-file: given for " + base + " (expected: an https server)");
    }
    return new ServerClient(base, token(tokenFile), https ? trust(caFile) : null);
  }

  private static @Nullable SSLContext trust(@Nullable String caFile) {
    String file = caFile != null ? caFile : System.getenv().getOrDefault(CA_VARIABLE, "");
    if (caFile == null && file.isBlank()) {
      return null;
    }
    return SourceOptions.read(
        caFile != null ? "--ca-file" : CA_VARIABLE,
        file,
        path ->
            Tls.load(new TlsSettings(Values.path(path), null, null, null, false))
                .current()
                .context());
  }

  private static @Nullable String token(@Nullable String tokenFile) {
    if (tokenFile != null) {
      return SourceOptions.read(
          "--token-file", tokenFile, path -> parseToken(TextFiles.read(Values.path(path))));
    }
    String value = System.getenv().getOrDefault(TOKEN_VARIABLE, "");
    return value.isBlank()
        ? null
        : SourceOptions.read(TOKEN_VARIABLE, value, ServerOptions::parseToken);
  }

  private static String parseToken(String text) {
    if (!text.strip().matches("[ -~]+")) {
      throw new IllegalArgumentException(
          "holds no token that a header can carry (expected: one line of ASCII)");
    }
    return text.strip();
  }
}
