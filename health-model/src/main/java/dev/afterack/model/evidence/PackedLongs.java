package dev.afterack.model.evidence;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** An immutable {@code long[]} that takes one byte for a small value, which most stats have. */
final class PackedLongs {
  private static final int LARGE = 0xFF;

  private final byte[] small;
  private final long[] large;

  /** One bit for each position, in words of 64, and how many are set before each word. */
  private final long[] isLarge;

  private final int[] largeBefore;

  PackedLongs(long[] values) {
    small = new byte[values.length];
    isLarge = new long[(values.length + Long.SIZE - 1) / Long.SIZE];
    for (int position = 0; position < values.length; position++) {
      long value = values[position];
      if (value >= 0 && value < LARGE) {
        small[position] = (byte) value;
      } else {
        small[position] = (byte) LARGE;
        isLarge[position / Long.SIZE] |= 1L << position;
      }
    }
    largeBefore = new int[isLarge.length];
    int count = 0;
    for (int word = 0; word < isLarge.length; word++) {
      largeBefore[word] = count;
      count += Long.bitCount(isLarge[word]);
    }
    large = new long[count];
    for (int word = 0, next = 0; word < isLarge.length; word++) {
      for (long bits = isLarge[word]; bits != 0; bits &= bits - 1) {
        large[next++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
  }

  long get(int position) {
    int value = Byte.toUnsignedInt(small[position]);
    if (value != LARGE) {
      return value;
    }
    int word = position / Long.SIZE;
    return large[largeBefore[word] + Long.bitCount(isLarge[word] & ((1L << position) - 1))];
  }

  /** Tells, in order, each position at which an array of the same length has another value. */
  void forEachDifference(PackedLongs other, IntConsumer action) {
    for (int word = 0; word < isLarge.length; word++) {
      int start = word * Long.SIZE;
      int end = Math.min(start + Long.SIZE, small.length);
      if (!Arrays.equals(small, start, end, other.small, start, end)) {
        for (int position = start; position < end; position++) {
          if (get(position) != other.get(position)) {
            action.accept(position);
          }
        }
        continue;
      }
      int own = largeBefore[word];
      int others = other.largeBefore[word];
      for (long bits = isLarge[word]; bits != 0; bits &= bits - 1) {
        if (large[own++] != other.large[others++]) {
          action.accept(start + Long.numberOfTrailingZeros(bits));
        }
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PackedLongs that
        && Arrays.equals(small, that.small)
        && Arrays.equals(large, that.large);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(small) + Arrays.hashCode(large);
  }
}
