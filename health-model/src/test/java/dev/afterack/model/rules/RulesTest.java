package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FindingCode;
import dev.afterack.model.check.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** One rule is one class, one test and one page, all under the name of its code. */
class RulesTest {
  @Test
  void everyCodeHasExactlyOneRule() {
    assertThat(Rules.ALL).extracting(Rule::code).containsExactlyInAnyOrder(FindingCode.values());
  }

  @Test
  void everyRuleHasItsTestAndItsPage() throws IOException {
    Path root = Path.of(System.getProperty("afterack.root"));
    for (Rule rule : Rules.ALL) {
      assertThat(rule.getClass().getSimpleName())
          .isEqualToIgnoringCase(rule.code().word().replace("-", ""));
      assertThat(
              root.resolve(
                  "health-model/src/test/java/"
                      + rule.getClass().getName().replace('.', '/')
                      + "Test.java"))
          .exists();
      assertThat(Files.readString(root.resolve(rule.code().docs())))
          .contains("## Cause", "## Evidence", "## Fix", "## Limits");
      assertThat(Files.readString(root.resolve("docs/findings/README.md")))
          .contains("(" + rule.code().word() + ".md)");
    }
  }
}
