package dev.afterack.samples.scenario;

import dev.afterack.samples.testbed.Await;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Everything that one Afterack must say at one point of a story. */
public final class Checkpoint {
  private final Story story;
  private final List<Expect> expected;
  private final Instant evidenceAfter;
  private final List<Expect> withdrawn = new ArrayList<>();
  private boolean startedLate;
  private boolean settled;

  /** Only evidence from after {@code evidenceAfter} counts, so an old pass is no pass. */
  public Checkpoint(Story story, Sources sources, List<Expect> expected, Instant evidenceAfter) {
    this.story = story;
    this.expected = expected.stream().filter(one -> one.appliesTo(sources)).toList();
    this.evidenceAfter = evidenceAfter;
  }

  /** For an Afterack that did not see the failure happen. */
  Checkpoint startedLate() {
    startedLate = true;
    return this;
  }

  /** Nothing may be on its way any more, and nothing may be left of {@code earlier}. */
  public Checkpoint settledAfter(List<Expect> earlier) {
    settled = true;
    withdrawn.addAll(earlier);
    return this;
  }

  /** Waits until Afterack says it all at once, and returns that view of the story's proxies. */
  public List<ProxyView> await(String who, AfterackApi api) {
    var last = new AtomicReference<>("");
    return Await.value(
        () -> who + ":\n" + last.get() + "\nIt says:\n" + lines(ofStory(api.proxies())),
        () -> {
          List<ProxyView> proxies = ofStory(api.proxies());
          List<String> unmet = unmet(proxies);
          last.set(lines(unmet));
          return unmet.isEmpty() ? Optional.of(proxies) : Optional.empty();
        });
  }

  boolean requiresAFinding() {
    return expected.stream()
        .anyMatch(one -> one instanceof ExpectedFinding && one.isRequired(startedLate));
  }

  boolean allows(Finding finding) {
    return !finding.isAlarm()
        || about(finding.proxy(), ExpectedFinding.class).anyMatch(one -> one.names(finding));
  }

  private List<ProxyView> ofStory(List<ProxyView> all) {
    return all.stream()
        .filter(
            proxy ->
                proxy.id().equals(story.proxyId())
                    || story.envoys().stream()
                        .anyMatch(
                            envoy ->
                                proxy.id().equals(envoy.nodeId())
                                    || proxy.id().endsWith(envoy.admin().target())))
        .toList();
  }

  private List<String> unmet(List<ProxyView> proxies) {
    List<String> unmet = new ArrayList<>();
    if (proxies.isEmpty() || proxies.size() < story.envoys().size()) {
      unmet.add("it knows " + proxies.size() + " of " + story.envoys().size() + " proxies");
    }
    for (Expect one : expected) {
      if (proxies.stream().noneMatch(proxy -> one.isAbout(proxy.id(), story))) {
        unmet.add("it knows no proxy " + one.proxyIn(story));
      }
    }
    proxies.forEach(proxy -> unmet(proxy).forEach(what -> unmet.add(proxy.id() + ": " + what)));
    return unmet;
  }

  /** In steps, cheapest first, since most rounds of waiting end at the first. */
  private List<String> unmet(ProxyView proxy) {
    boolean fresh = proxy.hasEvidenceAfter(evidenceAfter) && !proxy.verdict().equals("unknown");
    if (!fresh && !expectsOwnGate(proxy, "unknown")) {
      return List.of("no fresh evidence");
    }
    List<String> unmet = new ArrayList<>();
    proxy.findings().stream()
        .filter(finding -> !allows(finding))
        .forEach(finding -> unmet.add("unexpected " + finding));
    required(proxy, ExpectedFinding.class).forEach(one -> unmet.addAll(one.unmet(proxy)));
    if (unmet.isEmpty()) {
      required(proxy, Expect.class).forEach(one -> unmet.addAll(one.unmet(proxy)));
      unmet.addAll(usualGate(proxy));
    }
    if (unmet.isEmpty() && settled) {
      unmet.addAll(leftovers(proxy));
    }
    return unmet;
  }

  private List<String> usualGate(ProxyView proxy) {
    if (about(proxy.id(), ExpectedGate.class).findAny().isPresent()) {
      return List.of();
    }
    boolean failing = proxy.findings().stream().anyMatch(f -> f.severity().equals("error"));
    boolean refusesPage = proxy.field("visibility").toString().contains("admin.allow_paths");
    return Expect.gate(failing ? "fail" : refusesPage ? "unknown" : "pass").unmet(proxy);
  }

  private List<String> leftovers(ProxyView proxy) {
    List<String> left = new ArrayList<>();
    if (proxy.findings().stream().noneMatch(Finding::isAlarm)) {
      if (!proxy.verdict().equals("ok")
          && about(proxy.id(), ExpectedField.class).noneMatch(ExpectedField::isVerdict)) {
        left.add("the verdict should be ok");
      }
      for (String severity : List.of("error", "warning")) {
        if (proxy.metric("xds_findings", Map.of("severity", severity)) > 0) {
          left.add("xds_findings still counts severity " + severity);
        }
      }
    }
    List<String> restated =
        about(proxy.id(), ExpectedState.class).map(ExpectedState::resource).toList();
    for (Expect one : withdrawn) {
      if (one instanceof ExpectedState state
          && one.isAbout(proxy.id(), story)
          && !restated.contains(state.resource())) {
        left.addAll(state.leftover(proxy));
      }
    }
    return left;
  }

  private boolean expectsOwnGate(ProxyView proxy, String status) {
    return about(proxy.id(), ExpectedGate.class).anyMatch(gate -> gate.is(status));
  }

  private <T extends Expect> Stream<T> required(ProxyView proxy, Class<T> kind) {
    return about(proxy.id(), kind).filter(one -> one.isRequired(startedLate));
  }

  private <T extends Expect> Stream<T> about(String proxy, Class<T> kind) {
    return expected.stream()
        .filter(one -> kind.isInstance(one) && one.isAbout(proxy, story))
        .map(kind::cast);
  }

  private static String lines(List<?> items) {
    return String.join("\n", items.stream().map(Object::toString).toList())
        .indent(2)
        .stripTrailing();
  }
}
