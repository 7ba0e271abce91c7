package dev.afterack.server.replicas;

import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A proxy that no replica vouches for looks like one that does not answer. */
final class Unvouched {
  static final String REASON = "No replica of Afterack that is in touch with this one polls it.";

  private Unvouched() {}

  static Watched of(Watched last) {
    SourceStatus admin = last.admin();
    return new Watched(
        new Proxy(last.id(), last.proxy().labels(), unknown(last.assessment())),
        admin == null
            ? null
            : new SourceStatus(admin.kind(), admin.address(), admin.proxy(), null, null));
  }

  private static Assessment unknown(Assessment last) {
    SortedMap<ResourceKey, ResourceStatus> resources = new TreeMap<>(last.resources());
    resources.replaceAll((key, was) -> was.state().isFault() ? was : unverified(was));
    Readiness readiness = last.readiness();
    return new Assessment(
        Verdict.UNKNOWN,
        REASON,
        Sync.UNKNOWN,
        last.adminReadAt(),
        last.csdsReadAt(),
        Instant.EPOCH,
        last.process(),
        REASON,
        last.findings(),
        Collections.unmodifiableSortedMap(resources),
        last.awaited(),
        last.visibility(),
        Map.of(),
        Map.of(),
        // The latch stands: trouble with Afterack must not make a fleet unready.
        new Readiness(
            readiness.down(),
            null,
            readiness.latched(),
            readiness.latchedListeners(),
            readiness.waitingFor()),
        false,
        last.doubted(),
        null,
        last.inventory().withoutEvidence(REASON));
  }

  private static ResourceStatus unverified(ResourceStatus was) {
    return new ResourceStatus(
        was.key(),
        ResourceState.UNVERIFIED,
        false,
        REASON,
        was.version(),
        was.intendedVersion(),
        was.live(),
        was.intended(),
        was.since(),
        was.references(),
        was.needs(),
        was.provenance());
  }
}
