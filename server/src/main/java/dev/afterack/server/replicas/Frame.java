package dev.afterack.server.replicas;

import com.google.protobuf.ByteString;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * One message from a replica to all others.
 *
 * @param session names the sender until it reconnects or gets a new epoch
 * @param ticks the sender's {@link System#nanoTime}
 * @param time the sender's clock, just after that
 * @param ticksOfOthers by session, the least that each other replica's ticks were by then
 * @param shownId with this frame, the sender has told what its history up to this id says
 * @param toPoll the proxies that a waiting gate wants read
 * @param afresh whether {@code news} starts a new stream, with nothing taken as known
 */
record Frame(
    long session,
    long epoch,
    long ticks,
    Instant time,
    Map<Long, Long> ticksOfOthers,
    long durableId,
    long shownId,
    Set<String> toPoll,
    boolean afresh,
    ByteString news) {
  byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(session);
    out.writeLong(epoch);
    out.writeLong(ticks);
    out.writeUTF(time.toString());
    out.writeInt(ticksOfOthers.size());
    for (Map.Entry<Long, Long> other : ticksOfOthers.entrySet()) {
      out.writeLong(other.getKey());
      out.writeLong(other.getValue());
    }
    out.writeLong(durableId);
    out.writeLong(shownId);
    out.writeInt(toPoll.size());
    for (String id : toPoll) {
      DeltaWriter.writeText(out, id);
    }
    out.writeBoolean(afresh);
    out.write(news.toByteArray());
    return bytes.toByteArray();
  }

  static Frame of(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    return new Frame(
        in.readLong(),
        in.readLong(),
        in.readLong(),
        Instant.parse(in.readUTF()),
        readTicks(in),
        in.readLong(),
        in.readLong(),
        readIds(in),
        in.readBoolean(),
        ByteString.readFrom(in));
  }

  private static Map<Long, Long> readTicks(DataInputStream in) throws IOException {
    Map<Long, Long> ticks = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      ticks.put(in.readLong(), in.readLong());
    }
    return ticks;
  }

  private static Set<String> readIds(DataInputStream in) throws IOException {
    Set<String> ids = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      ids.add(DeltaReader.readText(in));
    }
    return ids;
  }
}
