package dev.afterack.server.history;

import dev.afterack.alerts.AlertStore;
import dev.afterack.alerts.Silence;
import dev.afterack.collector.content.Contents;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * Alerts, their outbox and silences, beside history. Each call blocks, a write until it is on the
 * disk, and throws {@link StoreException} if the database fails.
 */
public final class StoredAlerts implements AlertStore {
  private final Database database;
  private final LongSupplier epoch;

  StoredAlerts(Database database, LongSupplier epoch) {
    this.epoch = epoch;
    this.database = database;
  }

  @Override
  public Contents load() {
    return database.read(
        sql -> sql.inTransaction(TransactionIsolationLevel.SERIALIZABLE, StoredAlerts::contents));
  }

  @Override
  public void commit(AlertStore.Change change) {
    // Not once it has the lock: by then this process may have lost its lease and got another.
    long lease = epoch.getAsLong();
    write(
        sql -> {
          Fence.check(sql, lease);
          delete(
              sql,
              "DELETE FROM alert_state WHERE state_key = ?",
              change.deleteStates(),
              change.putStates().keySet());
          delete(
              sql,
              "DELETE FROM alert_outbox WHERE id = ?",
              change.deleteOutbox(),
              change.putOutbox().stream().map(OutboxEntry::id).toList());
          try (PreparedBatch states =
                  sql.prepareBatch("INSERT INTO alert_state (state_key, body) VALUES (?, ?)");
              PreparedBatch outbox =
                  sql.prepareBatch(
                      "INSERT INTO alert_outbox (id, place, receiver, body) VALUES (?, ?, ?, ?)")) {
            change.putStates().forEach((key, body) -> states.add(key, Columns.encode(body)));
            for (OutboxEntry entry : change.putOutbox()) {
              outbox.add(
                  entry.id(),
                  entry.sequence(),
                  Columns.encode(entry.receiver()),
                  Columns.encode(entry.body()));
            }
            states.execute();
            outbox.execute();
          }
        });
  }

  /** Also those that have ended, until retention removes them. */
  @Override
  public List<Silence> silences() {
    return database.read(SilenceTable::all);
  }

  /** Adds a silence, or replaces the one with its id. */
  public void save(Silence silence) {
    write(sql -> SilenceTable.put(sql, silence));
  }

  private void write(Consumer<Handle> transaction) {
    try {
      database.write(transaction);
    } catch (RuntimeException e) {
      throw new StoreException("Alerts cannot be written: " + Failures.cause(e), e);
    }
  }

  private static Contents contents(Handle sql) {
    Map<String, String> states = new HashMap<>();
    sql.createQuery("SELECT state_key, body FROM alert_state")
        .map((row, unused) -> Map.entry(row.getString(1), Columns.decode(row.getString(2))))
        .forEach(state -> states.put(state.getKey(), state.getValue()));
    return new Contents(
        states,
        sql.createQuery("SELECT id, place, receiver, body FROM alert_outbox ORDER BY place")
            .map(
                (row, unused) ->
                    new OutboxEntry(
                        row.getString(1),
                        row.getLong(2),
                        Columns.decode(row.getString(3)),
                        Columns.decode(row.getString(4))))
            .list());
  }

  /** What is put is deleted first, since H2 and PostgreSQL spell an upsert differently. */
  private static void delete(
      Handle sql, String statement, Collection<String> gone, Collection<String> replaced) {
    try (PreparedBatch batch = sql.prepareBatch(statement)) {
      Stream.concat(gone.stream(), replaced.stream()).forEach(key -> batch.add(key));
      batch.execute();
    }
  }
}
