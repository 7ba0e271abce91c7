package dev.afterack.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeverityOverrideTest {
  private static SeverityOverride ignoring(String selector, String resources) {
    return new SeverityOverride(
        FindingCode.REFERENCE_MISSING,
        Selector.parse(selector),
        resources,
        Severity.INFO,
        "being retired");
  }

  private static FakeProxy brokenUnder(SeverityOverride override) {
    FakeProxy proxy = FakeProxy.healthy().remove("cluster/shop");
    proxy.policy =
        new Policy(FakeProxy.POLICY.interval(), FakeProxy.POLICY.grace(), List.of(override))
            .forProxy(Map.of("env", "dev"));
    return proxy;
  }

  @Test
  void anIgnoredFindingStaysVisibleWithItsReasonAndNeverShutsTheGate() {
    FakeProxy proxy = brokenUnder(ignoring("env=dev", "cluster/sh*"));

    assertThat(proxy.poll().gate("traffic")).isEqualTo("pass");
    assertThat(proxy.poll().findings()).containsExactly("info reference-missing cluster/shop");
    assertThat(proxy.finding(FindingCode.REFERENCE_MISSING).evidence())
        .anyMatch(excerpt -> excerpt.text().equals("error overridden to info: being retired"));
    assertThat(proxy.assessment().verdict()).isEqualTo(Verdict.OK);
    assertThat(proxy.gate("traffic")).isEqualTo("pass");
  }

  @Test
  void ignoringAFindingDoesNotMakeItsResourceEffective() {
    FakeProxy proxy = brokenUnder(ignoring("env=dev", "*")).settle();

    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("missing");
    assertThat(proxy.gate("traffic?resource=listener/web")).isEqualTo("fail");
  }

  @Test
  void anOverrideForOtherProxiesChangesNothing() {
    assertThat(brokenUnder(ignoring("env=prod", "*")).settle().findings())
        .containsExactly("error reference-missing cluster/shop");
  }

  @ParameterizedTest
  @CsvSource({
    "*, true",
    "cluster/out|80||a.b, true",
    "cluster/out, false",
    "*/out|*|a.b, true",
    "route/*, false",
    "cluster/out|80*80||a.b, false",
    "cluster/out.80*, false"
  })
  void onlyTheStarIsSpecialInAPattern(String pattern, boolean covered) {
    Problem problem =
        new Problem(FindingCode.REFERENCE_MISSING, ResourceKey.parse("cluster/out|80||a.b"));

    assertThat(ignoring("a=b", pattern).covers(problem)).isEqualTo(covered);
  }
}
