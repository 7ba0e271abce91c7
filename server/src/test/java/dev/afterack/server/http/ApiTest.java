package dev.afterack.server.http;

import static dev.afterack.server.Samples.SINCE;
import static dev.afterack.server.Samples.failing;
import static dev.afterack.server.Samples.finding;
import static dev.afterack.server.Samples.healthy;
import static dev.afterack.server.Samples.proxy;
import static dev.afterack.server.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.model.Verdict;
import dev.afterack.server.Samples;
import dev.afterack.server.config.Auth;
import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.http.FakeService.Reply;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
  @AutoClose private final FakeService service = new FakeService(Auth.UNSET);

  @BeforeEach
  void showFleet() {
    service.show(
        healthy("cart-1", resource("secret/tls", ResourceState.EFFECTIVE)),
        proxy(
            "cart-2",
            Verdict.WARNING,
            List.of(finding(FindingCode.PARTLY_APPLIED, ResourceKey.PROXY, "Half."))),
        failing("shop-1"),
        failing("shop-2"));
  }

  @Test
  void innerListsCanBeShortened() {
    assertThat(get("proxies?verdict=failing").json().at("/items/0/findings")).isNotEmpty();
    assertThat(get("proxies?verdict=failing&findings=0").json().at("/items/0/findings")).isEmpty();
    JsonNode gate = service.get("/gates/traffic?failures=1").json();
    assertThat(gate.get("failures")).hasSize(1);
    assertThat(gate.get("total").asInt() - gate.get("passed").asInt()).isEqualTo(2);
  }

  @Test
  void listsEachNameOnceWithItsWorstState() {
    service.show(healthy("cart-3", resource("secret/tls", ResourceState.PENDING)));
    assertThat(get("resources?type=secret&q=TLS").json().get("items").toString())
        .isEqualTo(
            "[{\"type\":\"secret\",\"name\":\"tls\",\"state\":\"failed\",\"proxyCount\":4}]");
  }

  private Reply get(String path) {
    return service.get("/api/v1/" + path);
  }

  @Test
  void theSummaryCountsProxiesAndProblems() {
    assertThat(get("summary").body())
        .contains(
            "\"proxies\":4",
            "\"verdicts\":{\"unknown\":0,\"failing\":2,\"warning\":1,\"converging\":0,\"ok\":1}",
            "\"problems\":{\"error\":1,\"warning\":1,\"info\":0}",
            "\"ackedNotInEffect\":2,\"sourcesFailing\":0",
            "\"interval\":\"15s\",\"version\":\"1.2.3\"");
  }

  @Test
  void oneFaultOnManyProxiesIsOneProblem() {
    Reply problems = get("problems");

    assertThat(problems.each("code")).containsExactly("secret-not-loaded", "partly-applied");
    assertThat(problems.body())
        .contains(
            "\"proxyCount\":2,\"proxyTotal\":4,\"proxies\":[\"shop-1\",\"shop-2\"]",
            "\"resource\":{\"type\":\"proxy\",\"name\":\"\"}");
    assertThat(get("problems?proxy=cart-2").each("code")).containsExactly("partly-applied");
  }

  @Test
  void aProxyHasEveryFieldAndIsNamedAsASubject() {
    JsonNode proxy = get("proxies/cart-2").json();

    assertThat(FakeService.fieldsOf(proxy))
        .isEqualTo(
            "id labels sync verdict reason visibility evidenceAt address envoyVersion grpcLibrary resourceCounts findings");
    JsonNode finding = proxy.at("/findings/0");
    assertThat(FakeService.fieldsOf(finding))
        .isEqualTo("code severity resource related impact message fix docs evidence since");
    assertThat(finding.at("/resource/name").asText()).isEqualTo("cart-2");
    assertThat(finding.get("since").asText()).isEqualTo("2025-01-01T00:00:00.000Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          verdict=ok,warning                       | cart-1 cart-2
          selector=app=shop&q=P-2                  | shop-2
          sync=nacked                              | ''
          code=partly-applied&resource=proxy/      | cart-2
          resource=secret/tls                      | cart-1 shop-1 shop-2
          resource=secret/tls&code=secret-not-loaded | shop-1 shop-2
          sort=verdict                             | shop-1 shop-2 cart-2 cart-1
          """)
  void filtersProxies(String query, String ids) {
    assertThat(String.join(" ", get("proxies?" + query).each("id"))).isEqualTo(ids);
  }

  @Test
  void aNewcomerShiftsNoLaterPage() {
    Reply first = get("proxies?limit=2");
    service.show(healthy("a-1"));
    Reply second = get("proxies?limit=2&cursor=" + first.json().get("next").asText());

    assertThat(first.each("id")).containsExactly("cart-1", "cart-2");
    assertThat(second.each("id")).containsExactly("shop-1", "shop-2");
    assertThat(second.body()).contains("\"total\":5,\"next\":null");
  }

  @Test
  void resourcesComeWorstFirst() {
    assertThat(get("proxies/shop-1/resources").each("state"))
        .containsExactly("failed", "effective");
    assertThat(get("proxies/shop-1/resources?type=listener").each("name")).containsExactly("https");
  }

  @Test
  void aResourceIsShownAcrossTheFleetWithoutFingerprints() {
    Reply across = get("resources/secret/tls");

    assertThat(across.each("proxy")).containsExactly("shop-1", "shop-2", "cart-1");
    assertThat(across.json().at("/variants/0/proxyCount").asInt()).isEqualTo(3);
    assertThat(across.json().at("/variants/0/live/name").asText()).isEqualTo("secret/tls");
    Reply one = get("proxies/shop-1/resources/secret/tls");
    assertThat(one.json().at("/live/name").asText()).isEqualTo("secret/tls");
    assertThat(across.body() + one.body()).doesNotContain(Samples.FINGERPRINT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a/b//c", "out|80||x", "side~1.2", "100%2F", "a+b c", "..", "a/../b", "é;?#"})
  void anyIdOrNameCanBeAskedFor(String name) {
    service.show(healthy(name, resource("cluster/" + name, ResourceState.EFFECTIVE)));
    String encoded = URLEncoder.encode(name, StandardCharsets.UTF_8);
    String segment = encoded.replace("+", "%20").replace("%2B", "+").replace("%7C", "|");

    assertThat(get("proxies/" + segment).json().get("id").asText()).isEqualTo(name);
    assertThat(get("proxies/" + segment + "/resources").each("name")).containsExactly(name);
    assertThat(get("resources/cluster/" + segment).each("proxy")).containsExactly(name);
    assertThat(get("proxies?resource=cluster/" + encoded).each("id")).containsExactly(name);
    assertThat(service.get("/gates/traffic?proxy=" + encoded).status()).isEqualTo(200);
  }

  @Test
  void historyIsAskedWithTheFiltersAndShownByWords() {
    Transition cleared =
        new Transition(
            SINCE,
            Transition.Kind.FINDING,
            ResourceKey.PROXY,
            FindingCode.PARTLY_APPLIED,
            "warning",
            null,
            "Gone.",
            null,
            null);
    service.history = List.of(new HistoryEntry(7, "cart-2", cleared));

    Reply reply = get("history?proxy=p&resource=route/a/b&since=2025-01-01T02:00:00+02:00&limit=5");

    assertThat(service.historyQuery)
        .isEqualTo(
            new HistoryQuery("p", ResourceType.ROUTE, "a/b", null, null, SINCE, null, 5, null));
    assertThat(reply.body())
        .contains(
            "\"kind\":\"finding\"", "\"code\":\"partly-applied\",\"from\":\"warning\",\"to\":null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proxies?verdikt=ok        | 400 | did you mean verdict?
          proxies?verdict=fine      | 400 | verdict: fine (expected: one of
          proxies?selector=         | 400 | selector: no value (expected:
          proxies?limit=0           | 400 | limit: 0 (expected:
          proxies?cursor=x          | 400 | cursor: x (expected:
          proxies?q=a&q=b           | 400 | q: given 2 times
          history?since=yesterday   | 400 | since: yesterday (expected:
          history?cursor=x          | 400 | cursor: x (expected:
          resources/clusters/a      | 400 | type: clusters (expected:
          resources/cluster/a       | 404 | cluster "a"
          proxies/%zz               | 404 | No proxy has the id %zz
          nothing.json              | 404 | Nothing is at
          """)
  void refusalsAreProblemDetails(String path, int status, String detail) {
    Reply reply = get(path);

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.headers()).contains("application/problem+json");
    assertThat(reply.json().get("status").asInt()).isEqualTo(status);
    assertThat(reply.json().get("detail").asText()).contains(detail);
  }
}
