package dev.afterack.samples.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Three replicas as real processes, of which one is killed and one frozen during a fault. */
class FailoverTest {
  private static final int PROXIES = 6;

  private record Replica(ChildProcess process, AfterackApi api) {
    void signal(String name) throws IOException, InterruptedException {
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
    }
  }

  @Test
  void noWrongPassNoLostTransitionOnePage() throws IOException, InterruptedException {
    RealParts.needEnvoy();
    try (Deployment fleet = new Deployment(PROXIES)) {
      List<Replica> replicas = Stream.generate(() -> start(fleet)).limit(3).toList();
      replicas.forEach(replica -> JavaProcess.awaitOutput(replica.process(), "answers at"));
      List<AfterackApi> apis = replicas.stream().map(Replica::api).toList();
      fleet.awaitDivision(apis);
      apis.forEach(api -> fleet.awaitVerdicts(api, "ok"));
      apis.forEach(api -> assertThat(api.get("/gates/traffic?wait=9s").body()).contains("6 of 6"));

      // The one that sends the alerts dies, and of the others the one with more proxies freezes.
      List<Replica> byRole = new ArrayList<>(replicas);
      byRole.sort(
          Comparator.comparing(
                  (Replica one) -> !one.api().get("/metrics").body().contains("receiver=\"ops\""))
              .thenComparing(one -> -Deployment.measuredBy(one.api()).size()));
      Replica killed = byRole.get(0);
      Replica frozen = byRole.get(1);
      AfterackApi survivor = byRole.get(2).api();

      frozen.signal("STOP");
      try {
        fleet.routeTo("absent");
        killed.signal("KILL");
        Await.until(
            "the survivor to flag them all",
            () -> {
              assertNonePasses(survivor, "&wait=200ms");
              return survivor.items("/api/v1/proxies?verdict=failing").size() == PROXIES;
            });
        Await.value(
            () ->
                "a page for "
                    + survivor.get("/api/v1/alerts").body()
                    + byRole.get(2).process().log(),
            () -> fleet.pages.stream().findAny());
      } finally {
        frozen.signal("CONT");
      }
      List<String> since = since(survivor);

      // All that it knows is from before the fault.
      Await.until(
          "the woken replica to catch up",
          () -> {
            assertNonePasses(frozen.api(), "");
            return frozen.api().items("/api/v1/proxies?verdict=failing").size() == PROXIES
                && !Deployment.measuredBy(frozen.api()).isEmpty();
          });
      List<AfterackApi> left = List.of(frozen.api(), survivor);
      fleet.awaitDivision(left);
      for (AfterackApi api : left) {
        fleet.awaitVerdicts(api, "failing");
        assertThat(since(api)).isEqualTo(since);
        Await.until(
            "the alert", () -> api.get("/api/v1/alerts").body().contains("reference-missing"));
      }

      fleet.routeTo("app");
      Await.until("the all-clear", () -> fleet.pages.size() > 1);
      left.forEach(api -> fleet.awaitVerdicts(api, "ok"));
      assertThat(fleet.pages)
          .extracting(page -> page.at("/alerts/0/status").asText())
          .containsExactly("firing", "resolved");
      for (int i = 0; i < PROXIES; i++) {
        assertThat(
                fleet.column(
                    "SELECT CONCAT(from_word, '>', to_word) FROM transition WHERE code = 'reference-missing' AND proxy_id = 'edge-%d' ORDER BY id"
                        .formatted(i)))
            .containsExactly(">error", "error>");
      }
    }
  }

  private static void assertNonePasses(AfterackApi replica, String parameters) {
    assertThat(replica.get("/gates/traffic?min=1%25" + parameters).body())
        .contains("\"passed\":0", "\"total\":" + PROXIES);
  }

  private static List<String> since(AfterackApi replica) {
    return replica.items("/api/v1/proxies").stream()
        .map(proxy -> proxy.path("id").asText() + " " + proxy.at("/findings/0/since").asText())
        .sorted()
        .toList();
  }

  private static Replica start(Deployment fleet) {
    Address listen = fleet.bed.freeAddress();
    List<String> command = new ArrayList<>(List.of("dev.afterack.server.Main", "serve"));
    command.addAll(fleet.arguments(listen.toString(), "4s"));
    Path log = fleet.bed.directory().resolve("replica-" + listen.port() + ".log");
    return new Replica(
        fleet.bed.own(JavaProcess.start(log, command)),
        new AfterackApi(URI.create("http://" + listen)));
  }
}
