package dev.afterack.model.engine;

import dev.afterack.model.Provenance;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Intentions;
import dev.afterack.model.analysis.Refusals;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.Stats;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Which versions a resource's live contents stand for. Its own version in the dump will not do: an
 * unchanged resource keeps an older one, and so does a listener that was updated in place.
 */
final class Versions {
  private static final String IN_PLACE = "listener_manager.listener_in_place_updated";

  static final List<String> STATS =
      List.of(
          "\\.update_time$",
          "_manager\\.[lc]ds\\.update_failure$",
          "\\.listener_in_place_updated$");

  /** Envoy dates a response once it has applied it, and each resource when it gets to it. */
  private static final long APPLYING_MILLIS = 100;

  /** The time of the last accepted response before the stream broke, on Envoy's clock. */
  private static final String BROKE_AFTER = "versions/broke-after";

  /** When a NACK of a type was last counted that named no resource, on our clock. */
  private static final String REFUSED_AT = "versions/refused-at/";

  /** All that the versions of any cluster or endpoint set depend on, beside its own stats. */
  record Premises(
      boolean justBroke,
      long brokeAfter,
      @Nullable Instant clustersRefusedAt,
      Set<ResourceType> unsettled,
      List<String> clustersVersion,
      long clustersAcceptedAt) {
    /** Whether the time of an endpoint set's last response counts. */
    boolean goesByTimes() {
      return brokeAfter >= 0;
    }
  }

  private final Scene scene;
  private final VersionLists lists = new VersionLists();
  private final Counters counters;
  private final boolean justBroke;
  private final long brokeAfter;
  private final Map<ResourceType, Instant> refusedAt = new EnumMap<>(ResourceType.class);
  private final Set<ResourceKey> appliedThoughRefused = new HashSet<>();
  private final Map<ResourceType, String> acceptedOfWhole = new EnumMap<>(ResourceType.class);

  Versions(Scene scene) {
    this.scene = scene;
    this.counters = scene.counters();
    this.justBroke =
        counters.rise(Subscriptions.LDS + "update_failure")
                + counters.rise(Subscriptions.CDS + "update_failure")
            > 0;
    this.brokeAfter = followReconnects();
    if (scene.usesDelta()) {
      followRefusals(ResourceType.LISTENER);
      followRefusals(ResourceType.CLUSTER);
    }
    Refusals.of(scene).forEach(refusal -> appliedThoughRefused.addAll(refusal.applied()));
  }

  Premises premises() {
    ResourceKey any = new ResourceKey(ResourceType.CLUSTER, "");
    return new Premises(
        justBroke,
        brokeAfter,
        refusedAt.get(ResourceType.CLUSTER),
        scene.admin().unsettled(),
        Subscriptions.acceptedVersions(scene, any),
        acceptedAt(any));
  }

  Set<ResourceKey> singledOut() {
    return appliedThoughRefused;
  }

  /** A control plane that restarted may reuse a version for other contents, and send nothing. */
  private long followReconnects() {
    String noted = scene.notes().get(BROKE_AFTER);
    AdminEvidence earlier = scene.earlier();
    long time =
        earlier != null && justBroke
            ? lastUpdateIn(earlier)
            : noted == null ? -1 : Long.parseLong(noted);
    if (time >= 0) {
      scene.notes().keep(BROKE_AFTER, Long.toString(time));
    }
    return time;
  }

  /** The dumps count too, since a stats matcher may hide the time of a subscription. */
  static long lastUpdateIn(AdminEvidence poll) {
    Stats stats = Objects.requireNonNullElse(poll.stats(), Stats.EMPTY);
    return LongStream.concat(
            stats.names("").stream()
                .filter(name -> name.endsWith(".update_time"))
                .mapToLong(stats::value),
            poll.dumps().values().stream().flatMap(List::stream).mapToLong(Versions::receivedAt))
        .max()
        .orElse(0);
  }

  private static long receivedAt(Dumped entry) {
    return entry.updatedAt() == null ? 0 : entry.updatedAt().toEpochMilli();
  }

  /** On delta, the next response leaves out what was refused, and is ACKed all the same. */
  private void followRefusals(ResourceType type) {
    String stat = Subscriptions.prefixOfWhole(type) + "update_rejected";
    boolean counted = (counters.hasBaseline() ? counters.rise(stat) : counters.value(stat)) > 0;
    boolean named =
        type == ResourceType.LISTENER
            && counters.hasBaseline()
            && !scene.admin().listenerErrors().isEmpty();
    String time =
        counted && !named ? scene.now().toString() : scene.notes().get(REFUSED_AT + type.word());
    if (time != null) {
      scene.notes().pass(REFUSED_AT + type.word(), time);
      refusedAt.put(type, Instant.parse(time));
    }
  }

  /**
   * Where contents cannot be compared, an ACK must have come before the admin API was read, or what
   * that shows may be older.
   */
  boolean isAsIntended(ResourceKey key, Dumped live, Intended intended) {
    Intent intent = scene.intent();
    return switch (Intentions.of(scene).compare(key, intended).likeness()) {
      case SAME -> true;
      case DIFFERENT -> false;
      case INCOMPARABLE ->
          intent != null
              && intended.delivery() == Intended.Delivery.ACKED
              && ((!live.version().isEmpty() && live.version().equals(intended.version()))
                  || scene.admin().readAt().isAfter(intent.readAt()));
    };
  }

  /**
   * Newest first. A version that these contents once stood for stays theirs, so that a later push
   * of something else does not hide it.
   *
   * @param was what was known of these very contents; null if they are new
   */
  List<String> of(ResourceKey key, Dumped live, boolean asIntended, @Nullable Provenance was) {
    Intended intended = scene.intended(key);
    String meant = intended == null ? "" : intended.version();
    // While a successor warms, responses and intent are about that one.
    boolean newest = !Subscriptions.isWhole(key.type()) || scene.graph().warming(key) == null;
    List<String> earlier = was == null || justBroke ? List.of() : was.versions();
    String intent = newest && asIntended ? meant : "";
    String accepted =
        newest && (asIntended || !mayLackAnUpdate(key, live, was)) ? accepted(key) : "";
    String own = isOwnVersionTrue(key, live, was) ? live.version() : "";
    return lists.merged(intent, accepted, own, earlier, asIntended ? "" : meant);
  }

  private boolean isOwnVersionTrue(ResourceKey key, Dumped live, @Nullable Provenance was) {
    boolean mayBeInPlace =
        key.type() == ResourceType.LISTENER
            && !scene.isGrpc()
            && !counters.isKnownZero(IN_PLACE)
            && !(was == null
                && counters.hasBaseline()
                && counters.shows(IN_PLACE)
                && counters.rise(IN_PLACE) == 0
                && isSettled(scene.earlier(), key)
                && !wasWarming(key));
    return receivedAt(live) > brokeAfter && !mayBeInPlace;
  }

  /** An update in place is counted when it begins to warm. */
  private boolean wasWarming(ResourceKey key) {
    AdminEvidence earlier = scene.earlier();
    return earlier == null
        || earlier.dumps().getOrDefault(key.type(), List.of()).stream()
            .anyMatch(
                entry -> entry.phase() == Dumped.Phase.WARMING && entry.name().equals(key.name()));
  }

  private static boolean isSettled(@Nullable AdminEvidence poll, ResourceKey key) {
    return poll != null && !poll.unsettled().contains(key.type());
  }

  /** Whether a NACK that named no resource may have been about this one, since it last changed. */
  private boolean mayLackAnUpdate(ResourceKey key, Dumped live, @Nullable Provenance was) {
    Instant refused = refusedAt.get(key.type());
    if (refused == null) {
      return false;
    }
    boolean cameWithLastResponse =
        Math.abs(acceptedAt(key) - receivedAt(live)) <= APPLYING_MILLIS
            || (was == null
                && counters.rise(Subscriptions.prefixOfWhole(key.type()) + "update_success") == 1);
    return !cameWithLastResponse && !(was == null ? scene.now() : was.seenAt()).isAfter(refused);
  }

  /**
   * The version of the last response that this resource's subscriptions accepted, if they agree. It
   * is read after the dump, so it may be about later contents unless the poll was settled.
   */
  private String accepted(ResourceKey key) {
    if (!isSettled(scene.admin(), key) || appliedThoughRefused.contains(key)) {
      return "";
    }
    return Subscriptions.isWhole(key.type())
        ? acceptedOfWhole.computeIfAbsent(key.type(), type -> agreedVersion(key))
        : agreedVersion(key);
  }

  private String agreedVersion(ResourceKey key) {
    String agreed = "";
    for (String text : Subscriptions.acceptedVersions(scene, key)) {
      if (!text.isEmpty() && !agreed.isEmpty() && !text.equals(agreed)) {
        return "";
      }
      agreed = text.isEmpty() ? agreed : text;
    }
    return brokeAfter < 0 || acceptedAt(key) > brokeAfter ? agreed : "";
  }

  /** In milliseconds on Envoy's clock; zero if unknown. */
  long acceptedAt(ResourceKey key) {
    return Subscriptions.prefixesOfAny(scene, key).stream()
        .mapToLong(prefix -> counters.value(prefix + Subscriptions.UPDATE_TIME))
        .max()
        .orElse(0);
  }
}
