package dev.afterack.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** An enum whose constants users know by a lower-case, hyphenated word. */
public interface Word {
  String name();

  default String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Finds the constant for a word, in any letter case.
   *
   * @throws IllegalArgumentException with the value and the words that were expected
   */
  static <E extends Enum<E> & Word> E parse(Class<E> type, String word) {
    for (E constant : type.getEnumConstants()) {
      if (constant.word().equalsIgnoreCase(word)) {
        return constant;
      }
    }
    String expected =
        Arrays.stream(type.getEnumConstants()).map(e -> e.word()).collect(Collectors.joining(", "));
    throw new IllegalArgumentException(word + " (expected: one of " + expected + ")");
  }
}
