package dev.afterack.server.cli;

import dev.afterack.model.gates.GateAnswer;
import dev.afterack.server.json.GateJson;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The gates of a running {@code afterack serve}. */
record ServerGates(ServerClient server) implements GateSource {
  @Override
  public GateAnswer ask(String gate, Map<String, List<String>> parameters, Duration patience)
      throws IOException, InterruptedException {
    Map<String, List<String>> all = new LinkedHashMap<>();
    // A load balancer on the way might retry a 503, or take the server out of rotation for it.
    all.put("always200", List.of("true"));
    all.putAll(parameters);
    return GateJson.read(
            server.exchange("GET", ServerClient.withQuery("gates/" + gate, all), null, patience))
        .orElseThrow(() -> server.notAfterack("gate's answer"));
  }
}
