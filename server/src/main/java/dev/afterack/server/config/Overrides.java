package dev.afterack.server.config;

import dev.afterack.model.FindingCode;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.SeverityOverride;
import dev.afterack.model.Word;
import java.util.List;
import java.util.function.Function;

/** The {@code overrides} list of the config file. */
final class Overrides {
  private static final String IGNORE = "ignore";
  private static final String SEVERITY = "one of error, warning, info, " + IGNORE;

  private Overrides() {}

  static List<SeverityOverride> read(ConfigNode list) {
    return list.items().stream().map(Overrides::one).toList();
  }

  private static SeverityOverride one(ConfigNode item) {
    item.withKeys("code", "severity", "selector", "resource", "reason");
    return new SeverityOverride(
        item.get("code").required("a finding code", text -> Word.parse(FindingCode.class, text)),
        narrowing(item, "selector", "LABEL=VALUE,...", Selector::parse, Selector.ALL),
        narrowing(
            item,
            "resource",
            "TYPE/NAME, with * for any text",
            SeverityOverride::checkPattern,
            SeverityOverride.ANY_RESOURCE),
        item.get("severity").required(SEVERITY, Overrides::severity),
        item.get("reason").required("why, for whoever is on call", Overrides::reason));
  }

  /** A key without a value is refused: it would widen the override to everything. */
  static <T> T narrowing(
      ConfigNode item, String key, String expected, Function<String, T> parser, T everything) {
    return item.entries().containsKey(key) ? item.get(key).required(expected, parser) : everything;
  }

  private static Severity severity(String text) {
    try {
      return text.equalsIgnoreCase(IGNORE) ? Severity.INFO : Word.parse(Severity.class, text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("(expected: " + SEVERITY + ")", e);
    }
  }

  private static String reason(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the reason is empty");
    }
    return text.strip();
  }
}
