package dev.afterack.server.replicas;

import com.google.common.base.Splitter;
import dev.afterack.server.history.SharedStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Frames to and from all replicas, as PostgreSQL's notifications: they write no row, and arrive
 * whole and in order for as long as the session lasts. Not thread-safe.
 */
final class Channel implements AutoCloseable {
  /** A notification holds under 8,000 bytes. */
  private static final int PIECE = 7_900;

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Handle sql;
  private final String name;
  private final StringBuilder pieces = new StringBuilder();

  Channel(SharedStore store) throws SQLException {
    sql = store.connect(PATIENCE);
    try {
      // Any role may listen and notify, so the name is one that only those with the tables know.
      sql.execute(
          "INSERT INTO counter (name, last_id) VALUES ('channel', ?) ON CONFLICT DO NOTHING",
          new SecureRandom().nextLong() >>> 1);
      name =
          "afterack_"
              + sql.select("SELECT last_id FROM counter WHERE name = 'channel'")
                  .mapTo(Long.class)
                  .one();
      sql.execute("SET synchronous_commit = off");
      sql.execute("LISTEN " + name);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Sends nothing, and returns false, if the frame's lease has ended. */
  boolean send(Frame frame) throws IOException {
    String text = Base64.getEncoder().encodeToString(deflated(frame.toBytes()));
    List<String> parts = Splitter.fixedLength(PIECE).splitToList(text);
    StringJoiner numbered = new StringJoiner(",");
    for (int i = 0; i < parts.size(); i++) {
      // The count of those to come marks the end, and keeps equal pieces from being merged.
      numbered.add((parts.size() - 1 - i) + " " + parts.get(i));
    }
    return sql.select(
                """
                SELECT count(pg_notify(?, piece)) FROM unnest(string_to_array(?, ',')) piece
                WHERE EXISTS (SELECT 1 FROM replica WHERE epoch = ?)
                """,
                name,
                numbered.toString(),
                frame.epoch())
            .mapTo(Integer.class)
            .one()
        > 0;
  }

  /** Waits this long at most for the first. This session's own are left out. */
  List<Frame> receive(Duration wait) throws SQLException, IOException {
    PGConnection session = sql.getConnection().unwrap(PGConnection.class);
    List<Frame> frames = new ArrayList<>();
    for (PGNotification notification : session.getNotifications((int) wait.toMillis())) {
      if (notification.getPID() == session.getBackendPID()) {
        continue;
      }
      String piece = notification.getParameter();
      pieces.append(piece, piece.indexOf(' ') + 1, piece.length());
      if (piece.startsWith("0 ")) {
        byte[] bytes = Base64.getDecoder().decode(pieces.toString());
        pieces.setLength(0);
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
          frames.add(Frame.of(in.readAllBytes()));
        }
      }
    }
    return frames;
  }

  @Override
  public void close() {
    closeQuietly(sql);
  }

  static void closeQuietly(Handle session) {
    try {
      session.close();
    } catch (JdbiException alreadyBroken) {
      // The server frees what it held.
    }
  }

  private static byte[] deflated(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(bytes, deflater)) {
      out.write(plain);
    } finally {
      deflater.end();
    }
    return bytes.toByteArray();
  }
}
