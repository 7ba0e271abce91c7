package dev.afterack.server.replicas;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.afterack.model.ClockSteps;
import dev.afterack.server.alerts.AlertsSeen;
import dev.afterack.server.fleet.Ownership;
import dev.afterack.server.history.SharedStore;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the other replicas about this one's proxies, and mirrors theirs, on one thread. */
final class Exchange {
  private static final Logger log = LoggerFactory.getLogger(Exchange.class);
  private static final Duration ROUND = Duration.ofMillis(50);
  private static final int MOST_ASKS = 32;

  private final SharedStore store;
  private final Board board;
  private final Ownership fleet;
  private final Timing timing;
  private final ClockSteps clockSteps;
  private final Supplier<@Nullable AlertsSeen> ownAlerts;

  /** One to a frame, since the size of each tells how urgent it is. A waiting caller asks again. */
  private final Queue<Set<String>> toPoll = new ArrayBlockingQueue<>(MOST_ASKS);

  private final Map<Long, Peer> peers = new HashMap<>();
  private final News news;
  private volatile AlertsSeen mirroredAlerts = AlertsSeen.NONE;
  private @Nullable Channel channel;
  private long session;
  private long epoch;
  private long sentAt;
  private long shownIdTold;
  private boolean afresh;
  private boolean failing;

  Exchange(
      SharedStore store,
      Board board,
      Ownership fleet,
      Timing timing,
      ClockSteps clockSteps,
      Supplier<@Nullable AlertsSeen> ownAlerts) {
    this.clockSteps = clockSteps;
    this.store = store;
    this.board = board;
    this.fleet = fleet;
    this.timing = timing;
    this.ownAlerts = ownAlerts;
    this.news = new News(board);
  }

  void pollSoon(Set<String> proxyIds) {
    if (!proxyIds.isEmpty()) {
      var unused = toPoll.offer(proxyIds);
    }
  }

  AlertsSeen mirroredAlerts() {
    return mirroredAlerts;
  }

  void run(BooleanSupplier stopped) {
    while (!stopped.getAsBoolean()) {
      try {
        round();
        takeStock();
        failing = false;
      } catch (SQLException | IOException | RuntimeException | VirtualMachineError e) {
        // Were this thread to end, the lease would be renewed for proxies that nobody hears of.
        if (!failing) {
          log.warn("This replica is out of touch with any others: {}", SharedStore.cause(e));
        }
        failing = true;
        disconnect();
        toPoll.clear();
        Uninterruptibles.sleepUninterruptibly(timing.beat());
        takeStock();
      }
    }
    disconnect();
  }

  private void round() throws SQLException, IOException {
    Standing standing = board.standing();
    // What is mirrored was dated by the old clock, and a new session has it all told again.
    boolean stepped = !clockSteps.take().isZero();
    if (channel == null || epoch != standing.epoch() || stepped) {
      disconnect();
      channel = new Channel(store);
      epoch = standing.epoch();
      session = ThreadLocalRandom.current().nextLong();
      afresh = true;
    }
    Channel open = channel;
    open.receive(news.isEmpty() && toPoll.isEmpty() ? ROUND : Duration.ofMillis(1))
        .forEach(this::hear);
    // Read first: all that it covers is then among the news.
    long shownId = store.shownId();
    if (afresh) {
      news.startAfresh();
    }
    news.gather();
    if (peers.isEmpty()) {
      news.discard();
      toPoll.clear();
    }
    boolean beatDue = !standing.isAlone() && System.nanoTime() - sentAt > timing.beat().toNanos();
    boolean awaited = !peers.isEmpty() && shownId != shownIdTold;
    if ((afresh || beatDue || awaited || !news.isEmpty() || !toPoll.isEmpty())
        && !open.send(nextFrame(shownId))) {
      throw new IllegalStateException("it has no lease");
    }
  }

  private Frame nextFrame(long shownId) throws IOException {
    ByteString told = news.next(ownAlerts.get());
    if (news.isEmpty()) {
      shownIdTold = shownId;
    }
    Set<String> polls = Objects.requireNonNullElse(toPoll.poll(), Set.of());
    sentAt = System.nanoTime();
    Map<Long, Long> ticks = new HashMap<>();
    peers.forEach((other, peer) -> ticks.put(other, peer.ticksAt(sentAt)));
    Frame frame =
        new Frame(
            session,
            epoch,
            sentAt,
            Instant.now(),
            ticks,
            store.durableId(),
            shownIdTold,
            polls,
            afresh,
            told);
    afresh = false;
    return frame;
  }

  private void hear(Frame frame) {
    Long echo = frame.ticksOfOthers().get(session);
    if (echo != null && echo - System.nanoTime() > 0) {
      throw new IllegalStateException("its time stood still, as when a machine is paused");
    }
    Peer peer = peers.get(frame.session());
    if (peer == null) {
      if (!frame.afresh() && frame.ticksOfOthers().containsKey(session)) {
        // Only a new session makes it start afresh.
        throw new IllegalStateException("replica " + frame.epoch() + " was given up too soon");
      }
      forget(earlier -> earlier.epoch() == frame.epoch());
      peer = new Peer(frame, store, board, fleet::identify);
      peers.put(frame.session(), peer);
      board.welcome(frame.epoch());
      afresh = true;
    }
    store.reached(frame.durableId());
    peer.hear(frame, session, timing);
    if (!frame.toPoll().isEmpty()) {
      fleet.pollSoon(frame.toPoll());
    }
  }

  /** An event is sent once this replica shows what it tells, or shows that proxy as unknown. */
  private void takeStock() {
    Standing standing = board.standing();
    List<Long> live = standing.live();
    // The list is then newer than the peer's last word, so it is not a newcomer's absence.
    forget(
        peer ->
            standing.holds() && peer.isSilentFor(timing.lease()) && !live.contains(peer.epoch()));
    long shownId = store.shownId();
    AlertsSeen alerts = AlertsSeen.NONE;
    for (Peer peer : peers.values()) {
      if (peer.isTrusted()) {
        shownId = Math.min(shownId, peer.shownId());
      }
      if (peer.alerts() != null && live.indexOf(peer.epoch()) == 0) {
        alerts = peer.alerts();
      }
    }
    mirroredAlerts = alerts;
    store.release(shownId);
  }

  private void forget(Predicate<Peer> which) {
    for (Iterator<Peer> all = peers.values().iterator(); all.hasNext(); ) {
      Peer peer = all.next();
      if (which.test(peer)) {
        peer.forget(timing);
        all.remove();
      }
    }
  }

  private void disconnect() {
    forget(peer -> true);
    news.gather();
    news.discard();
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }
}
