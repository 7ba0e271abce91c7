package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Verdict;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Intended;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one kind of gate asks of each proxy. */
interface Question {

  /** One proxy's answer. */
  record Reply(GateStatus status, String reason, @Nullable Instant passesAt) {
    static final Reply PASS = new Reply(GateStatus.PASS, "", null);

    static Reply of(GateStatus status, String reason) {
      return new Reply(status, reason, null);
    }

    /** Null if the resource is effective. */
    static @Nullable Reply unlessEffective(ResourceKey key, @Nullable ResourceStatus status) {
      String name = Sentences.capitalized(key.described());
      if (status == null) {
        return of(GateStatus.PENDING, name + " is not on this proxy.");
      }
      ResourceState state = status.state();
      if (state == ResourceState.EFFECTIVE) {
        return null;
      }
      boolean namesItself = status.reason().startsWith(name);
      return of(
          state.isFault()
              ? GateStatus.FAIL
              : state == ResourceState.PENDING ? GateStatus.PENDING : GateStatus.UNKNOWN,
          namesItself ? status.reason() : name + " is " + state.word() + ". " + status.reason());
    }

    /** Null if Envoy is taking traffic. */
    static @Nullable Reply unlessLive(Assessment assessment) {
      String why = assessment.notLive();
      if (why == null) {
        return null;
      }
      if (assessment.readiness().down() != null) {
        return of(GateStatus.FAIL, why);
      }
      return of(
          assessment.verdict() == Verdict.CONVERGING ? GateStatus.PENDING : GateStatus.UNKNOWN,
          why);
    }

    /** Null unless a fault that may involve the resource awaits its second read. */
    static @Nullable Reply whileInDoubt(Assessment assessment, ResourceKey key) {
      return assessment.doubted().contains(key)
          ? of(
              GateStatus.PENDING, "A fault that involves " + key.described() + " is being checked.")
          : null;
    }

    /** Whether what Envoy refused has a successor that it has not answered yet. */
    static boolean isBeingReplaced(Assessment assessment, ResourceStatus status) {
      Intended next =
          assessment.intended() == null ? null : assessment.intended().get(status.key());
      return status.state() == ResourceState.REJECTED
          && next != null
          && (next.delivery() == Intended.Delivery.SENT
              || next.delivery() == Intended.Delivery.NOT_SENT);
    }

    Reply with(String more) {
      return more.isEmpty() ? this : new Reply(status, reason + " " + more, passesAt);
    }

    /** What is wrong with the contents before is no reason to give up on the next. */
    Reply aboutOtherContents() {
      return of(GateStatus.PENDING, "The wanted contents have not arrived. " + reason);
    }
  }

  /** The resources that it names. Unless proxies are picked, it asks those that these concern. */
  List<ResourceKey> resources();

  /** Whether a proxy without fresh evidence is unknown, without being asked. */
  default boolean needsFreshEvidence() {
    return true;
  }

  /** Readies the question for one decision, which may look at the rest of the fleet. */
  Function<Assessment, Reply> prepare(Collection<Proxy> fleet, Predicate<Proxy> asked, Instant now);
}
