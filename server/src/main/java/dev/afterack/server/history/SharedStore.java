package dev.afterack.server.history;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** What replicas need of a store on PostgreSQL. Thread-safe. */
public final class SharedStore {
  private final Database database;
  private final Writer writer;
  private final StoredLog log;
  private final LastGoods lastGoods;

  SharedStore(Database database, Writer writer, StoredLog log, LastGoods lastGoods) {
    this.database = database;
    this.writer = writer;
    this.log = log;
    this.lastGoods = lastGoods;
    log.share();
  }

  /** Stands for a source in the {@code lease} table. */
  public static String digest(String sourceKey) {
    return Columns.digest(sourceKey);
  }

  /** What went wrong, on one line and without the URL. */
  public static String cause(Throwable failure) {
    return Failures.cause(failure);
  }

  /** A session of the caller's own, in which no statement waits longer than {@code patience}. */
  public Handle connect(Duration patience) throws SQLException {
    Connection connection = database.connect();
    connection.setNetworkTimeout(Runnable::run, (int) patience.toMillis());
    return Jdbi.create(() -> connection).open();
  }

  /** The {@code application_name} of all this process's sessions. */
  public String sessionName() {
    return Objects.requireNonNull(database.sessionName());
  }

  /** Later writes carry this epoch. Those that wait under an earlier one are dropped. */
  public void writeAs(long epoch) {
    writer.writeAs(epoch);
  }

  /** A replica's lease ran out, so whatever it had not stored is lost. */
  public void noteUnfinishedRun() {
    writer.noteUnfinishedRun(Instant.now());
  }

  /** Completes when all that was recorded so far is stored, and fails if it never will be. */
  public CompletableFuture<Void> flushed() {
    return writer.flushed();
  }

  public Map<String, StoredProxy> keepsakes(Handle sql, Collection<String> sourceKeys) {
    return KeepsakeTable.load(sql, sourceKeys);
  }

  /** Learns from the database how far history reaches. */
  public void catchUp(Handle sql) {
    log.reached(TransitionTable.lastId(sql));
  }

  /** Learns the same from another replica. */
  public void reached(long id) {
    log.reached(id);
  }

  public long durableId() {
    return log.durableId();
  }

  /** This process shows what all its own entries up to this id tell. */
  public long shownId() {
    return log.shownId();
  }

  /** Lets the entries up to this id be sent as events. */
  public void release(long id) {
    if (id > log.releasedId()) {
      log.release(id);
    }
  }

  /** Notes the last good endpoints of another replica's proxy, since those are never stored. */
  public void mirrored(String key, String proxyId, Map<ResourceKey, ResourceStatus> resources) {
    lastGoods.observeMirrored(key, proxyId, resources, Instant.now());
  }

  public void unmirrored(String key) {
    lastGoods.forgetMirrored(key);
  }
}
