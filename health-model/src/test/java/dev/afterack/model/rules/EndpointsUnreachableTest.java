package dev.afterack.model.rules;

import static dev.afterack.model.Hosts.connecting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Hosts;
import dev.afterack.model.evidence.Host;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EndpointsUnreachableTest {
  private static final String WARNING = "warning endpoints-unreachable cluster/shop";

  private final FakeProxy proxy = FakeProxy.healthy();

  private FakeProxy hosts(Host... hosts) {
    proxy.hosts.put("shop", List.of(hosts));
    return proxy;
  }

  @Test
  void followsEachHostSoThatAHalfDeadClusterDoesNotFlap() {
    proxy.poll();
    assertThat(hosts(connecting(80, 0, 1, 500), connecting(81, 2, 2, 0)).settle().findings())
        .containsExactly(WARNING);
    assertThat(proxy.finding(FindingCode.ENDPOINTS_UNREACHABLE).message())
        .contains("1 of 2", "127.0.0.1:81");

    assertThat(hosts(connecting(80, 0, 1, 900), connecting(81, 2, 2, 0)).poll().findings())
        .containsExactly(WARNING);
    assertThat(hosts(connecting(80, 0, 1, 900), connecting(81, 2, 3, 1)).poll().findings())
        .isEmpty();
  }

  @Test
  void trustsAConnectionOnlyOnceItCanNoLongerTimeOut() {
    proxy.poll();
    hosts(connecting(80, 1, 1, 0)).settle();
    assertThat(hosts(connecting(80, 1, 2, 0)).poll().findings()).containsExactly(WARNING);
    assertThat(hosts(connecting(80, 2, 2, 0)).settle().findings()).containsExactly(WARNING);
    assertThat(hosts(connecting(80, 2, 3, 0)).settle().findings()).isEmpty();
  }

  @Test
  void ignoresOldAndStrayFailures() {
    assertThat(hosts(connecting(80, 50, 50, 0)).settle().findings()).isEmpty();
    assertThat(hosts(connecting(80, 51, 60, 400)).settle().findings()).isEmpty();
  }

  @Test
  void ignoresAHostThatEnvoyAvoidsOrAClientChose() {
    proxy.poll();
    hosts(
        Hosts.healthy(80),
        new Host("127.0.0.1:81", 0, "HEALTHY", Set.of("failed_outlier_check"), 5, 5, 0));
    assertThat(proxy.settle().findings()).isEmpty();

    proxy.put("cluster/shop", "{name: shop, type: ORIGINAL_DST}");
    assertThat(hosts(connecting(82, 5, 5, 0)).settle().findings()).isEmpty();
  }
}
