package dev.afterack.samples.scenario;

import dev.afterack.samples.testbed.ResourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A finding, in the API and in {@code xds_findings}. */
public final class ExpectedFinding extends Expect {
  private final String code;
  private final String severity;
  private final List<String> words = new ArrayList<>();
  private final List<String> related = new ArrayList<>();
  private final List<String> impact = new ArrayList<>();
  private @Nullable String subject;

  ExpectedFinding(String code, String severity) {
    this.code = code;
    this.severity = severity;
  }

  public ExpectedFinding on(ResourceType type, String name) {
    subject = type.word() + " " + name;
    return this;
  }

  /** The message holds each of these, in either case. */
  public ExpectedFinding saying(String... phrases) {
    words.addAll(List.of(phrases));
    return this;
  }

  public ExpectedFinding related(ResourceType type, String name) {
    related.add(type.word() + " " + name);
    return this;
  }

  public ExpectedFinding impact(ResourceType type, String name) {
    impact.add(type.word() + " " + name);
    return this;
  }

  boolean names(Finding finding) {
    return finding.code().equals(code)
        && finding.severity().equals(severity)
        && (subject == null ? finding.isOnProxy() : finding.subject().equals(subject));
  }

  @Override
  List<String> unmet(ProxyView proxy) {
    List<Finding> candidates = proxy.findings().stream().filter(this::names).toList();
    if (candidates.isEmpty()) {
      return List.of("no " + this);
    }
    if (candidates.stream().noneMatch(this::hasDetails)) {
      return List.of(
          "%s should say %s, with related %s and impact %s"
              .formatted(this, words, related, impact));
    }
    if (proxy.metric("xds_findings", Map.of("code", code, "severity", severity)) < 1) {
      return List.of("xds_findings does not count " + this);
    }
    return List.of();
  }

  private boolean hasDetails(Finding finding) {
    return words.stream().allMatch(phrase -> ProxyView.says(finding.message(), phrase))
        && finding.related().containsAll(related)
        && finding.impact().containsAll(impact);
  }

  @Override
  public String toString() {
    return severity + " " + code + " on " + (subject == null ? "the proxy" : subject);
  }
}
