package dev.afterack.server.replicas;

import dev.afterack.server.fleet.Ownership;
import dev.afterack.server.history.SharedStore;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this replica's lease, and ends those that have run out. One thread runs its rounds. */
final class Membership {
  private static final Logger log = LoggerFactory.getLogger(Membership.class);

  /** The first may only be a session that another replica ended. */
  private static final int FAILURES_OF_AN_OUTAGE = 2;

  private final SharedStore store;
  private final Board board;
  private final Division division;
  private final Timing timing;
  private final Runnable onLoss;
  private @Nullable LeaseTables tables;
  private long patientUntil = System.nanoTime();
  private long epoch;
  private List<Long> logged = List.of();
  private volatile int failures;
  private volatile @Nullable String trouble;

  Membership(SharedStore store, Board board, Ownership fleet, Timing timing, Runnable onLoss) {
    this.store = store;
    this.board = board;
    this.division = new Division(store, board, fleet, timing);
    this.timing = timing;
    this.onLoss = onLoss;
  }

  void round() {
    try {
      LeaseTables open = connected();
      Standing standing = renew(open);
      board.stand(standing);
      store.catchUp(open.sql());
      division.divide(open, standing);
      if (trouble != null) {
        log.info("This replica reaches the database again");
      }
      failures = 0;
      trouble = null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (SQLException | ExecutionException | RuntimeException | VirtualMachineError e) {
      if (trouble == null) {
        log.warn("This replica cannot renew its lease: {}", SharedStore.cause(e));
      }
      trouble = "This replica cannot renew its lease: " + SharedStore.cause(e);
      failures = Math.min(failures + 1, FAILURES_OF_AN_OUTAGE);
      disconnect();
      if (isCutOff() && board.standing().isAlone()) {
        division.takeAll();
      }
    }
  }

  boolean isCutOff() {
    return failures == FAILURES_OF_AN_OUTAGE;
  }

  @Nullable String trouble() {
    return trouble;
  }

  /**
   * Lets the others take over at once. If writes were lost, the lease is left to run out, as a sign
   * of that.
   */
  void leave(boolean allStored) {
    try {
      if (tables != null && allStored) {
        tables.leave(epoch);
      }
    } catch (JdbiException e) {
      log.warn("The others take over when this replica's lease runs out: {}", SharedStore.cause(e));
    }
    disconnect();
  }

  private Standing renew(LeaseTables open) throws InterruptedException, ExecutionException {
    long began = System.nanoTime();
    if (epoch != 0 && !open.renew(epoch)) {
      log.warn("Other replicas have taken over from this one. It joins them anew.");
      board.stand(Standing.NONE);
      onLoss.run();
      division.loseAll();
      epoch = 0;
      began = System.nanoTime();
    }
    // After an outage of the database all leases are overdue, and the others get time to renew.
    boolean mayExpel = board.standing().equals(Standing.NONE) || began - patientUntil >= 0;
    boolean expelled = mayExpel && open.expel(store.sessionName());
    if (epoch == 0) {
      epoch = open.join(store.sessionName());
      store.writeAs(epoch);
    }
    if (expelled) {
      store.noteUnfinishedRun();
    }
    List<Long> live = open.live();
    if (!live.contains(epoch)) {
      throw new IllegalStateException("it has just ended");
    }
    if (!live.equals(logged)) {
      logged = live;
      log.info("Replicas: {}. This one is {}.", live, epoch);
    }
    return new Standing(epoch, live, began + timing.lease().toNanos());
  }

  private LeaseTables connected() throws SQLException {
    if (tables == null) {
      tables = new LeaseTables(store.connect(timing.lease()), timing.lease());
      if (epoch != 0) {
        patientUntil = System.nanoTime() + timing.lease().toNanos();
      }
    }
    return tables;
  }

  private void disconnect() {
    if (tables != null) {
      Channel.closeQuietly(tables.sql());
      tables = null;
    }
  }
}
