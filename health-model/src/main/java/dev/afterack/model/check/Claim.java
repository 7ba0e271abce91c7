package dev.afterack.model.check;

import dev.afterack.model.Finding;
import dev.afterack.model.Finding.Excerpt;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Problem;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.SeverityOverride;
import dev.afterack.model.evidence.Intent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A fault that a rule sees in one poll. It becomes a finding once a later read shows it too, since
 * a poll is not atomic. Until then the resources that it marks are pending.
 */
public final class Claim {
  /** The source of an excerpt that comes from the control plane. */
  public static final String CSDS = "CSDS";

  private static final int MAX_EXCERPT = 4_000;

  private final Problem problem;
  private final String message;
  private final Set<ResourceKey> related = new LinkedHashSet<>();
  private final Set<ResourceKey> impact = new TreeSet<>();
  private final Set<String> culprits = new HashSet<>();
  private final List<Map.Entry<String, String>> excerpts = new ArrayList<>();
  private final List<Mark> marks = new ArrayList<>();
  private Severity severity;
  private String fix = "";
  private @Nullable Grace grace;
  private boolean restsOnIntent;

  /**
   * A wait before the claim counts.
   *
   * @param token the wait starts again when this changes
   * @param reason what is shown meanwhile
   */
  public record Grace(String token, String reason) {}

  /** The message is one sentence on what is wrong and what traffic gets. */
  public Claim(FindingCode code, ResourceKey subject, String message) {
    this.problem = new Problem(code, subject);
    this.message = Sentences.capitalized(message);
    this.severity = code.severity();
  }

  public Claim severity(Severity judged) {
    severity = judged;
    return this;
  }

  public Severity severity() {
    return severity;
  }

  /** Applies the user's severity, and shows their reason among the evidence. */
  public void overrideWith(SeverityOverride override) {
    excerpt(
        "config file",
        severity.word()
            + " overridden to "
            + override.severity().word()
            + ": "
            + override.reason());
    severity = override.severity();
  }

  public Claim fix(String advice) {
    fix = advice;
    return this;
  }

  public Claim related(Collection<ResourceKey> keys) {
    keys.stream().filter(key -> key.type() != ResourceType.PROXY).forEach(related::add);
    return this;
  }

  /** Adds to the impact, which holds the subject's dependents anyway. */
  public Claim impact(Collection<ResourceKey> keys) {
    impact.addAll(keys);
    return this;
  }

  /** Names one of the {@linkplain Finding#culprits plugins at fault} in the subject. */
  public Claim culprit(String plugin) {
    culprits.add(plugin);
    return this;
  }

  /** Adds evidence, unless the text is empty. */
  public Claim excerpt(String source, String text) {
    if (!text.isEmpty()) {
      excerpts.add(Map.entry(source, Sentences.shortened(text.strip(), MAX_EXCERPT)));
    }
    return this;
  }

  /** Gives the subject a state, with the message as its reason. */
  public Claim state(ResourceState state) {
    return mark(problem.resource(), state, message);
  }

  public Claim mark(ResourceKey key, ResourceState state, String reason) {
    marks.add(new Mark(key, state, reason));
    return this;
  }

  /** Makes it count only once it has lasted for the grace period with the same token. */
  public Claim afterGrace(String token, String reason) {
    grace = new Grace(token, reason);
    return this;
  }

  /** Says that only CSDS shows it: a second CSDS read must confirm it, and an outage keeps it. */
  public Claim fromIntent() {
    restsOnIntent = true;
    return this;
  }

  public List<ResourceKey> related() {
    return List.copyOf(related);
  }

  public Problem problem() {
    return problem;
  }

  public String message() {
    return message;
  }

  public List<Mark> marks() {
    return Collections.unmodifiableList(marks);
  }

  public @Nullable Grace grace() {
    return grace;
  }

  public boolean restsOnIntent() {
    return restsOnIntent;
  }

  public Finding toFinding(Scene scene, Instant since) {
    ResourceKey subject = problem.resource();
    Set<ResourceKey> affected = new TreeSet<>(impact);
    affected.addAll(scene.graph().dependents(subject));
    Intent intent = scene.intent();
    List<Excerpt> evidence = new ArrayList<>();
    for (Map.Entry<String, String> excerpt : excerpts) {
      Instant at =
          intent != null && excerpt.getKey().equals(CSDS)
              ? intent.readAt()
              : scene.admin().readAt();
      evidence.add(new Excerpt(excerpt.getKey(), excerpt.getValue(), at));
    }
    List<ResourceKey> others = related.stream().filter(key -> !key.equals(subject)).toList();
    return new Finding(
        problem.code(),
        severity,
        subject,
        others,
        List.copyOf(affected),
        message,
        fix,
        evidence,
        since,
        culprits);
  }
}
