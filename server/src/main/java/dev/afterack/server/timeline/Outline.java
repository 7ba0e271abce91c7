package dev.afterack.server.timeline;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Spells two contents as lines like YAML's, for a diff. If they are long, what both have in the
 * same order is left out, so that a small change in a huge resource gives a short answer.
 */
public final class Outline {
  private static final int MAX_LINES = 1_000;
  private static final int MAX_CHARACTERS = 60_000;
  private static final int MAX_LINE_LENGTH = 400;
  private static final int SHORT_FIELDS = 20;
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w@./-]+");

  /** The lines of one side. */
  private static final class Side {
    final List<String> lines = new ArrayList<>();
    int characters;
    boolean cut;
    int openItems;

    void add(int depth, String text) {
      String line = "  ".repeat(depth - openItems) + "- ".repeat(openItems) + shortened(text);
      openItems = 0;
      cut |= lines.size() == MAX_LINES || characters + line.length() > MAX_CHARACTERS;
      if (!cut) {
        lines.add(line);
        characters += line.length();
      }
    }
  }

  private final Side left = new Side();
  private final Side right = new Side();
  private final boolean condensed;

  private Outline(Value one, Value other, boolean condensed) {
    this.condensed = condensed;
    both(one, other, 0);
  }

  /** Either may be absent. */
  public static Outline of(Value left, Value right) {
    Outline whole = new Outline(left, right, false);
    return whole.isCut() && left.isPresent() && right.isPresent()
        ? new Outline(left, right, true)
        : whole;
  }

  public List<String> left() {
    return left.lines;
  }

  public List<String> right() {
    return right.lines;
  }

  /** Whether the end of either is missing. */
  public boolean isCut() {
    return left.cut || right.cut;
  }

  private void both(Value one, Value other, int depth) {
    if (condensed && !one.fields().isEmpty() && !other.fields().isEmpty()) {
      fields(one, other, depth);
    } else if (condensed && !one.items().isEmpty() && !other.items().isEmpty()) {
      items(one.items(), other.items(), depth);
    } else {
      whole(left, one, depth);
      whole(right, other, depth);
    }
  }

  private void fields(Value one, Value other, int depth) {
    Set<String> names = new TreeSet<>(one.fields());
    names.addAll(other.fields());
    int same = 0;
    for (String name : names) {
      Value a = one.get(name);
      Value b = other.get(name);
      if (names.size() > SHORT_FIELDS && a.equals(b) && !name.equals("name")) {
        same++;
      } else if (!isNested(a) || !isNested(b)) {
        field(left, name, a, depth);
        field(right, name, b, depth);
      } else if (a.equals(b)) {
        onBoth(depth, label(name) + " … unchanged");
      } else {
        onBoth(depth, label(name));
        both(a, b, depth + 1);
      }
    }
    unchanged(same, "field", depth);
  }

  private void items(List<Value> one, List<Value> other, int depth) {
    Set<Value> inOne = new HashSet<>(one);
    Set<Value> inOther = new HashSet<>(other);
    int i = 0;
    int j = 0;
    int same = 0;
    while (i < one.size() || j < other.size()) {
      Value a = i < one.size() ? one.get(i) : Value.ABSENT;
      Value b = j < other.size() ? other.get(j) : Value.ABSENT;
      if (a.equals(b)) {
        same++;
        i++;
        j++;
        continue;
      }
      unchanged(same, "item", depth);
      same = 0;
      boolean removed = a.isPresent() && !inOther.contains(a);
      boolean added = b.isPresent() && !inOne.contains(b);
      if (removed && added) {
        left.openItems++;
        right.openItems++;
        both(one.get(i++), other.get(j++), depth + 1);
      } else if (removed
          || !b.isPresent()
          || (!added && i + 1 < one.size() && one.get(i + 1).equals(b))) {
        item(left, one.get(i++), depth);
      } else {
        item(right, other.get(j++), depth);
      }
    }
    unchanged(same, "item", depth);
  }

  private void unchanged(int count, String noun, int depth) {
    if (count > 0) {
      onBoth(
          depth,
          String.format(Locale.ROOT, "… %,d unchanged %s%s", count, noun, count == 1 ? "" : "s"));
    }
  }

  private void onBoth(int depth, String text) {
    left.add(depth, text);
    right.add(depth, text);
  }

  private static void whole(Side side, Value value, int depth) {
    if (!isNested(value) && value.isPresent()) {
      side.add(depth, value.toString());
    } else if (!side.cut) {
      value.fields().forEach(name -> field(side, name, value.get(name), depth));
      value.items().forEach(item -> item(side, item, depth));
    }
  }

  private static void item(Side side, Value item, int depth) {
    if (!side.cut) {
      side.openItems++;
      whole(side, item, depth + 1);
    }
  }

  private static void field(Side side, String name, Value value, int depth) {
    if (isNested(value)) {
      side.add(depth, label(name));
      whole(side, value, depth + 1);
    } else if (value.isPresent()) {
      side.add(depth, label(name) + " " + value);
    }
  }

  private static boolean isNested(Value value) {
    return !value.fields().isEmpty() || !value.items().isEmpty();
  }

  private static String label(String name) {
    return (PLAIN_NAME.matcher(name).matches() ? name : new Value.Text(name).toString()) + ":";
  }

  /** The digest keeps lines apart that differ only in what is cut off. */
  private static String shortened(String text) {
    return text.length() <= MAX_LINE_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, text.codePointCount(0, MAX_LINE_LENGTH)))
            + "… #"
            + Content.digestOf(text).substring(0, 8);
  }
}
