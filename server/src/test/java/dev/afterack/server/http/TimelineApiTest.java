package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Transition;
import dev.afterack.server.Samples;
import dev.afterack.server.config.Auth;
import dev.afterack.server.history.Past;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TimelineApiTest {
  private static final ResourceKey ROUTES = ResourceKey.parse("route/shop");

  private final FakeService service = new FakeService(Auth.UNSET);
  private final Instant start = Instant.now().minusSeconds(1_000);

  @AfterEach
  void stop() {
    service.close();
  }

  @Test
  void aPushIsOneWaveAndAFlapIsNot() {
    IntStream.range(0, 30).forEach(i -> record("p" + i, verdict(i, "ok", "failing")));
    record("p0", verdict(31, "failing", "ok"), verdict(32, "ok", "failing"));
    record("late", verdict(500, "ok", "failing"));
    record(
        "big",
        IntStream.range(0, 9)
            .mapToObj(
                i -> resource(600, ResourceKey.parse("cluster/c" + i), "effective", "failed", "d"))
            .toArray(Transition[]::new));

    FakeService.Reply first = service.get("/api/v1/timeline?limit=4");
    assertThat(first.each("count")).containsExactly("9", "1", "1", "1");
    FakeService.Reply rest =
        service.get("/api/v1/timeline?cursor=" + first.json().get("next").asText());
    assertThat(rest.each("proxyCount")).containsExactly("30");
    assertThat(service.get("/api/v1/timeline?wave=" + rest.each("id").get(0)).each("count"))
        .hasSize(30)
        .containsOnly("1");
  }

  @Test
  void aSeriesKeepsBriefFaultsAndQuietProxies() {
    service.show(Samples.healthy("quiet"), Samples.healthy("blinks"));
    record("left", verdict(0, null, "ok"), verdict(300, "ok", null));
    record("blinks", verdict(500, "ok", "failing"), verdict(500, "failing", "ok"));

    assertThat(story("")).containsExactly("ok=3", "ok=2", "failing=1 ok=1", "ok=2");
    assertThat(story("&proxy=quiet")).containsExactly("ok=1");
  }

  @Test
  void aRolloutCountsContentsAndClaimsNothingOfAnUnknownProxy() {
    ResourceStatus held = Samples.resource("route/shop", ResourceState.EFFECTIVE);
    service.show(Samples.healthy("a", held), Samples.healthy("b", held));
    record(
        "a",
        resource(0, ROUTES, null, "effective", "old"),
        resource(200, ROUTES, "effective", "effective", "new"));
    record("b", resource(400, ROUTES, "effective", "effective", "new"));
    record("b", verdict(600, "ok", "unknown"), verdict(800, "unknown", "ok"));

    assertThat(story("&resource=route/shop&by=contents"))
        .containsExactly("earlier=1 old=1", "earlier=1 new=1", "new=2", "new=1 unknown=1", "new=2");
    assertThat(story("&resource=route/shop"))
        .containsExactly("effective=2", "effective=1 unknown=1", "effective=2");
  }

  @Test
  void tooManyTransitionsAreAGapAndNotAGuess() {
    record(
        "p",
        Collections.nCopies(Past.MAX_CHANGES + 1, verdict(100, "ok", "failing"))
            .toArray(Transition[]::new));
    assertThat(service.get("/api/v1/series?since=1h").json().findValuesAsText("reason"))
        .contains("too-many");
  }

  @Test
  void aBackwardRangeIsRefused() {
    assertThat(service.get("/api/v1/series?since=5m&until=10m").status()).isEqualTo(400);
  }

  /** Each different step, in order. */
  private List<String> story(String filters) {
    JsonNode lines =
        service.get("/api/v1/series?since=" + start.plusSeconds(50) + filters).json().get("lines");
    List<String> story = new ArrayList<>();
    for (int i = 0; i < lines.get(0).get("counts").size(); i++) {
      int step = i;
      String told =
          lines
              .valueStream()
              .filter(line -> line.get("counts").get(step).asInt() > 0)
              .map(line -> line.get("word").asText() + "=" + line.get("counts").get(step))
              .sorted()
              .collect(Collectors.joining(" "));
      if (story.isEmpty() || !story.get(story.size() - 1).equals(told)) {
        story.add(told);
      }
    }
    return story;
  }

  private void record(String proxy, Transition... transitions) {
    service.store().record(proxy, proxy, null, List.of(transitions)).join();
  }

  private Transition verdict(int second, String from, String to) {
    return new Transition(
        start.plusSeconds(second),
        Transition.Kind.VERDICT,
        ResourceKey.PROXY,
        null,
        from,
        to,
        "",
        null,
        null);
  }

  private Transition resource(int second, ResourceKey key, String from, String to, String digest) {
    return new Transition(
        start.plusSeconds(second), Transition.Kind.RESOURCE, key, null, from, to, "", null, digest);
  }
}
