package dev.afterack.controlplane;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Bounds a regular expression's work. Java's backtrack, unlike the RE2 that callers expect. */
final class MeteredRegex {
  static final int MAX_STEPS = 1_000_000;

  /** Escapes, group openers and sets, then the places of choice, then what RE2 reads otherwise. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\x\\{\\w*+}|\\\\[^c]|\\(\\?(?![\\w-]*x)"
              + "|\\[\\^?+]?+(?:[^\\[\\]\\\\]|\\\\[^cQ])*+]"
              + "|(\\||(?:[*+?]|\\{(?:1000|\\d{1,3})(?:,\\d{0,4})?})[?+]?)"
              + "|([\\\\\\[]|\\(\\?|\\{\\d)");

  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)([a-z]+):]");

  private final Pattern pattern;

  /** Throws {@link PatternSyntaxException}. */
  MeteredRegex(String regex) {
    // An empty look-ahead asks for the text's length, so a choice that reads nothing counts too.
    pattern =
        Pattern.compile(
            TOKEN
                .matcher(inJavasSyntax(regex))
                .replaceAll(
                    token -> {
                      if (token.group(2) != null) {
                        throw new PatternSyntaxException("Unsupported syntax", regex, -1);
                      }
                      return token.group(1) == null ? "$0" : "$0(?=)";
                    }));
  }

  /** Java lacks RE2's named groups, and reads a class such as [[:digit:]] as a set of letters. */
  private static String inJavasSyntax(String regex) {
    return POSIX_CLASS
        .matcher(regex.replace("(?P<", "(?<"))
        .replaceAll(
            found -> {
              String name = found.group(2);
              boolean negated = !found.group(1).isEmpty();
              String property = negated ? "\\P" : "\\p";
              return Matcher.quoteReplacement(
                  switch (name) {
                    case "word" -> negated ? "\\W" : "\\w";
                    case "ascii" -> property + "{ASCII}";
                    case "xdigit" -> property + "{XDigit}";
                    default ->
                        property
                            + "{"
                            + Ascii.toUpperCase(name.charAt(0))
                            + name.substring(1)
                            + "}";
                  });
            });
  }

  /** Throws {@link IllegalStateException} after {@link #MAX_STEPS}. */
  boolean matches(String text) {
    return pattern.matcher(new MeteredText(text)).useTransparentBounds(true).matches();
  }

  private static final class MeteredText implements CharSequence {
    private final String text;
    private int steps;

    MeteredText(String text) {
      this.text = text;
    }

    private String step() {
      if (++steps > MAX_STEPS) {
        throw new IllegalStateException("too many steps");
      }
      return text;
    }

    @Override
    public char charAt(int index) {
      return step().charAt(index);
    }

    @Override
    public int length() {
      return step().length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
