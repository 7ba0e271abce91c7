package dev.afterack.collector.wire;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads {@code /stats} once more. Nearly every line has a name that the answer before had, and only
 * its number is taken. This is most of what Afterack reads, so such a line allocates nothing.
 */
final class RepeatedStatsParser extends LineAnswer<Stats> {
  private static final Interner<StatNames> SHARED_NAMES = Interners.newWeakInterner();

  private static final Function<StatNames, Spellings> SPELLINGS = Spellings::new;

  private static final int MOST_NAMES_REMEMBERED = 100_000;

  private record Growth(StatNames known, List<String> added) {}

  /** A stat shows once it is first used, and a push makes that so on every proxy. */
  private static final Cache<Growth, StatNames> GROWN =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_NAMES_REMEMBERED)
          .weigher((Growth growth, StatNames grown) -> grown.size())
          .weakValues()
          .build();

  /** More might not fit a long. */
  private static final int MAX_DIGITS = 18;

  /** Envoy's order is nearly ours, but an answer may leave out the gauges or the counters. */
  private static final int LOOK_AHEAD = 8;

  private final StatNames known;
  private final long[] values;
  private final BitSet seen;
  private final Spellings spellings;
  private int expected;
  private final Map<String, String> texts;
  private final Consumer<StatNames> onOtherNames;
  private final StatsParser others = new StatsParser(name -> true, List.of());

  RepeatedStatsParser(
      StatNames known, Map<String, String> texts, Consumer<StatNames> onOtherNames) {
    this.known = known;
    this.spellings = known.derived(SPELLINGS);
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
      int digits = line + spellings.length(position) + ": ".length();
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

  private boolean begins(int position, byte[] bytes, int start, int end) {
    int length = spellings.length(position);
    return length < end - start
        && bytes[start + length] == ':'
        && spellings.isAt(position, bytes, start);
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
    SortedMap<String, Long> added = new TreeMap<>();
    // A line that lay across two chunks was read the slow way.
    others.result().numbers().forEach((name, value) -> take(name, value, added));
    boolean noneLeft = seen.cardinality() == known.size();
    if (noneLeft && added.isEmpty()) {
      return Stats.of(known, values, texts);
    }
    Growth growth = new Growth(known, List.copyOf(added.keySet()));
    StatNames grown = noneLeft ? GROWN.getIfPresent(growth) : null;
    Stats stats = grown != null ? Stats.of(grown, valuesUnder(grown, added), texts) : anew(added);
    if (noneLeft && known.size() > 0) {
      GROWN.put(growth, stats.names());
    }
    onOtherNames.accept(stats.names());
    return stats;
  }

  private void take(String name, long value, Map<String, Long> added) {
    int position = known.positionOf(name);
    if (position < 0) {
      added.put(name, value);
    } else {
      values[position] = value;
      seen.set(position);
    }
  }

  /** For names that are the known ones and the added ones. */
  private long[] valuesUnder(StatNames grown, SortedMap<String, Long> added) {
    long[] all = new long[grown.size()];
    int from = 0;
    int to = 0;
    for (Map.Entry<String, Long> stat : added.entrySet()) {
      int position = grown.positionOf(stat.getKey());
      System.arraycopy(values, from, all, to, position - to);
      from += position - to;
      all[position] = stat.getValue();
      to = position + 1;
    }
    System.arraycopy(values, from, all, to, values.length - from);
    return all;
  }

  private Stats anew(Map<String, Long> added) {
    // Nearly sorted, which makes sorting them cheap.
    Map<String, Long> all = new LinkedHashMap<>(2 * known.size());
    seen.stream().forEach(position -> all.put(known.get(position), values[position]));
    all.putAll(added);
    return Stats.of(all, texts, SHARED_NAMES::intern);
  }
}
