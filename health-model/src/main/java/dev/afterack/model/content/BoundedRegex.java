package dev.afterack.model.content;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Runs a regex from a proxy's config. Envoy's RE2 takes linear time but Java's engine backtracks,
 * so a match that reads too many characters is given up.
 */
final class BoundedRegex implements StringMatcher {
  private static final int MAX_READS = 200_000;

  private final Pattern pattern;

  private BoundedRegex(Pattern pattern) {
    this.pattern = pattern;
  }

  static StringMatcher compile(String regex) {
    try {
      // Java reads a POSIX class such as [[:alpha:]] as a set of its letters.
      if (!regex.contains("[:")) {
        return new BoundedRegex(Pattern.compile(regex.replace("(?P<", "(?<")));
      }
    } catch (PatternSyntaxException e) {
      return text -> Optional.empty();
    }
    return text -> Optional.empty();
  }

  @Override
  public Optional<Boolean> test(String text) {
    try {
      return Optional.of(pattern.matcher(new Metered(text)).matches());
    } catch (TooManyReads | StackOverflowError e) {
      return Optional.empty();
    }
  }

  private static final class TooManyReads extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private int reads;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++reads > MAX_READS) {
        throw new TooManyReads();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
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
