package dev.afterack.samples.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.controlplane.client.AfterackClient;
import dev.afterack.controlplane.client.Outcome;
import dev.afterack.controlplane.client.Proxies;
import dev.afterack.controlplane.client.ResourceId;
import dev.afterack.controlplane.client.Transition;
import dev.afterack.controlplane.client.TransitionFeed;
import dev.afterack.controlplane.client.Transitions;
import dev.afterack.controlplane.client.Wanted;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The client against a real Afterack that has a token, and is restarted. */
class FeedRestartTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final List<Transition> heard = new CopyOnWriteArrayList<>();

  @Test
  void losesNothingWhenAfterackOrTheControlPlaneRestarts() throws IOException {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.STATE_OF_THE_WORLD)) {
      Envoy envoy = bed.envoy("edge");
      Story.serveShop(envoy, bed.backend("app"));
      envoy.start();
      Address listen = bed.freeAddress();
      String[] flags = {
        "--listen=" + listen,
        "--admin=" + envoy.admin().target(),
        "--interval=1s",
        "--data=" + bed.directory().resolve("data"),
        "--config=" + bed.write(Path.of("afterack.yaml"), "auth: {token: a-token-for-this-test}")
      };
      AfterackClient client =
          AfterackClient.builder(URI.create("http://" + listen))
              .token("a-token-for-this-test")
              .build();

      AfterackServer first = bed.own(AfterackServer.start(flags));
      TransitionFeed feed = bed.own(client.subscribe(Transitions.all().after("0"), heard::add));
      envoy.xds().push(Resources.routesTo("routes", "typo-1"));
      awaitFinding("typo-1");

      first.close();
      envoy.xds().push(Resources.routesTo("routes", "typo-2"));
      var repaired =
          client.awaitEffective(
              ResourceId.route("routes"),
              Wanted.absent("typo").and(Wanted.contains("app")),
              Proxies.id("edge"),
              Await.LIMIT.multipliedBy(3));
      bed.own(AfterackServer.start(flags));
      awaitFinding("typo-2");

      feed.close();
      assertThat(repaired).as("the routes are still broken").isNotDone();
      envoy.xds().push(Resources.routesTo("routes", "app"));
      assertThat(repaired.join().kind())
          .as("%s", repaired.join())
          .isEqualTo(Outcome.Kind.EFFECTIVE);
      int heardBefore = heard.size();
      Await.until("history that the feed has missed", () -> history(listen).size() > heardBefore);
      bed.own(client.subscribe(Transitions.all().after(feed.position()), heard::add));

      Await.value(
          () -> "the feed to equal the history: " + heard + " and " + history(listen),
          () ->
              Optional.of(heard.stream().map(Transition::id).toList())
                  .filter(history(listen)::equals));
    }
  }

  private void awaitFinding(String cluster) {
    Await.until(
        "a finding on " + cluster,
        () ->
            heard.stream()
                .anyMatch(
                    change ->
                        change.kind() == Transition.Kind.FINDING
                            && change.resource().equals(ResourceId.cluster(cluster))
                            && "error".equals(change.to())));
  }

  /** Its ids, oldest first. */
  private static List<Long> history(Address afterack) {
    var request =
        HttpRequest.newBuilder(URI.create("http://" + afterack + "/api/v1/history?limit=1000"))
            .header("Authorization", "Bearer a-token-for-this-test")
            .build();
    String body = HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
    try {
      return new ObjectMapper()
          .readTree(body).findValues("id").stream().map(JsonNode::asLong).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
