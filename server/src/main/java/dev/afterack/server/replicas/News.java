package dev.afterack.server.replicas;

import com.google.protobuf.ByteString;
import dev.afterack.server.alerts.AlertsSeen;
import dev.afterack.server.fleet.Share.Showing;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What this replica has yet to tell the others. Not thread-safe. */
final class News {
  /** A whole share goes in many frames, so that the sender is still heard from in between. */
  private static final int BYTES_PER_FRAME = 1 << 20;

  private final Board board;
  private final Set<String> untold = new LinkedHashSet<>();
  private final Map<String, Showing> told = new HashMap<>();
  private DeltaWriter writer = new DeltaWriter(DeltaWriter.MOST_BYTES_KNOWN);
  private @Nullable AlertsSeen alertsTold;

  News(Board board) {
    this.board = board;
  }

  /** For a listener who knows nothing yet. */
  void startAfresh() {
    writer = new DeltaWriter(DeltaWriter.MOST_BYTES_KNOWN);
    told.clear();
    alertsTold = null;
    untold.addAll(board.takeUntold(true));
  }

  void gather() {
    untold.addAll(board.takeUntold(false));
  }

  /** Nobody listens. */
  void discard() {
    untold.clear();
  }

  boolean isEmpty() {
    return untold.isEmpty();
  }

  ByteString next(@Nullable AlertsSeen alerts) throws IOException {
    ByteString.Output bytes = ByteString.newOutput();
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes));
    writer.write(out, alerts, alertsTold);
    alertsTold = alerts;
    for (Iterator<String> keys = untold.iterator();
        keys.hasNext() && out.size() < BYTES_PER_FRAME; ) {
      String key = keys.next();
      keys.remove();
      Showing showing = board.own(key);
      writer.write(out, key, null);
      writer.write(out, showing, showing == null ? told.remove(key) : told.put(key, showing));
    }
    writer.write(out, null, null);
    out.flush();
    return bytes.toByteString();
  }
}
