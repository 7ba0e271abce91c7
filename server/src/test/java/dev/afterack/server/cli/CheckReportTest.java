package dev.afterack.server.cli;

import static dev.afterack.server.Samples.failing;
import static dev.afterack.server.Samples.finding;
import static dev.afterack.server.Samples.healthy;
import static dev.afterack.server.Samples.proxy;
import static dev.afterack.server.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.Watched;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckReportTest {
  private static CheckResult of(Watched... proxies) {
    return new CheckResult(List.of(proxies), List.of());
  }

  private static String text(CheckResult result, boolean colour) {
    StringWriter out = new StringWriter();
    new TextReport(new PrintWriter(out), colour).print(result, false);
    return out.toString();
  }

  @Test
  void aKnownFaultWinsOverDoubtAndDoubtOverAPass() {
    Watched unknown = proxy("u", Verdict.UNKNOWN, List.of());
    Watched warning = proxy("w", Verdict.WARNING, List.of());
    Watched warming =
        proxy("w", Verdict.WARNING, List.of(), resource("cluster/a", ResourceState.PENDING));

    assertThat(of(healthy("a"), warning).exitCode(false)).isZero();
    assertThat(of(healthy("a"), warning).exitCode(true)).isEqualTo(1);
    assertThat(of(unknown, failing("b")).exitCode(false)).isEqualTo(1);
    assertThat(of(unknown, healthy("a")).exitCode(false)).isEqualTo(3);
    assertThat(of(warming).exitCode(false)).isEqualTo(3);
    assertThat(new CheckResult(List.of(healthy("a")), List.of("CSDS is down")).exitCode(false))
        .isEqualTo(3);
  }

  @Test
  void saysCauseImpactFixAndWhatCannotBeSeen() {
    assertThat(text(of(failing("shop-1"), healthy("cart-1")), false))
        .isEqualToNormalizingNewlines(
            """
            OK cart-1 (unix:/run/cart-1, sync: acked)

            FAILING shop-1 (unix:/run/shop-1, sync: acked)
              Resources: 1 failed, 1 effective

              error secret-not-loaded secret/tls
                Bad key.
                Impact:   listener/https
                Evidence: /certs: serial 1
                Fix:      Send a matching key.
                Docs:     docs/findings/secret-not-loaded.md

            Cannot see csds
              Intent is not known.
              Add --csds.

            Fails. 2 proxies: 1 failing, 1 ok.
            """);
  }

  @Test
  void aReasonThatResourcesShareIsGivenOnce() {
    Watched proxy =
        healthy(
            "a",
            resource("cluster/x", ResourceState.UNVERIFIED),
            resource("cluster/y", ResourceState.UNVERIFIED));

    assertThat(text(of(proxy), false))
        .contains("unverified cluster/x, cluster/y")
        .containsOnlyOnce("Because.");
  }

  @Test
  void textFromAProxyCannotSteerTheTerminal() {
    String hostile = "x\033[2J\r\nPasses." + Character.toString(0x202E);
    ResourceKey key = ResourceKey.parse("cluster/" + hostile);
    CheckResult result =
        of(
            proxy(
                hostile,
                Verdict.FAILING,
                List.of(finding(FindingCode.STUCK_WARMING, key, hostile))));

    assertThat(text(result, false))
        .contains("x\\u001b[2J\\u000d\\nPasses.\\u202e")
        .doesNotContain("\033", "\nPasses");
    assertThat(text(result, true)).contains("\033[1;31m").doesNotContain("\033[2J");
  }
}
