package dev.afterack.samples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the simulator to the real Envoy that it plays. */
class SimulatedFleetTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static String get(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Envoy prints the keys of a map in another order each time. */
  private static List<String> withoutTimes(String dump) {
    return dump.replaceAll("\"last_updated\": \"[^\"]+\"|,", "").lines().sorted().toList();
  }

  @Test
  void eachProxyAnswersAsEnvoyDoesWithItsOwnIdentityTimesAndCounters() throws IOException {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      LargeProxy real = new LargeProxy(bed, 20, false);
      SimulatedFleet fleet = bed.own(new SimulatedFleet(real.envoy().admin(), 3, 0));
      for (String path :
          List.of(
              "/config_dump?include_eds",
              "/config_dump?mask=dynamic_route_configs",
              "/certs",
              "/ready")) {
        String expected =
            real.envoy().admin().get(path).body().replace(LargeProxy.NODE_ID, "proxy-2");
        assertThat(withoutTimes(get(fleet.url(2) + path)))
            .as(path)
            .isEqualTo(withoutTimes(expected));
      }
      String started = "/config_dump?mask=last_updated&name_regex=%5E%24";
      assertThat(get(fleet.url(1) + started)).isNotEqualTo(get(fleet.url(2) + started));

      String requests = fleet.url(1) + "/stats?usedonly&filter=service-0.*upstream_rq_total";
      String first = get(requests);
      assertThat(first).contains("service-0.shop.svc.cluster.local.upstream_rq_total: ");
      Await.until(
          "the counter to move", () -> !first.equals(assertDoesNotThrow(() -> get(requests))));

      real.breakRoute();
      fleet.recordAnew();
      assertThat(
              JSON.readTree(get(fleet.url(0) + "/config_dump?mask=dynamic_route_configs"))
                  .findValuesAsText("cluster"))
          .contains("misspelt");
    }
  }
}
