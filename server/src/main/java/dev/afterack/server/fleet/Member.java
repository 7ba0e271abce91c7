package dev.afterack.server.fleet;

import dev.afterack.collector.targets.Turns;
import dev.afterack.model.Memory;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.server.history.StoredProxy;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The working state of one proxy. Only the fleet's thread touches it. */
final class Member {
  private static final String CSDS_KEY = "csds-node/";

  /** What it is stored under: its admin address, or a key made from its node id. */
  final String key;

  final @Nullable Source<AdminEvidence> admin;

  String id;
  Identity identity;
  Map<String, String> targetLabels = Map.of();
  Memory memory = Memory.EMPTY;
  Instant assessedAt = Instant.EPOCH;

  /** What the control planes said of it when it was last assessed. */
  Feed<Intent> intent = Feed.none();

  /** When the latest of their answers was read that the view knows of. */
  @Nullable Instant intentShownAt;

  /** Whether its id or identity is newer than the stored one. */
  boolean renamed;

  boolean queued;
  boolean shown;
  boolean gone;

  /** Whether this process polls it, and no other replica. */
  boolean own = true;

  /** Moves whenever {@link #own} does. */
  int term;

  Urgency urgency = new Urgency(Turns.FREE);

  /** Starts to poll its admin API. */
  Runnable connect = () -> {};

  /** Since when every control plane has answered without it. */
  @Nullable Instant unlistedSince;

  /** Completes when its latest assessment is shown. */
  CompletableFuture<Void> published = CompletableFuture.completedFuture(null);

  /** Holds its recorded transitions back from the event stream until it is next shown. */
  @Nullable CompletableFuture<Void> nextShow;

  private Member(String key, @Nullable Source<AdminEvidence> admin, String id, Identity identity) {
    this.key = key;
    this.admin = admin;
    this.id = id;
    this.identity = identity;
  }

  static Member ofTarget(Source<AdminEvidence> admin) {
    return new Member(admin.address(), admin, admin.address(), Identity.UNKNOWN);
  }

  static Member ofNode(String nodeId) {
    Member member = new Member(keyOfNode(nodeId), null, nodeId, new Identity(nodeId, ""));
    member.renamed = true;
    return member;
  }

  static String keyOfNode(String nodeId) {
    return CSDS_KEY + nodeId;
  }

  static @Nullable String nodeOfKey(String key) {
    return key.startsWith(CSDS_KEY) ? key.substring(CSDS_KEY.length()) : null;
  }

  void restore(StoredProxy stored) {
    Identity known = Identity.storedIn(stored.keepsake());
    if (known.nodeId() != null) {
      identity = known;
      id = stored.proxyId();
      renamed = false;
    }
    memory = Memory.restored(Identity.removedFrom(stored.keepsake()));
  }

  /** What it knew as a bystander gives way to what its last owner stored. */
  void adopt(@Nullable StoredProxy stored) {
    disown();
    own = true;
    memory = Memory.EMPTY;
    renamed = identity.nodeId() != null;
    if (stored != null) {
      restore(stored);
    }
    connect.run();
  }

  void disown() {
    own = false;
    term++;
    // So that the view learns of it at once.
    shown = false;
    memory = Memory.restored(memory.keepsake());
    if (admin != null) {
      admin.reset();
    }
  }

  /** Keeps only what is stored. */
  void forget() {
    memory = Memory.restored(memory.keepsake());
    unlistedSince = null;
    if (admin != null) {
      admin.forget();
    }
  }

  /** Returns whether this is news. */
  boolean identify(Identity seen) {
    if (seen.equals(identity)) {
      return false;
    }
    identity = seen;
    renamed = true;
    return true;
  }

  /** A label from discovery wins over the node's cluster. */
  Map<String, String> labels() {
    Map<String, String> labels = new TreeMap<>(targetLabels);
    if (!identity.cluster().isEmpty()) {
      labels.putIfAbsent("cluster", identity.cluster());
    }
    return Collections.unmodifiableMap(labels);
  }
}
