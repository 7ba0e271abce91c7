package dev.afterack.model.evidence;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.StringMatcher;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.function.Function;

/** The bootstrap's {@code stats_matcher}, which says whether an absent stat is zero or hidden. */
public final class StatsMatcher {
  private static final StatsMatcher NOTHING = new StatsMatcher(true, List.of());
  private static final Function<Value, StatsMatcher> FROM_BOOTSTRAP = StatsMatcher::read;

  private final boolean inclusive;
  private final List<StringMatcher> patterns;

  private StatsMatcher(boolean inclusive, List<StringMatcher> patterns) {
    this.inclusive = inclusive;
    this.patterns = patterns;
  }

  /** Without the bootstrap, no stat is known to be admitted. */
  public static StatsMatcher of(EnvoyProcess process) {
    Content bootstrap = process.bootstrap();
    return bootstrap == null ? NOTHING : bootstrap.derived(FROM_BOOTSTRAP);
  }

  private static StatsMatcher read(Value bootstrap) {
    Value matcher = bootstrap.at("stats_config", "stats_matcher");
    if (matcher.get("reject_all").isTrue()) {
      return NOTHING;
    }
    boolean inclusive = matcher.has("inclusion_list");
    Value patterns = matcher.at(inclusive ? "inclusion_list" : "exclusion_list", "patterns");
    return new StatsMatcher(inclusive, patterns.items().stream().map(StringMatcher::of).toList());
  }

  public boolean admitsEverything() {
    return !inclusive && patterns.isEmpty();
  }

  /** Whether Envoy surely keeps this stat. A pattern that we cannot evaluate counts against it. */
  public boolean admits(String name) {
    for (StringMatcher pattern : patterns) {
      if (pattern.test(name).orElse(!inclusive)) {
        return inclusive;
      }
    }
    return !inclusive;
  }
}
