package dev.afterack.model;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.inventory.Inventory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is concluded about one proxy at one time.
 *
 * @param reason why the verdict is what it is; for {@code unknown}, the cause
 * @param adminReadAt when the latest successful read of the admin API began
 * @param csdsReadAt when the latest successful read of CSDS began
 * @param freshUntil after this the evidence is too old to pass anything
 * @param notLive why Envoy is not known to be taking traffic, or to be fit to; null if it is
 * @param findings worst first; while the verdict is unknown, the last known ones
 * @param awaited what holds traffic back without being a finding yet, with the reason
 * @param certificates each loaded leaf, and each loaded bundle's last CA to expire, by the name of
 *     its secret; outside SDS, by its path, or else by its listener's or cluster's type and name
 * @param upstreams by the name of each active cluster
 * @param wantsAnotherLook whether a fault or proof awaits a second read, so an early poll pays
 * @param doubted what is involved in a fault that awaits its second read
 * @param intended what the control plane means it to have, or it asks for; null if not known
 * @param inventory while the verdict is unknown, what was last seen, with every state unknown
 */
public record Assessment(
    Verdict verdict,
    String reason,
    Sync sync,
    @Nullable Instant adminReadAt,
    @Nullable Instant csdsReadAt,
    Instant freshUntil,
    @Nullable EnvoyProcess process,
    @Nullable String notLive,
    List<Finding> findings,
    SortedMap<ResourceKey, ResourceStatus> resources,
    SortedMap<ResourceKey, String> awaited,
    List<BlindSpot> visibility,
    Map<String, Certificate> certificates,
    Map<String, Upstream> upstreams,
    Readiness readiness,
    boolean wantsAnotherLook,
    Set<ResourceKey> doubted,
    @Nullable Map<ResourceKey, Intended> intended,
    Inventory inventory) {

  /** How the reason begins until a proxy's first poll has ended. */
  public static final String FIRST_POLL = "Waiting for the first answer from ";

  /** How {@code notLive} ends while a page that could show a fault is refused. */
  public static final String UNREAD_PAGE = " could not be read; visibility says what to allow.";

  /** With nothing in doubt, no intent and no inventory. */
  public Assessment(
      Verdict verdict,
      String reason,
      Sync sync,
      @Nullable Instant adminReadAt,
      @Nullable Instant csdsReadAt,
      Instant freshUntil,
      @Nullable EnvoyProcess process,
      @Nullable String notLive,
      List<Finding> findings,
      SortedMap<ResourceKey, ResourceStatus> resources,
      SortedMap<ResourceKey, String> awaited,
      List<BlindSpot> visibility,
      Map<String, Certificate> certificates,
      Map<String, Upstream> upstreams,
      Readiness readiness,
      boolean wantsAnotherLook) {
    this(
        verdict,
        reason,
        sync,
        adminReadAt,
        csdsReadAt,
        freshUntil,
        process,
        notLive,
        findings,
        resources,
        awaited,
        visibility,
        certificates,
        upstreams,
        readiness,
        wantsAnotherLook,
        Set.of(),
        null,
        Inventory.EMPTY);
  }

  /** Whether it is unknown only because its first poll has yet to end. */
  public boolean awaitsFirstPoll() {
    return verdict == Verdict.UNKNOWN && reason.startsWith(FIRST_POLL);
  }

  /** Whether it refuses a page that could show a fault, or what it holds. */
  public boolean lacksPage() {
    return notLive != null && notLive.endsWith(UNREAD_PAGE);
  }

  /** When the evidence behind the verdict was read: the proxy's own, where there is any. */
  public @Nullable Instant evidenceAt() {
    return adminReadAt != null ? adminReadAt : csdsReadAt;
  }

  /** What a resource cannot do its job without; nothing if the proxy lacks it. */
  public Stream<ResourceKey> needsOf(ResourceKey key) {
    return Stream.ofNullable(resources.get(key)).flatMap(status -> status.needs().stream());
  }
}
