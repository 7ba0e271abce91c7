package dev.afterack.collector.wire;

import dev.afterack.model.evidence.StatNames;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * The length and a 64-bit hash of each of some names in UTF-8, side by side. Comparing a line with
 * the name itself would mostly wait for memory.
 */
final class Spellings {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final int[] lengths;
  private final long[] hashes;

  Spellings(StatNames names) {
    lengths = new int[names.size()];
    hashes = new long[names.size()];
    for (int position = 0; position < lengths.length; position++) {
      byte[] bytes = names.get(position).getBytes(StandardCharsets.UTF_8);
      lengths[position] = bytes.length;
      hashes[position] = hash(bytes, 0, bytes.length);
    }
  }

  int length(int position) {
    return lengths[position];
  }

  /** Whether that name lies here. There must be room for its length. */
  boolean isAt(int position, byte[] bytes, int start) {
    return hashes[position] == hash(bytes, start, start + lengths[position]);
  }

  private static long hash(byte[] bytes, int start, int end) {
    long hash = MIXER;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = mix(hash ^ (long) WORDS.get(bytes, at));
    }
    long rest = 0;
    for (; at < end; at++) {
      rest = rest << Byte.SIZE | Byte.toUnsignedLong(bytes[at]);
    }
    return mix(hash ^ rest);
  }

  /** Folds the whole product, so that each bit that goes in moves all that come out. */
  private static long mix(long word) {
    return word * MIXER ^ Math.multiplyHigh(word, MIXER);
  }
}
