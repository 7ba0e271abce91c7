package dev.afterack.model.engine;

import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** After each push, istiod's contents are unknown until they have been dumped again. */
class WithheldContentsTest {
  private static final String STALE = "error config-stale route/main";

  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void aFindingStandsUntilContentsClearIt() {
    dumped("next").outlastGrace();

    assertThat(pushed().settle().findings()).containsExactly(STALE);
    assertThat(dumped("shop").settle().findings()).isEmpty();
  }

  @Test
  void theGracePeriodRunsOnThroughPushes() {
    dumped("next").settle();
    assertThat(pushed().outlastGrace().findings()).isEmpty();

    assertThat(dumped("next").poll().findings()).containsExactly(STALE);
  }

  @Test
  void contentsFromBeforeAPushPassNoGate() {
    String gate = "effective?resource=route/main&intended=true";
    assertThat(dumped("shop").settle().gate(gate)).isEqualTo("pass");

    assertThat(pushed().settle().gate(gate)).isEqualTo("unknown");
  }

  private FakeProxy dumped(String cluster) {
    proxy.withheld = null;
    return proxy.intend("route/main", Delivery.ACKED, "", routes("main", cluster), "");
  }

  private FakeProxy pushed() {
    proxy.intent.clear();
    proxy.withheld =
        new Intent.Withheld(
            Set.of(ResourceType.ROUTE), new BlindSpot(Intent.Withheld.QUEUED, "", ""));
    return proxy;
  }
}
