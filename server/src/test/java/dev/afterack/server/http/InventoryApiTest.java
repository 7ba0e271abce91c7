package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.inventory.CertificateItem;
import dev.afterack.model.inventory.CertificateItem.State;
import dev.afterack.model.inventory.Inventory;
import dev.afterack.model.inventory.PluginItem;
import dev.afterack.model.inventory.Users;
import dev.afterack.model.inventory.Validity;
import dev.afterack.server.Samples;
import dev.afterack.server.config.Auth;
import dev.afterack.server.fleet.Watched;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InventoryApiTest {
  private static final Users WEB = Users.of(Set.of(ResourceKey.parse("listener/web")));
  private static FakeService service;

  @BeforeAll
  static void start() {
    service = new FakeService(Auth.UNSET);
    CertificateItem late = leaf("late", State.LOADED, "a1b2c3d4e5", 50, "*.shop.test");
    service.show(
        holding(
            "edge-1",
            PluginItem.State.LOADED,
            late,
            leaf("soon", State.LOADED, "1000", 1, "soon.test"),
            leaf("stuck", State.LOADED, "b", 80, "b.test")),
        holding(
            "mesh-1",
            PluginItem.State.CRASHED,
            late,
            leaf("stuck", State.NOT_LOADED, "c", 70, "c.test")),
        Samples.proxy("gone-1", Verdict.UNKNOWN, List.of()));
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                         | stuck soon late
          by=proxy                   | stuck soon late late stuck
          state=not-loaded,missing   | stuck
          validity=expiring          | soon
          kind=ca                    | ''
          source=file                | ''
          selector=app=edge          | soon late stuck
          proxy=mesh-1               | stuck late
          name=late                  | late
          q=STUCK                    | stuck
          q=www.shop.test            | late
          q=a.www.shop.test          | ''
          q=00:A1:B2:C3:D4:E5        | late
          q=serial=A1B2C3D4E5        | late
          q=a1-b2-c3-d4-e5           | late
          q=b2c3d4                   | late
          q=4096+(0x1000)            | soon
          q=4096                     | soon
          q=100                      | ''
          """)
  void certificatesAreFilteredAndSorted(String query, String names) {
    assertThat(String.join(" ", service.get("/api/v1/certificates?" + query).each("name")))
        .isEqualTo(names);
  }

  @Test
  void aRowCountsItsProxiesAndShowsTheWorst() {
    JsonNode page = service.get("/api/v1/certificates?limit=1").json();
    assertThat(page.get("unknownProxies").asInt()).isEqualTo(1);
    assertThat(page.at("/states/loaded") + " of " + page.get("copies")).isEqualTo("4 of 5");
    JsonNode stuck = page.at("/items/0");
    assertThat(stuck.get("states").toString()).contains("\"not-loaded\":1", "\"loaded\":1");
    assertThat(stuck.get("variantCount").asInt()).isEqualTo(2);
    assertThat(stuck.at("/worst/proxy").asText()).isEqualTo("mesh-1");
    assertThat(service.get("/api/v1/certificates?cursor=" + page.get("next").asText()).each("name"))
        .containsExactly("soon", "late");
  }

  @Test
  void aPluginShowsItsWorstProxy() {
    assertThat(service.get("/api/v1/wasm").json().at("/items/0/worst/state").asText())
        .isEqualTo("crashed");
    JsonNode loaded = service.get("/api/v1/wasm?state=loaded&q=sha256:AB12").json().at("/items/0");
    assertThat(loaded.get("proxyCount") + " of " + loaded.get("holderCount")).isEqualTo("1 of 2");
    assertThat(service.get("/api/v1/wasm?onFailure=fail-open").each("name")).isEmpty();
    assertThat(service.get("/api/v1/wasm?by=zone").body())
        .contains("by: zone (expected: one of name, proxy)");
  }

  @Test
  void theDocumentedWordsAreThoseOfTheModel() {
    JsonNode schemas = service.get("/api/v1/openapi.json").json().at("/components/schemas");
    Map.<String, Word[]>of(
            "CertificateState",
            State.values(),
            "PluginState",
            PluginItem.State.values(),
            "Validity",
            Validity.values())
        .forEach(
            (name, words) ->
                assertThat(schemas.get(name).get("enum").valueStream().map(JsonNode::asText))
                    .containsExactlyElementsOf(Stream.of(words).map(Word::word).toList()));
  }

  private static CertificateItem leaf(
      String name, State state, String serial, int daysLeft, String host) {
    Instant end = Instant.now().plus(Duration.ofDays(daysLeft));
    var held =
        List.of(new Certificate(serial, "", end.minus(Duration.ofDays(90)), end, List.of(host)));
    return new CertificateItem(
        name,
        CertificateItem.Source.SECRET,
        CertificateItem.Kind.LEAF,
        ResourceKey.parse("secret/" + name),
        state,
        "Because.",
        held,
        held,
        WEB);
  }

  private static Watched holding(
      String id, PluginItem.State state, CertificateItem... certificates) {
    var config =
        new PluginItem.Config(
            "auth",
            PluginItem.Kind.HTTP_FILTER,
            PluginItem.Source.INLINE,
            "",
            "ab12",
            "",
            PluginItem.OnFailure.FAIL_CLOSED);
    var inventory =
        new Inventory(
            List.of(certificates), List.of(new PluginItem(config, state, "Because.", WEB, null)));
    Watched plain = Samples.healthy(id);
    Assessment a = plain.assessment();
    var stocked =
        new Assessment(
            a.verdict(),
            a.reason(),
            a.sync(),
            a.adminReadAt(),
            a.csdsReadAt(),
            a.freshUntil(),
            a.process(),
            a.notLive(),
            a.findings(),
            a.resources(),
            a.awaited(),
            a.visibility(),
            a.certificates(),
            a.upstreams(),
            a.readiness(),
            a.wantsAnotherLook(),
            a.doubted(),
            a.intended(),
            inventory);
    return new Watched(new Proxy(id, plain.proxy().labels(), stocked), plain.admin());
  }
}
