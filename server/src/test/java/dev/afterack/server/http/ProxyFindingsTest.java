package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import dev.afterack.model.Verdict;
import dev.afterack.server.Samples;
import dev.afterack.server.config.Auth;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProxyFindingsTest {
  @AutoClose private final FakeService service = new FakeService(Auth.UNSET);

  @BeforeEach
  void showManyFindings() {
    List<ResourceKey> users =
        IntStream.range(0, 70).mapToObj(i -> ResourceKey.parse("cluster/c" + i)).toList();
    List<Finding> findings =
        users.stream()
            .map(
                key ->
                    new Finding(
                        FindingCode.CONFIG_STALE,
                        Severity.ERROR,
                        key,
                        users,
                        List.of(),
                        "Old.",
                        "",
                        List.of(),
                        Samples.SINCE))
            .toList();
    service.show(Samples.proxy("edge", Verdict.FAILING, findings));
  }

  private JsonNode get(String path) throws IOException {
    return new ObjectMapper().readTree(service.get("/api/v1/proxies/edge" + path).body());
  }

  @Test
  void findingsArePagedAndTheirListsCutAndCounted() throws IOException {
    JsonNode first = get("/findings?limit=60");
    assertThat(first.get("total").asInt()).isEqualTo(70);
    assertThat(get("/findings?cursor=" + first.get("next").asText()).get("items")).hasSize(10);

    JsonNode one = get("/findings?code=config-stale&resource=cluster/c69").at("/items/0");
    assertThat(one.at("/finding/resource/name").asText()).isEqualTo("c69");
    assertThat(one.at("/finding/related")).hasSize(50);
    assertThat(one.get("relatedTotal").asInt()).isEqualTo(70);
  }

  @Test
  void aProxyHasAllItsFindingsUnlessFewerAreAskedFor() throws IOException {
    assertThat(get("").get("findings")).hasSize(70);
    assertThat(get("?findings=2").get("findings")).hasSize(2);
  }

  @Test
  void badParametersAreNamed() throws IOException {
    assertThat(get("?findings=-1").get("detail").asText()).startsWith("findings: -1 (expected:");
    assertThat(get("/chain?focus=shop").get("detail").asText())
        .startsWith("focus: shop (expected:");
  }
}
