package dev.afterack.alerts;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.SeverityOverride;
import dev.afterack.model.Word;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks findings, for a route or a silence. Every part must hold.
 *
 * @param severities empty for any
 * @param codes finding codes, or those that only an {@link Alert} has; empty for any
 * @param resource {@code TYPE/NAME}, in which {@code *} stands for any text
 * @param proxies a {@link Selector} over the labels of the proxy; null for any
 */
public record AlertMatcher(
    Set<Severity> severities, Set<String> codes, String resource, @Nullable Selector proxies) {
  public static final AlertMatcher ANY =
      new AlertMatcher(Set.of(), Set.of(), SeverityOverride.ANY_RESOURCE, null);

  /** Refuses an unknown code or resource type, with the value and what was expected. */
  public AlertMatcher {
    severities = Collections.unmodifiableSet(new TreeSet<>(severities));
    codes =
        Collections.unmodifiableSet(
            new TreeSet<>(codes.stream().map(AlertMatcher::checkCode).toList()));
    resource = SeverityOverride.checkPattern(resource);
  }

  /**
   * Returns the code as alerts spell it.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static String checkCode(String code) {
    return Stream.of(Alert.PROXIES_UNKNOWN, Alert.SOURCE_FAILING)
        .filter(code::equalsIgnoreCase)
        .findFirst()
        .orElseGet(() -> Word.parse(FindingCode.class, code).word());
  }

  boolean matchesProblem(String code, ResourceKey subject, Severity severity) {
    return (severities.isEmpty() || severities.contains(severity))
        && (codes.isEmpty() || codes.contains(code))
        && SeverityOverride.matches(resource, subject);
  }

  boolean matchesProxy(Map<String, String> labels) {
    return proxies == null || proxies.matches(labels);
  }
}
