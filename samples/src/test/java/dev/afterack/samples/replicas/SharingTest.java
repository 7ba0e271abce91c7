package dev.afterack.samples.replicas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.server.AfterackServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Replicas in this JVM, on real PostgreSQL and real Envoys. */
class SharingTest {
  private static final int PROXIES = 4;

  /** A row's xmin moves whenever it is written. The handover leaves a pending alert to settle. */
  private static final String ROWS =
      Stream.of(
              "transition",
              "keepsake",
              "lease",
              "counter",
              "contents",
              "last_good",
              "alert_state WHERE body NOT LIKE '%proxies-unknown%'")
          .map(table -> "SELECT xmin::text FROM " + table)
          .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY 1"));

  private Deployment fleet;

  @BeforeEach
  void open() throws IOException {
    RealParts.needEnvoy();
    fleet = new Deployment(PROXIES);
  }

  @AfterEach
  void close() {
    if (fleet != null) {
      fleet.close();
    }
  }

  @Test
  void eachAnswersForAllAndAQuietFleetWritesNothing() {
    String csds = "--csds=" + fleet.bed.controlPlane().address();
    List<AfterackApi> replicas = List.of(api(serve("1m", csds)), api(serve("1m", csds)));
    fleet.awaitDivision(replicas);
    replicas.forEach(replica -> fleet.awaitVerdicts(replica, "ok"));

    // With a minute between polls, only a request that reaches the owner is answered in time.
    replicas.forEach(SharingTest::assertAllPassAfresh);
    List<String> rows = fleet.column(ROWS);
    replicas.forEach(SharingTest::assertAllPassAfresh);
    assertThat(fleet.column(ROWS)).isEqualTo(rows);

    for (int i = 0; i < PROXIES; i++) {
      String path = "/api/v1/proxies/edge-" + i + "/resources";
      assertThat(replicas.get(0).items(path)).isNotEmpty().isEqualTo(replicas.get(1).items(path));
    }
    fleet.routeTo("absent");
    for (AfterackApi replica : replicas) {
      assertThat(replica.get("/gates/traffic?wait=1s&min=1%25").body()).contains("\"passed\":0");
    }
  }

  @Test
  void eventsResumeOnAnotherReplicaAndAlertsPassOnWithoutASecondPage() throws Exception {
    AfterackServer first = serve("2s");
    AfterackServer second = serve("2s");
    fleet.awaitDivision(List.of(api(first), api(second)));
    fleet.awaitVerdicts(api(second), "ok");
    fleet.routeTo("absent");

    List<String> ids = new ArrayList<>(eventIds(first, "0", PROXIES / 2));
    ids.addAll(eventIds(second, ids.get(ids.size() - 1), PROXIES / 2));
    assertThat(ids)
        .isEqualTo(
            fleet.column("SELECT id FROM transition WHERE code = 'reference-missing' ORDER BY id"));

    Await.until("a page", () -> !fleet.pages.isEmpty());
    first.close();
    fleet.awaitDivision(List.of(api(second)));
    fleet.awaitVerdicts(api(second), "failing");
    fleet.routeTo("app");
    Await.until("the all-clear", () -> fleet.pages.size() > 1);
    assertThat(fleet.pages)
        .extracting(page -> page.at("/alerts/0/status").asText())
        .containsExactly("firing", "resolved");
  }

  @Test
  void withoutTheDatabaseALoneProcessCarriesOnAndOneOfTwoPassesNothing() {
    AfterackApi first = api(serve("1s"));
    fleet.awaitVerdicts(first, "ok");
    fleet.postgres.shut(fleet.database);
    fleet.routeTo("absent");
    fleet.awaitVerdicts(first, "failing");
    Await.pause(Duration.ofSeconds(2)); // Longer than its lease.
    fleet.routeTo("app");
    assertAllPassAfresh(first);
    fleet.postgres.reopen(fleet.database);
    Await.until(
        "what happened meanwhile to be stored",
        () ->
            fleet.column("SELECT id FROM transition WHERE code = 'reference-missing'").size()
                == 2 * PROXIES);

    List<AfterackApi> both = List.of(first, api(serve("1s")));
    fleet.awaitDivision(both);
    both.forEach(replica -> fleet.awaitVerdicts(replica, "ok"));
    fleet.postgres.shut(fleet.database);
    for (AfterackApi replica : both) {
      fleet.awaitVerdicts(replica, "unknown");
      assertThat(replica.get("/gates/traffic?min=1%25").body())
          .contains("\"passed\":0", "\"total\":4");
      assertThat(replica.get("/gates/readiness?proxy=edge-0").status()).isEqualTo(200);
    }
    fleet.postgres.reopen(fleet.database);
    both.forEach(SharingTest::assertAllPassAfresh);
  }

  private static void assertAllPassAfresh(AfterackApi replica) {
    Await.until(
        "all to pass", () -> replica.get("/gates/traffic?wait=5s&expect=4").status() == 200);
  }

  private static List<String> eventIds(AfterackServer server, String after, int count)
      throws IOException {
    URLConnection events =
        server.uri().resolve("api/v1/events?code=reference-missing").toURL().openConnection();
    events.setRequestProperty("Last-Event-ID", after);
    List<String> ids = new ArrayList<>();
    long deadline = System.nanoTime() + Await.LIMIT.toNanos();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(events.getInputStream(), UTF_8))) {
      String id = after;
      while (ids.size() < count && System.nanoTime() < deadline) {
        String line = lines.readLine();
        assertThat(line).doesNotContain("other-store");
        if (line.startsWith("id:")) {
          id = line.substring(3).strip();
        } else if (line.contains("reference-missing")) {
          ids.add(id);
        }
      }
    }
    return ids;
  }

  private AfterackServer serve(String interval, String... more) {
    List<String> arguments = fleet.arguments("127.0.0.1:0", interval);
    arguments.addAll(List.of(more));
    return fleet.bed.own(AfterackServer.start(arguments.toArray(String[]::new)));
  }

  private static AfterackApi api(AfterackServer server) {
    return new AfterackApi(server.uri());
  }
}
