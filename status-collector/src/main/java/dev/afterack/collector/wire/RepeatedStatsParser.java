package dev.afterack.collector.wire;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads {@code /stats} once more. Nearly every line has a name that the answer before had, and only
 * its number is taken. This is most of what Afterack reads, so such a line allocates nothing.
 */
final class RepeatedStatsParser extends LineAnswer<Stats> {
  private static final Interner<StatNames> SHARED_NAMES = Interners.newWeakInterner();

  /** More might not fit a long. */
  private static final int MAX_DIGITS = 18;

  private final StatNames known;
  private final long[] values;
  private final BitSet seen = new BitSet();
  private final Map<String, String> texts;
  private final StatsParser others = new StatsParser(name -> true, List.of());

  RepeatedStatsParser(Stats before, Map<String, String> texts) {
    this.known = before.names();
    this.values = new long[known.size()];
    this.texts = texts;
  }

  @Override
  boolean takeInPlace(byte[] bytes, int start, int end) {
    int digits = end;
    while (digits > start && bytes[digits - 1] >= '0' && bytes[digits - 1] <= '9') {
      digits--;
    }
    if (digits == end
        || end - digits > MAX_DIGITS
        || digits - start < 3
        || bytes[digits - 1] != ' '
        || bytes[digits - 2] != ':') {
      return false;
    }
    int position = known.positionOf(bytes, start, digits - 2);
    if (position < 0) {
      return false;
    }
    long value = 0;
    for (int at = digits; at < end; at++) {
      value = 10 * value + bytes[at] - '0';
    }
    values[position] = value;
    seen.set(position);
    return true;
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
    Map<String, Long> all = new HashMap<>(numbers);
    seen.stream().forEach(position -> all.put(known.get(position), values[position]));
    return Stats.of(all, texts, SHARED_NAMES::intern);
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
