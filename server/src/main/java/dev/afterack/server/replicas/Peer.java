package dev.afterack.server.replicas;

import dev.afterack.server.alerts.AlertsSeen;
import dev.afterack.server.fleet.Share.Showing;
import dev.afterack.server.history.SharedStore;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one session of another replica has told. Not thread-safe. */
final class Peer {
  private static final Logger log = LoggerFactory.getLogger(Peer.class);

  /** Two clocks are taken to run at the same rate to within one part in this many. */
  private static final int DRIFT = 1_000;

  private final long session;
  private final long epoch;
  private final SharedStore store;
  private final Board board;
  private final BiConsumer<String, String> onNode;
  private final Set<String> keys = new HashSet<>();

  /** What the reader's differences are from. */
  private final Map<String, Showing> told = new HashMap<>();

  private @Nullable DeltaReader reader;
  private @Nullable AlertsSeen alerts;
  private long theirTicks;
  private long heardAt;
  private long shownId;
  private long lastWordAt = System.nanoTime();

  /** {@code onNode} is told the key and node id of each proxy. */
  Peer(Frame first, SharedStore store, Board board, BiConsumer<String, String> onNode) {
    this.session = first.session();
    this.epoch = first.epoch();
    this.store = store;
    this.board = board;
    this.onNode = onNode;
    this.theirTicks = first.ticks();
    this.heardAt = System.nanoTime();
  }

  long epoch() {
    return epoch;
  }

  long shownId() {
    return shownId;
  }

  @Nullable AlertsSeen alerts() {
    return alerts;
  }

  boolean isSilentFor(Duration time) {
    return System.nanoTime() - lastWordAt > time.toNanos();
  }

  boolean isTrusted() {
    return board.trusts(session);
  }

  /** The least that its ticks can be at a moment of ours: a frame is sent before it is heard. */
  long ticksAt(long ours) {
    long since = ours - heardAt;
    return theirTicks + since - Math.abs(since) / DRIFT;
  }

  void hear(Frame frame, long ownSession, Timing timing) {
    long now = System.nanoTime();
    lastWordAt = now;
    if (frame.ticks() - ticksAt(now) > 0) {
      theirTicks = frame.ticks();
      heardAt = now;
    }
    if (frame.afresh()) {
      reader = new DeltaReader();
      // A map that is told anew would else keep the entries that it has lost since.
      told.clear();
      alerts = null;
    }
    Long sentNoEarlier = frame.ticksOfOthers().get(ownSession);
    if (reader == null || sentNoEarlier == null) {
      // It starts afresh once it has heard of this replica.
      reader = null;
      return;
    }
    Duration most = Duration.between(frame.time(), Instant.now());
    ClockGap gap = new ClockGap(most.minusNanos(System.nanoTime() - sentNoEarlier), most);
    try {
      apply(reader, new DataInputStream(frame.news().newInput()), gap);
      shownId = frame.shownId();
      board.trust(session, sentNoEarlier + timing.silence().toNanos());
    } catch (IOException | RuntimeException e) {
      log.warn(
          "Replica {} cannot be understood, so its proxies are unknown here. Is it another version? {}",
          epoch,
          SharedStore.cause(e));
      forget(timing);
    }
  }

  void forget(Timing timing) {
    reader = null;
    keys.forEach(store::unmirrored);
    keys.clear();
    told.clear();
    board.forget(session, timing.lease());
  }

  private void apply(DeltaReader news, DataInputStream in, ClockGap gap) throws IOException {
    alerts = (AlertsSeen) news.read(in, alerts, gap);
    while (news.read(in, null, gap) instanceof String key) {
      Showing before = told.get(key);
      Showing showing = (Showing) news.read(in, before, gap);
      board.mirror(session, key, showing);
      if (showing == null) {
        told.remove(key);
        keys.remove(key);
        store.unmirrored(key);
        continue;
      }
      told.put(key, showing);
      keys.add(key);
      store.mirrored(key, showing.watched().id(), showing.watched().assessment().resources());
      if (showing.nodeId() != null) {
        onNode.accept(key, showing.nodeId());
      }
    }
  }
}
