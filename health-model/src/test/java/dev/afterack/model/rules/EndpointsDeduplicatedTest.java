package dev.afterack.model.rules;

import static dev.afterack.model.Configs.edsCluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.evidence.Intended.Delivery;
import java.util.List;
import org.junit.jupiter.api.Test;

class EndpointsDeduplicatedTest {
  private final FakeProxy proxy =
      FakeProxy.healthy().put("cluster/shop", edsCluster("shop")).accept("cluster.shop.");

  private static String inZone(String zone, String address) {
    return "{locality: {zone: %s}, lb_endpoints: [{endpoint: {address: {socket_address: {address: '%s', port_value: 80}}}}]}"
        .formatted(zone, address);
  }

  private List<String> findings(String live, String intended) {
    return proxy
        .put("endpoints/shop", "{endpoints: [" + live + "]}")
        .intend("endpoints/shop", Delivery.ACKED, "1", "{endpoints: [" + intended + "]}", "")
        .outlastGrace()
        .findings();
  }

  @Test
  void warnsWhicheverEntrySurvivedAndHoweverItIsSpelled() {
    String twice = inZone("a", "::1") + ", " + inZone("b", "0:0::01");
    for (String zone : List.of("a", "b")) {
      assertThat(findings(inZone(zone, "::1"), twice))
          .containsExactly("warning endpoints-deduplicated endpoints/shop");
    }
    assertThat(proxy.finding(FindingCode.ENDPOINTS_DEDUPLICATED).message())
        .contains("keeps 1 of its 2");
    assertThat(findings(inZone("b", "::1"), inZone("b", "::1"))).isEmpty();
  }

  @Test
  void leavesAnAssignmentThatIsNotLiveToConfigStale() {
    assertThat(
            findings(
                inZone("a", "10.0.0.1"), inZone("a", "10.0.0.2") + ", " + inZone("b", "10.0.0.2")))
        .containsExactly("error config-stale endpoints/shop");
  }
}
