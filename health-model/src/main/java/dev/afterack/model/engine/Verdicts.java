package dev.afterack.model.engine;

import dev.afterack.model.Finding;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Statuses;
import dev.afterack.model.Verdict;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import java.util.List;
import java.util.Map;

/** The verdict on a proxy that has fresh evidence. */
final class Verdicts {
  record Judged(Verdict verdict, String reason) {}

  private Verdicts() {}

  /** With {@code ignoreChurn}, pending endpoints do not count: they would flood the history. */
  static Judged judge(
      Scene scene, Ruling ruling, Map<ResourceKey, ResourceStatus> resources, boolean ignoreChurn) {
    List<Finding> findings = ruling.findings();
    if (!findings.isEmpty() && findings.get(0).severity() != Severity.INFO) {
      Finding worst = findings.get(0);
      return new Judged(
          worst.severity() == Severity.ERROR ? Verdict.FAILING : Verdict.WARNING, worst.message());
    }
    if (scene.isStarting()) {
      return new Judged(Verdict.CONVERGING, "Envoy is still starting.");
    }
    List<ResourceStatus> unproven = Statuses.notEffective(resources);
    for (ResourceStatus status : unproven) {
      if (status.state() == ResourceState.PENDING
          && !(ignoreChurn && status.key().type() == ResourceType.ENDPOINTS)) {
        return new Judged(
            Verdict.CONVERGING,
            Sentences.capitalized(status.key().described()) + " is pending. " + status.reason());
      }
    }
    Intent intent = scene.intent();
    for (ResourceType type : ResourceType.values()) {
      Intended whole = intent == null ? null : intent.types().get(type);
      if (whole != null
          && whole.delivery() == Intended.Delivery.SENT
          && !(ignoreChurn && type == ResourceType.ENDPOINTS)) {
        return new Judged(
            Verdict.CONVERGING, "The latest " + type.noun() + " update has not been answered yet.");
      }
    }
    String doubt = ruling.awaited().get(ResourceKey.PROXY);
    if (doubt != null) {
      return new Judged(Verdict.CONVERGING, doubt);
    }
    return new Judged(
        Verdict.OK,
        (resources.size() - unproven.size())
            + " of "
            + Sentences.count(resources.size(), "resource")
            + " proven in effect, and no fault found.");
  }
}
