package dev.afterack.server.cli;

import dev.afterack.model.gates.GateAnswer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Where {@code wait} gets its answers: a server, or proxies that it polls itself. */
interface GateSource extends AutoCloseable {

  /**
   * Makes one held request.
   *
   * @param patience how long the answer may take
   * @throws IOException if there is no answer now, though there may be one later
   * @throws BadInputException if asking again would not help
   */
  GateAnswer ask(String gate, Map<String, List<String>> parameters, Duration patience)
      throws IOException, InterruptedException;

  /** What could not be read, where the answer does not tell. */
  default List<String> troubles() {
    return List.of();
  }

  @Override
  default void close() {}
}
