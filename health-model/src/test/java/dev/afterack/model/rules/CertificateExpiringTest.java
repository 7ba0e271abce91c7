package dev.afterack.model.rules;

import static dev.afterack.model.Configs.secret;
import static dev.afterack.model.Configs.tlsListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.content.Certificate;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificateExpiringTest {
  @ParameterizedTest
  @CsvSource({
    "-1, 23, false", // a mesh's, fresh
    "-21, 3, false",
    "-22, 2, true",
    "-1920, 240, false", // 10 of 90 days
    "-1968, 192, true",
    "-80000, 360, false", // 15 days of 9 years
    "-80000, 312, true"
  })
  void warnsInTheLastTenthAndAtMost14DaysAhead(long from, long until, boolean warns) {
    Certificate leaf = TlsConfigs.valid("0a", from, until);
    FakeProxy proxy =
        FakeProxy.healthy()
            .put("listener/tls", tlsListener("tls", "cert"))
            .put("secret/cert", secret("cert", leaf));
    assertThat(proxy.load(leaf).settle().findings())
        .isEqualTo(warns ? List.of("warning certificate-expiring secret/cert") : List.of());
    assertThat(proxy.stateOf("secret/cert")).isEqualTo("effective");
  }
}
