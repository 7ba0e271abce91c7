package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one kind of gate asks of each proxy. */
interface Question {

  /** One proxy's answer. */
  record Reply(GateStatus status, String reason, @Nullable Instant passesAt) {
    static final Reply PASS = new Reply(GateStatus.PASS, "", null);

    static Reply of(GateStatus status, String reason) {
      return new Reply(status, reason, null);
    }
  }

  /** The resources that it names. Unless proxies are picked, it asks those that these concern. */
  List<ResourceKey> resources();

  /** Whether a proxy without fresh evidence is unknown, without being asked. */
  default boolean needsFreshEvidence() {
    return true;
  }

  /** Readies the question for one decision, which may look at the rest of the fleet. */
  Function<Assessment, Reply> prepare(Collection<Proxy> fleet, Instant now);
}
