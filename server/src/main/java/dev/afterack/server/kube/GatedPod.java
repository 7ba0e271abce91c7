package dev.afterack.server.kube;

import dev.afterack.collector.kube.Pod;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Decides one pod's condition. To grant it takes a read that is surely of this pod. To withdraw it
 * takes more than Afterack's own doubt, since Afterack must never take a fleet down.
 */
final class GatedPod {
  /** What the condition should be. */
  record Ruling(boolean ready, String reason, String message) {}

  /**
   * The pod's proxy at one moment.
   *
   * @param readAt when the latest poll began; null if that poll failed
   * @param siblingReadAt the latest good read among the other pods of its controller
   */
  record Look(GateAnswer answer, @Nullable Instant readAt, Instant siblingReadAt) {}

  private static final Ruling READY =
      new Ruling(true, "Ready", "Envoy is live, with its listeners loaded.");

  private Instant ownSince;
  private boolean hasPassed;
  private @Nullable Instant refusedSince;

  GatedPod(Instant now) {
    ownSince = now;
  }

  /** What was read until now may be of another pod. */
  void distrust(Instant now) {
    ownSince = now;
    refusedSince = null;
  }

  /** Null to leave the condition as it is. */
  @Nullable Ruling decide(Pod pod, Look look, Instant now) {
    if (!pod.running()) {
      // The kubelet has made the pod unready already. The next Envoy has to earn the condition.
      distrust(now);
      hasPassed = false;
      return new Ruling(false, "NotRunning", "Envoy's container is not running.");
    }
    GateAnswer answer = look.answer();
    String why = answer.failures().isEmpty() ? answer.reason() : answer.failures().get(0).reason();
    boolean granted = pod.condition() == Pod.Condition.TRUE;
    if (look.readAt() == null) {
      if (isSurelyRefusing(look, now)) {
        return new Ruling(false, "Down", why);
      }
      return granted || answer.pass() ? null : new Ruling(false, "Unknown", why);
    }
    refusedSince = null;
    if (look.readAt().isBefore(ownSince)) {
      return null;
    }
    hasPassed |= answer.pass();
    return switch (answer.status()) {
      case PASS -> READY;
      case FAIL -> new Ruling(false, "Down", why);
      // The gate latches, so after a pass only a new process is pending. Without that pass, it
      // may be a bad push to a ready Envoy while Afterack was away.
      case PENDING -> granted && !hasPassed ? null : new Ruling(false, "Pending", why);
      case UNKNOWN -> null;
    };
  }

  /** A wrong port or a rejecting network policy looks the same, but on all its siblings too. */
  private boolean isSurelyRefusing(Look look, Instant now) {
    if (look.answer().status() != GateStatus.FAIL || !hasPassed) {
      refusedSince = null;
      return false;
    }
    if (refusedSince == null) {
      refusedSince = now;
    }
    return look.siblingReadAt().isAfter(refusedSince);
  }
}
