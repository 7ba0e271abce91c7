package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import org.junit.jupiter.api.Test;

class NeverConfiguredTest {
  private final FakeProxy proxy = new FakeProxy();

  NeverConfiguredTest() {
    proxy.bootstrap = "{dynamic_resources: {lds_config: {ads: {}}, cds_config: {ads: {}}}}";
  }

  @Test
  void reportsALiveEnvoyThatGotNothing() {
    assertThat(proxy.settle().findings()).containsExactly("error never-configured proxy/");
    assertThat(proxy.gate("readiness")).isEqualTo("pending");
  }

  @Test
  void takesAnEmptyAnswerAsIntended() {
    assertThat(
            proxy
                .accept("listener_manager.lds.")
                .accept("cluster_manager.cds.")
                .settle()
                .findings())
        .isEmpty();
  }

  @Test
  void staysQuietAboutAStaticEnvoy() {
    proxy.bootstrap = "{admin: {}}";

    assertThat(proxy.settle().findings()).isEmpty();
  }
}
