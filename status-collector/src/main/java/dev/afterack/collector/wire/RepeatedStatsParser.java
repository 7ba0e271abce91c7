package dev.afterack.collector.wire;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Reads {@code /stats} once more. Nearly every line has a name that the answer before had, and only
 * its number is taken. This is most of what Afterack reads, so such a line allocates nothing.
 */
final class RepeatedStatsParser extends LineAnswer<Stats> {
  private static final Interner<StatNames> SHARED_NAMES = Interners.newWeakInterner();

  /** More might not fit a long. */
  private static final int MAX_DIGITS = 18;

  /** Envoy's order is nearly ours, but an answer may leave out the gauges or the counters. */
  private static final int LOOK_AHEAD = 8;

  private final StatNames known;
  private final long[] values;
  private final BitSet seen;
  private byte[] spelling = new byte[256];
  private int expected;
  private final Map<String, String> texts;
  private final Consumer<StatNames> onOtherNames;
  private final StatsParser others = new StatsParser(name -> true, List.of());

  RepeatedStatsParser(
      StatNames known, Map<String, String> texts, Consumer<StatNames> onOtherNames) {
    this.known = known;
    this.onOtherNames = onOtherNames;
    this.values = new long[known.size()];
    this.seen = new BitSet(known.size());
    this.texts = texts;
  }

  @Override
  public void chargeTo(Footprint footprint) {
    super.chargeTo(footprint);
    others.chargeTo(footprint);
  }

  @Override
  int takeInPlace(byte[] bytes, int start, int end) {
    int line = start;
    while (!others.isInText()) {
      int position = positionOfName(bytes, line, end);
      if (position < 0) {
        break;
      }
      int digits = line + known.get(position).length() + ": ".length();
      int at = digits;
      long value = 0;
      for (; at < end && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
        value = 10 * value + bytes[at] - '0';
      }
      if (at >= end
          || at == digits
          || at - digits > MAX_DIGITS
          || bytes[at] != '\n'
          || bytes[digits - 1] != ' ') {
        break;
      }
      values[position] = value;
      seen.set(position);
      expected = position + 1;
      line = at + 1;
    }
    return line;
  }

  /** Of the known name that begins this line, up to a colon; negative if there is none. */
  private int positionOfName(byte[] bytes, int start, int end) {
    int limit = Math.min(expected + LOOK_AHEAD, known.size());
    for (int position = expected; position < limit; position++) {
      if (begins(position, bytes, start, end)) {
        return position;
      }
    }
    int colon = lineEnd(bytes, start, end) - 1;
    while (colon > start && bytes[colon] != ':') {
      colon--;
    }
    return colon > start ? known.positionOf(bytes, start, colon) : -1;
  }

  @SuppressWarnings("deprecation") // It copies an ASCII string in bulk, and allocates nothing.
  private boolean begins(int position, byte[] bytes, int start, int end) {
    String name = known.get(position);
    int length = name.length();
    if (length >= end - start || bytes[start + length] != ':' || !known.isAscii(position)) {
      return false;
    }
    if (length > spelling.length) {
      spelling = new byte[length];
    }
    name.getBytes(0, length, spelling, 0);
    return Arrays.equals(spelling, 0, length, bytes, start, start + length);
  }

  @Override
  void take(String line) {
    others.take(line);
  }

  @Override
  Stats result() {
    if (!seen.isEmpty()) {
      others.noteStat();
    }
    Map<String, Long> numbers = others.result().numbers();
    // A line that lay across two chunks was read the slow way.
    boolean sameNames = numbers.entrySet().stream().allMatch(this::takeIfKnown);
    if (sameNames && seen.cardinality() == known.size()) {
      return Stats.of(known, values, texts);
    }
    // Nearly sorted, which makes sorting them cheap.
    Map<String, Long> all = new LinkedHashMap<>(2 * known.size());
    seen.stream().forEach(position -> all.put(known.get(position), values[position]));
    all.putAll(numbers);
    Stats stats = Stats.of(all, texts, SHARED_NAMES::intern);
    onOtherNames.accept(stats.names());
    return stats;
  }

  private boolean takeIfKnown(Map.Entry<String, Long> stat) {
    int position = known.positionOf(stat.getKey());
    if (position >= 0) {
      values[position] = stat.getValue();
      seen.set(position);
    }
    return position >= 0;
  }
}
