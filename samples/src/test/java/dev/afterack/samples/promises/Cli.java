package dev.afterack.samples.promises;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.server.cli.AfterackCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** What one run of a command gave. */
record Cli(int exitCode, String out, String err) {
  /** The words of the command, and then arguments that may hold spaces. */
  static Cli run(String command, Object... more) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] args =
        Stream.concat(Stream.of(command.split(" ")), Stream.of(more).map(String::valueOf))
            .toArray(String[]::new);
    int code = AfterackCommand.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Cli(code, out.toString(), err.toString());
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(out);
  }
}
