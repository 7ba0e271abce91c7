package dev.afterack.samples.gates;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An Afterack of its own, asked as a pipeline would ask it. */
final class Gates {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Only {@code wait} brings polls sooner than this, so a gate that leans on the timer is slow. */
  private static final String INTERVAL = "5s";

  /** A gate's name, and its parameters as {@code name=value}. */
  record Query(String gate, List<String> parameters) {
    static Query effective(String resource, String... parameters) {
      return new Query("effective", List.of("resource=" + resource)).with(parameters);
    }

    static Query certificate(String secret, String... parameters) {
      return new Query("certificate", List.of("secret=" + secret)).with(parameters);
    }

    Query with(String... more) {
      return new Query(gate, Stream.concat(parameters.stream(), Stream.of(more)).toList());
    }

    String path() {
      return parameters.stream()
          .map(parameter -> parameter.split("=", 2))
          .map(pair -> pair[0] + "=" + AfterackApi.encode(pair[1]))
          .collect(Collectors.joining("&", "/gates/" + gate + "?", ""));
    }

    @Override
    public String toString() {
      return gate + " " + String.join(" ", parameters);
    }
  }

  /** A gate's answer. */
  record Decision(
      boolean pass,
      String status,
      String reason,
      int total,
      @Nullable Instant evidenceAt,
      @Nullable Instant passesAt) {

    boolean restsOnReadsAfter(Instant time) {
      // Where no proxy is asked, all were read and none is concerned.
      return total == 0 || (evidenceAt != null && evidenceAt.isAfter(time));
    }
  }

  private final EmbeddedAfterack afterack;
  private final Sources sources;

  /** Starts it, and waits until it has read every Envoy of the bed. */
  Gates(TestBed bed, Sources sources, String... flags) {
    this.sources = sources;
    List<String> all = Stream.concat(Stream.of("--interval", INTERVAL), Stream.of(flags)).toList();
    afterack = bed.own(new EmbeddedAfterack(bed, bed.envoys(), sources, "127.0.0.1:0", all));
    Await.until(
        "Afterack to read every Envoy",
        () -> {
          List<JsonNode> proxies = afterack.api().items("/api/v1/proxies");
          return proxies.size() == bed.envoys().size()
              && proxies.stream().allMatch(proxy -> proxy.path("evidenceAt").isTextual());
        });
  }

  Sources sources() {
    return sources;
  }

  /** Asks, and waits for as long as any test does. */
  Decision await(Query query) {
    return ask(query.with("wait=" + Await.LIMIT.toSeconds() + "s"));
  }

  Decision passes(Query query) {
    Decision decision = await(query);
    assertThat(decision.pass()).as("%s on %s: %s", query, sources, decision).isTrue();
    return decision;
  }

  /**
   * Asks until the gate passes, or has answered from two new rounds of reads since {@code settled}.
   */
  Decision watch(Query query, BooleanSupplier settled) {
    Instant giveUp = Instant.now().plus(Await.LIMIT);
    Instant since = null;
    long millis = 700;
    Decision last = null;
    for (int rounds = 0; Instant.now().isBefore(giveUp); ) {
      since = since == null && settled.getAsBoolean() ? Instant.now() : since;
      Decision decision = ask(query.with("wait=" + millis + "ms"));
      if (decision.reason().contains("Waiting for a read")) {
        millis += millis / 2;
      } else if (since != null && decision.restsOnReadsAfter(since)) {
        since = Instant.now();
        rounds++;
      }
      last = decision;
      if (decision.pass() || rounds == 2) {
        return decision;
      }
    }
    throw new AssertionError(
        query + " on " + sources + " got no new evidence since " + since + ": " + last);
  }

  Decision staysShut(Query query) {
    Decision decision = watch(query, () -> true);
    assertThat(decision.pass()).as("%s on %s: %s", query, sources, decision).isFalse();
    return decision;
  }

  /** The digest that the API shows for a resource on a proxy. */
  String digest(Envoy envoy, String type, String name) {
    return afterack.api().items("/api/v1/proxies/" + envoy.nodeId() + "/resources").stream()
        .filter(
            one -> one.path("type").asText().equals(type) && one.path("name").asText().equals(name))
        .map(one -> one.path("digest").asText())
        .findFirst()
        .orElseThrow();
  }

  Decision ask(Query query) {
    HttpRequest request = HttpRequest.newBuilder(afterack.uri().resolve(query.path())).build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      JsonNode json = JSON.readTree(response.body());
      assertThat(response.statusCode())
          .as("%s: %s", query, json)
          .isEqualTo(json.path("pass").asBoolean() ? 200 : 503);
      return new Decision(
          json.path("pass").asBoolean(),
          json.path("status").asText(),
          json.path("reason").asText(),
          json.path("total").asInt(),
          time(json.path("evidenceAt")),
          time(json.path("passesAt")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted", e);
    }
  }

  private static @Nullable Instant time(JsonNode json) {
    return json.isTextual() ? Instant.parse(json.asText()) : null;
  }
}
