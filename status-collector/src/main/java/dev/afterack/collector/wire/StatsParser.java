package dev.afterack.collector.wire;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the text form of {@code /stats}, which costs Envoy less than the JSON form. */
final class StatsParser extends LineAnswer<StatValues> {
  private static final int MAX_STATS = 1_000_000;
  private static final Interner<String> STRINGS = Interners.newWeakInterner();

  private final Predicate<String> wanted;
  private final List<String> expected;
  private int nextExpected;
  // In Envoy's order, which is sorted: that makes sorting them again cheap.
  private final Map<String, Long> numbers;
  private final Map<String, String> texts = new HashMap<>();
  private @Nullable String openTextName;
  private final StringBuilder openText = new StringBuilder();
  private boolean sawStat;
  private boolean sawOther;

  StatsParser(Predicate<String> wanted, List<String> expected) {
    this.wanted = wanted;
    this.expected = expected;
    this.numbers = new LinkedHashMap<>(2 * expected.size());
  }

  @Override
  void take(String line) {
    if (numbers.size() + texts.size() > MAX_STATS) {
      throw new MalformedAnswerException("it has more than " + MAX_STATS + " stats");
    }
    if (openTextName != null) {
      continueText(openTextName, "\n" + line);
      return;
    }
    // Envoy keeps colons out of names.
    int colon = line.indexOf(": ");
    char first = colon > 0 && colon + 2 < line.length() ? line.charAt(colon + 2) : ' ';
    if (first == '"') {
      sawStat = true;
      continueText(line.substring(0, colon), line.substring(colon + 3));
    } else if (first >= '0' && first <= '9') {
      takeNumber(line, colon);
    } else if (line.endsWith("No recorded values") || line.startsWith("P0(", colon + 2)) {
      sawStat = true;
    } else {
      sawOther |= !line.isBlank();
    }
  }

  private void takeNumber(String line, int colon) {
    long value;
    try {
      value = Long.parseUnsignedLong(line, colon + 2, line.length(), 10);
    } catch (NumberFormatException e) {
      sawOther = true;
      return;
    }
    sawStat = true;
    String name = line.substring(0, colon);
    if (wanted.test(name)) {
      keep(Names.checked(name).length());
      numbers.put(intern(name), value);
    }
  }

  /** Most answers list the names of the one before, which spares a look-up in the shared table. */
  private String intern(String name) {
    if (nextExpected < expected.size() && expected.get(nextExpected).equals(name)) {
      return expected.get(nextExpected++);
    }
    int found = Collections.binarySearch(expected, name);
    if (found < 0) {
      return STRINGS.intern(name);
    }
    nextExpected = found + 1;
    return expected.get(found);
  }

  /** A text may span lines. Its own quotes are escaped, so a bare one ends it. */
  private void continueText(String name, String part) {
    openText.append(part);
    openTextName = name;
    if (part.endsWith("\"")) {
      if (wanted.test(name)) {
        String text = unescape(openText.substring(0, openText.length() - 1));
        keep(Names.checked(name).length() + Names.checked(text).length());
        texts.put(STRINGS.intern(name), STRINGS.intern(text));
      }
      openText.setLength(0);
      openTextName = null;
    } else if (openText.length() > 1 << 20) {
      throw new MalformedAnswerException("one text is longer than 1 MiB");
    }
  }

  private static String unescape(String html) {
    return html.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&#39;", "'")
        .replace("&amp;", "&");
  }

  /** Whether the next line goes on with a text, whatever it looks like. */
  boolean isInText() {
    return openTextName != null;
  }

  /** Another parser has taken a line of this answer for a stat. */
  void noteStat() {
    sawStat = true;
  }

  @Override
  StatValues result() {
    if (openTextName != null || (sawOther && !sawStat)) {
      throw new MalformedAnswerException("it is not made of \"name: value\" lines");
    }
    return new StatValues(numbers, texts);
  }
}
