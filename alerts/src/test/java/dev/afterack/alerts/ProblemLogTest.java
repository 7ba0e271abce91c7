package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Transition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProblemLogTest {
  private static final ResourceKey SHOP = new ResourceKey(ResourceType.SECRET, "shop");
  private static final List<Transition> RAISED = finding(null, "error", "the key does not match");
  private static final List<Transition> CLEARED = finding("error", null, "");

  private final List<String> lines = new ArrayList<>();
  private final ProblemLog log = new ProblemLog(lines::add);

  @Test
  void aProblemOnManyProxiesIsOneLineEachWay() {
    IntStream.range(0, 1_000).parallel().forEach(i -> log.accept("edge-" + i, RAISED));
    IntStream.range(1, 1_000).parallel().forEach(i -> log.accept("edge-" + i, CLEARED));
    assertThat(lines)
        .singleElement()
        .asString()
        .matches("error secret-not-loaded secret/shop on edge-\\d+: the key does not match");

    log.accept("edge-0", CLEARED);
    assertThat(lines).hasSize(2).endsWith("cleared secret-not-loaded secret/shop on edge-0");

    log.accept("edge-0", RAISED);
    log.accept("edge-0", CLEARED);
    assertThat(lines).hasSize(4);
  }

  @Test
  void aClearingThatWasNeverSeenRaisedIsReportedOnce() {
    log.accept("a", CLEARED);
    log.accept("b", CLEARED);
    assertThat(lines).containsExactly("cleared secret-not-loaded secret/shop on a");
  }

  @Test
  void anUnknownClearingDoesNotEndAProblemThatAnotherProxyHas() {
    log.accept("a", RAISED);
    log.accept("b", CLEARED);
    assertThat(lines).hasSize(1);
  }

  @Test
  void aRestoredProblemEndsWithItsLastProxy() {
    List<Finding> findings =
        List.of(
            new Finding(
                FindingCode.SECRET_NOT_LOADED,
                Severity.ERROR,
                SHOP,
                List.of(),
                List.of(),
                "",
                "",
                List.of(),
                Instant.EPOCH));
    log.restore("a", findings);
    log.restore("b", findings);
    log.accept("a", CLEARED);
    log.accept("b", CLEARED);
    assertThat(lines).containsExactly("cleared secret-not-loaded secret/shop on b");
  }

  @Test
  void aProblemLeavesWithItsLastProxy() {
    log.accept("a", RAISED);
    log.accept("b", RAISED);
    log.forget("a");
    log.forget("b");
    assertThat(lines)
        .hasSize(2)
        .endsWith("gone secret-not-loaded secret/shop: b is no longer watched");
  }

  @Test
  void otherTransitionsAreQuiet() {
    log.accept(
        "a",
        List.of(
            new Transition(
                Instant.EPOCH,
                Transition.Kind.RESOURCE,
                SHOP,
                null,
                null,
                "failed",
                "",
                null,
                null)));
    assertThat(lines).isEmpty();
  }

  @Test
  void controlCharactersAreEscaped() {
    log.accept("a\r", finding(null, "error", "x\ny\033[2J" + Character.toString(0x202e) + "é"));
    assertThat(lines)
        .containsExactly(
            "error secret-not-loaded secret/shop on a\\u000d: x\\ny\\u001b[2J\\u202eé");
  }

  private static List<Transition> finding(String from, String to, String message) {
    return List.of(
        new Transition(
            Instant.EPOCH,
            Transition.Kind.FINDING,
            SHOP,
            FindingCode.SECRET_NOT_LOADED,
            from,
            to,
            message,
            null,
            null));
  }
}
