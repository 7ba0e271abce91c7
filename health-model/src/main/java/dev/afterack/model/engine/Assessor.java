package dev.afterack.model.engine;

import dev.afterack.model.Assessment;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Policy;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Verdict;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.analysis.HeldCertificates;
import dev.afterack.model.analysis.Stocktaking;
import dev.afterack.model.analysis.StoppedListeners;
import dev.afterack.model.analysis.Upstreams;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.rules.Rules;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One assessment of one proxy. Use it through {@link dev.afterack.model.HealthModel}. */
public final class Assessor {
  public static final Pattern STAT_FILTER =
      Pattern.compile(
          Stream.of(
                  Rules.ALL.stream().flatMap(rule -> rule.stats().stream()),
                  Syncs.STATS.stream(),
                  Provenances.STATS.stream(),
                  StoppedListeners.STATS.stream())
              .flatMap(patterns -> patterns)
              .distinct()
              .collect(Collectors.joining("|")));

  private final Memory memory;
  private final Evidence evidence;
  private final Instant now;
  private final @Nullable AdminEvidence admin;
  private final boolean restarted;
  private final Memory.Poll earlier;
  private final Scene scene;
  private final Sightings sightings;
  private final Report report = new Report();

  public Assessor(Memory memory, Evidence evidence, Policy policy, Instant now) {
    this.memory = memory;
    this.evidence = evidence;
    this.now = now;
    this.admin = evidence.admin().latest();
    Instant knownStart = memory.keepsake().processStart();
    this.restarted =
        admin != null && knownStart != null && !knownStart.equals(admin.process().startedAt());
    this.earlier = pollBefore();
    Footing footing = memory.footing();
    this.scene =
        new Scene(
            evidence,
            earlier.admin(),
            // Shared links need contents that are interned, and a snapshot's are not.
            footing == null || evidence.saved() ? null : footing.graph(),
            new Notes(earlier.notes()),
            policy,
            STAT_FILTER,
            now);
    this.sightings = new Sightings(restarted ? Map.of() : memory.sightings(), scene);
  }

  /** The rules always start from the poll before, so assessing one read twice changes nothing. */
  private Memory.Poll pollBefore() {
    if (restarted) {
      return new Memory.Poll(null, Map.of());
    }
    AdminEvidence assessed = memory.latest().admin();
    boolean sameRead =
        admin != null && assessed != null && admin.readAt().equals(assessed.readAt());
    return sameRead ? memory.earlier() : memory.latest();
  }

  public Outcome assess() {
    String unknown = whyUnknown();
    (unknown != null ? Rules.WITHOUT_EVIDENCE : scene.isGrpc() ? Rules.GRPC : Rules.ALL)
        .forEach(rule -> rule.check(scene, report));
    Ruling ruling = new Ruling(scene, report, sightings, memory, restarted, unknown != null);
    States.Resolved resolved =
        unknown == null
            ? new States(
                    scene,
                    report,
                    ruling,
                    memory,
                    new Provenances(scene, !restarted, ruling.findings()))
                .resolve()
            : new States.Resolved(
                States.withoutEvidence(memory.assessment(), unknown, now), memory.footing());
    SortedMap<ResourceKey, ResourceStatus> resources = resolved.resources();
    ReadinessLatch latch =
        new ReadinessLatch(scene, restarted ? Map.of() : memory.keepsake().notes());
    Readiness readiness = latch.update(unknown == null || isIdleGrpc(), resources, ruling);
    Verdicts.Judged judged =
        unknown != null
            ? new Verdicts.Judged(Verdict.UNKNOWN, unknown)
            : Verdicts.judge(scene, ruling, resources, false);
    Intent intent = evidence.csds().latest();
    Intent fresh = scene.intent();

    Assessment assessment =
        new Assessment(
            judged.verdict(),
            judged.reason(),
            Syncs.of(scene, unknown == null),
            admin == null ? null : admin.readAt(),
            intent == null ? null : intent.readAt(),
            freshUntil(),
            admin == null ? null : admin.process(),
            whyNotLive(latch),
            ruling.findings(),
            resources,
            ruling.awaited(),
            asBefore(Assessment::visibility, Visibility.of(scene, report)),
            unknown == null
                ? asBefore(Assessment::certificates, HeldCertificates.byName(scene))
                : Map.of(),
            unknown == null ? asBefore(Assessment::upstreams, Upstreams.of(scene)) : Map.of(),
            asBefore(Assessment::readiness, readiness),
            sightings.wantsAnotherLook(),
            ruling.doubted(),
            fresh == null ? null : fresh.resources(),
            new Stocktaking(scene, resources, ruling.findings(), ruling.doubted())
                .inventory(memory.assessment(), unknown));
    return remember(assessment, ruling, latch, resolved.footing());
  }

  private <T> T asBefore(Function<Assessment, T> part, T now) {
    Assessment last = memory.assessment();
    return last == null ? now : olderIfEqual(part.apply(last), now);
  }

  /** What lives until the next poll is costly garbage, and the older object is paid for. */
  private static <T> T olderIfEqual(T older, T newer) {
    return newer.equals(older) ? older : newer;
  }

  private Outcome remember(
      Assessment assessment, Ruling ruling, ReadinessLatch latch, @Nullable Footing footing) {
    boolean known = assessment.verdict() != Verdict.UNKNOWN;
    Map<String, String> kept =
        new HashMap<>(
            known ? scene.notes().kept() : restarted ? Map.of() : memory.keepsake().notes());
    ruling.writeNotes(kept);
    latch.writeNotes(kept);
    Verdict recorded =
        known
            ? Verdicts.judge(scene, ruling, assessment.resources(), true).verdict()
            : Verdict.UNKNOWN;
    Chronicle chronicle = new Chronicle(memory, assessment, scene);
    Keepsake keepsake =
        olderIfEqual(memory.keepsake(), chronicle.record(recorded, restarted, kept));
    Memory.Poll latest =
        known
            ? new Memory.Poll(admin, olderIfEqual(memory.latest().notes(), scene.notes().all()))
            : restarted ? earlier : memory.latest();
    Memory next =
        new Memory(
            keepsake,
            assessment,
            latest,
            known || restarted ? earlier : memory.earlier(),
            sightings.remembered(!known),
            footing);
    return new Outcome(
        assessment,
        next,
        chronicle.differs(keepsake),
        chronicle.transitions(),
        chronicle.applied());
  }

  /**
   * Null if there is fresh evidence from the source that counts: the admin API, where it is polled.
   */
  private @Nullable String whyUnknown() {
    if (isIdleGrpc()) {
      return "The application reports no xDS subscription: its xds: channels are idle or not yet used, or it has no xDS bootstrap.";
    }
    if (evidence.admin().configured()) {
      return admin != null && scene.isFresh(admin.readAt())
          ? null
          : silence(evidence.admin(), "the admin API");
    }
    if (scene.intent() != null) {
      return null;
    }
    Intent intent = evidence.csds().latest();
    return intent != null && scene.isFresh(intent.readAt())
        ? "The control plane no longer lists it."
        : silence(evidence.csds(), "CSDS");
  }

  private boolean isIdleGrpc() {
    return admin != null
        && scene.isGrpc()
        && scene.isFresh(admin.readAt())
        && GrpcCache.of(scene).isEmpty();
  }

  private static String silence(Feed<?> feed, String source) {
    PollFailure failure = feed.failure();
    if (failure != null) {
      return Sentences.capitalized(failure.message());
    }
    String silence =
        feed.latest() == null
            ? Assessment.FIRST_POLL + source + "."
            : "No answer from " + source + " within three intervals.";
    return feed.stretch() == null ? silence : silence + " " + feed.stretch().effect();
  }

  /**
   * A refused page, or a first look at CSDS, may yet show a fault, so traffic waits for them.
   * Readiness does not.
   */
  private @Nullable String whyNotLive(ReadinessLatch latch) {
    Feed<Intent> csds = evidence.csds();
    String why = latch.whyNotLive();
    String unread = UnreadPages.of(scene);
    if (unread != null) {
      return why == null ? unread : why + " " + unread;
    }
    return why == null && csds.awaitsFirstPoll() ? silence(csds, "CSDS") : why;
  }

  private Instant freshUntil() {
    Intent intent = scene.intent();
    Instant readAt =
        admin != null
            ? admin.readAt()
            : intent != null && !evidence.admin().configured() ? intent.readAt() : null;
    return readAt == null ? Instant.EPOCH : readAt.plus(scene.policy().freshness());
  }
}
