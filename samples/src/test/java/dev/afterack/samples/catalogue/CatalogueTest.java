package dev.afterack.samples.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.Catalogue;
import dev.afterack.samples.scenario.EnvoyTooOldException;
import dev.afterack.samples.scenario.Scenario;
import dev.afterack.samples.scenario.ScenarioRunner;
import dev.afterack.samples.testbed.Protocol;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Plays the catalogue on real Envoys. {@code -Dscenario=REGEX} picks scenarios by name or family,
 * and {@code -Dprotocol=delta} or {@code state_of_the_world} one protocol.
 */
class CatalogueTest {
  @Test
  void namesAreUniqueAndFitACommandLine() {
    assertThat(Catalogue.all())
        .isNotEmpty()
        .extracting(Scenario::name)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z0-9]+(-[a-z0-9]+)*"));
  }

  @TestFactory
  @Execution(ExecutionMode.CONCURRENT)
  Stream<DynamicTest> afterackIsRight() {
    RealParts.needEnvoy();
    var picked = Pattern.compile(System.getProperty("scenario", ".*")).asMatchPredicate();
    String onlyProtocol = System.getProperty("protocol");
    List<Scenario> scenarios =
        Catalogue.all().stream()
            .filter(scenario -> picked.test(scenario.name()) || picked.test(scenario.family()))
            .toList();
    List<Protocol> protocols =
        Arrays.stream(Protocol.values())
            .filter(one -> onlyProtocol == null || one.name().equalsIgnoreCase(onlyProtocol))
            .toList();
    assertThat(scenarios).as("the scenarios that -Dscenario picks").isNotEmpty();
    assertThat(protocols).as("the protocols that -Dprotocol picks").isNotEmpty();
    return protocols.stream()
        .flatMap(
            protocol ->
                scenarios.stream()
                    // gRPC has no delta xDS.
                    .filter(
                        scenario ->
                            protocol != Protocol.DELTA || !scenario.family().equals("Proxyless"))
                    .map(
                        scenario ->
                            dynamicTest(
                                scenario.name() + " on " + protocol,
                                () -> play(scenario, protocol))));
  }

  private static void play(Scenario scenario, Protocol protocol) {
    try {
      ScenarioRunner.run(scenario, protocol);
    } catch (EnvoyTooOldException e) {
      Assumptions.abort(scenario.name() + " " + e.getMessage());
    }
  }
}
