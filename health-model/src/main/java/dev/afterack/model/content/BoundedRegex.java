package dev.afterack.model.content;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Runs a regex from a proxy's config. Envoy's RE2 takes linear time but Java's engine backtracks,
 * so a match that takes too many steps is given up.
 */
final class BoundedRegex implements StringMatcher {
  private static final int MAX_STEPS = 400_000;

  /**
   * Finds where the engine has a choice, and what Java and RE2 do not read alike, such as {@code
   * [[:alpha:]]}. The first branches skip what only looks so.
   */
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\x\\{\\w*+}|\\\\[^c]|\\(\\?(?![\\w-]*x)"
              + "|\\[\\^?+]?+(?:[^\\[\\]\\\\]|\\\\[^cQ])*+]"
              + "|(?<choice>\\||(?:[*+?]|\\{(?:1000|\\d{1,3})(?:,\\d{0,4})?})[?+]?)"
              + "|(?<foreign>[\\\\\\[]|\\(\\?|\\{\\d)");

  /** It always matches, and asks for the text's length: choices that read nothing count too. */
  private static final String STEP = "(?=)";

  private final Pattern pattern;

  private BoundedRegex(Pattern pattern) {
    this.pattern = pattern;
  }

  static StringMatcher compile(String regex) {
    StringBuilder metered = new StringBuilder();
    Matcher token = SYNTAX.matcher(regex.replace("(?P<", "(?<"));
    while (token.find()) {
      if (token.group("foreign") != null) {
        return text -> Optional.empty();
      }
      token.appendReplacement(metered, token.group("choice") == null ? "$0" : "$0" + STEP);
    }
    try {
      return new BoundedRegex(Pattern.compile(token.appendTail(metered).toString()));
    } catch (PatternSyntaxException e) {
      return text -> Optional.empty();
    }
  }

  @Override
  public Optional<Boolean> test(String text) {
    try {
      return Optional.of(pattern.matcher(new Metered(text)).useTransparentBounds(true).matches());
    } catch (TooManySteps | StackOverflowError e) {
      return Optional.empty();
    }
  }

  private static final class TooManySteps extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private int steps;

    Metered(String text) {
      this.text = text;
    }

    private void step() {
      if (++steps > MAX_STEPS) {
        throw new TooManySteps();
      }
    }

    @Override
    public char charAt(int index) {
      step();
      return text.charAt(index);
    }

    @Override
    public int length() {
      step();
      return text.length();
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
