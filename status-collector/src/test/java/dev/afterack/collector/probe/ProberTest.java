package dev.afterack.collector.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ProbeRound;
import dev.afterack.model.evidence.ProbeRound.Reach;
import dev.afterack.model.evidence.ServerState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ProberTest {
  private static final AdminAddress ADMIN = AdminAddress.parse("127.0.0.1:9901");
  private static final Certificate ANY =
      new Certificate("1", "", Instant.EPOCH, Instant.EPOCH, List.of());

  @Test
  void givesUpOnAPeerThatNeverAnswers() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Probe probe =
          new Probe(
              "web", "127.0.0.1", silent.getLocalPort(), "outbound_.80_._.a", List.of(ANY), "");
      assertThat(firstRound(List.of(probe, probe), Duration.ofSeconds(1)).results())
          .containsExactly(new ProbeRound.Result(probe, Reach.CONNECTED, null));
    }
  }

  @Test
  void makesABoundedNumberOfConnectionsHoweverManyAreWanted() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUpOnAll(server)).start();
      Probe probe = new Probe("web", "127.0.0.1", server.getLocalPort(), "", List.of(), "");
      assertThat(firstRound(Collections.nCopies(1000, probe), Duration.ofMinutes(1)).results())
          .hasSize(Prober.CONNECTIONS_PER_ROUND);
    }
  }

  @Test
  void proxiesThatHangHoldUpNoOthersProbes() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUpOnAll(server)).start();
      AdminEvidence ofStuck = poll();
      Function<AdminEvidence, List<Probe>> planner =
          read ->
              List.of(
                  new Probe(
                      "web",
                      "127.0.0.1",
                      (read.equals(ofStuck) ? silent : server).getLocalPort(),
                      "",
                      List.of(),
                      ""));
      try (Prober prober = new Prober(planner, Duration.ofHours(1))) {
        for (int i = 0; i < 40; i++) {
          prober.probing(ADMIN, feed -> {}).accept(Feed.of(ofStuck));
        }

        assertThat(firstRound(prober).results()).hasSize(Prober.REPEATS);
      }
    }
  }

  private static void hangUpOnAll(ServerSocket server) {
    try {
      while (!server.isClosed()) {
        server.accept().close();
      }
    } catch (IOException expected) {
      // The test has closed it.
    }
  }

  private static ProbeRound firstRound(List<Probe> plan, Duration timeout) {
    try (Prober prober = new Prober(read -> plan, timeout)) {
      return firstRound(prober);
    }
  }

  private static ProbeRound firstRound(Prober prober) {
    AtomicReference<ProbeRound> latest = new AtomicReference<>();
    Consumer<Feed<AdminEvidence>> onPoll =
        prober.probing(ADMIN, feed -> latest.set(feed.latest().probes()));
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              onPoll.accept(Feed.of(poll()));
              return latest.get();
            },
            round -> !round.results().isEmpty());
  }

  private static AdminEvidence poll() {
    EnvoyProcess process = new EnvoyProcess("", "", "", Instant.EPOCH, 0, null, 0, null);
    return new AdminEvidence(
        Instant.now(),
        process,
        ServerState.LIVE,
        Map.of(),
        List.of(),
        null,
        null,
        null,
        null,
        Map.of(),
        Set.of(),
        List.of());
  }
}
