package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FindingCode;
import dev.afterack.model.check.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One rule is one class, one test, one scenario and one page, under the name of its code. */
class RulesTest {
  private static final Path ROOT = Path.of(System.getProperty("afterack.root"));

  @Test
  void everyCodeHasExactlyOneRule() {
    assertThat(Rules.ALL).extracting(Rule::code).containsExactlyInAnyOrder(FindingCode.values());
  }

  @Test
  void everyRuleIsNamedAfterItsCodeAndHasATest() {
    for (Rule rule : Rules.ALL) {
      assertThat(rule.getClass().getSimpleName())
          .isEqualToIgnoringCase(rule.code().word().replace("-", ""));
      String test = rule.getClass().getName().replace('.', '/') + "Test.java";
      assertThat(ROOT.resolve("health-model/src/test/java").resolve(test)).exists();
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyCodeHasItsPageAndItsRowInTheIndex(FindingCode code) throws IOException {
    assertThat(Files.readString(ROOT.resolve(code.docs())))
        .contains("## Cause", "## Evidence", "## Fix", "## Limits");
    String row = "| [`%1$s`](%1$s.md) | %2$s |".formatted(code.word(), code.severity().word());
    assertThat(Files.readString(ROOT.resolve("docs/findings/README.md")).contains(row))
        .as("docs/findings/README.md has a row that begins %s", row)
        .isTrue();
  }

  @Test
  void someScenarioExpectsEachCode() throws IOException {
    StringBuilder catalogue = new StringBuilder();
    try (Stream<Path> families =
        Files.list(ROOT.resolve("samples/src/main/java/dev/afterack/samples/catalogue"))) {
      for (Path family : families.toList()) {
        catalogue.append(Files.readString(family));
      }
    }
    assertThat(Stream.of(FindingCode.values()).map(FindingCode::word))
        .filteredOn(code -> catalogue.indexOf("error(\"" + code + "\")") < 0)
        .filteredOn(code -> catalogue.indexOf("warning(\"" + code + "\")") < 0)
        .as("the codes without a scenario")
        .isEmpty();
  }
}
