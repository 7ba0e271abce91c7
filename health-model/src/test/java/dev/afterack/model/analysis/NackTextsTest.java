package dev.afterack.model.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceKey;
import org.junit.jupiter.api.Test;

class NackTextsTest {
  private static final String CONSTRAINT =
      """
      goo.gle/debugproto
      name: "api"
      filter_chains {
        route_config_name: "web"
      }
      : Proto constraint validation failed (ListenerValidationError.Address: embedded message \
      failed validation | caused by SocketAddressValidationError.PortValue: value must be less \
      than or equal to 65535)""";

  @Test
  void takesOnlyThePrintedResourcesOwnNameForTheCulprit() {
    assertThat(NackTexts.names(CONSTRAINT, ResourceKey.parse("listener/api"))).isTrue();
    assertThat(NackTexts.names(CONSTRAINT, ResourceKey.parse("listener/web"))).isFalse();
  }

  @Test
  void findsTheReasonAmidEnvoysWrapping() {
    assertThat(NackTexts.gist(CONSTRAINT))
        .isEqualTo("SocketAddress.PortValue: value must be less than or equal to 65535");
    assertThat(NackTexts.gist("Error adding/updating cluster(s) pay: Invalid path: /ca.pem\n"))
        .isEqualTo("pay: Invalid path: /ca.pem");
    assertThat(NackTexts.gist("Invalid duration: goo.gle/debugonly  \nseconds: -1"))
        .isEqualTo("Invalid duration");
  }
}
