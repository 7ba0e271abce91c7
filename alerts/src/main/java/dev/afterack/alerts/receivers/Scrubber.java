package dev.afterack.alerts.receivers;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes secrets out of an answer. A server may echo one escaped, in another case or cut short, so
 * this looks for the runs of letters and digits that all such forms keep.
 */
final class Scrubber {
  private static final String HIDDEN = "***";
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
  private static final int SHORTEST_PART = 3;
  private static final int SHORTEST_RUN = 4;
  private static final int WINDOW = 8;

  private final List<String> parts = new ArrayList<>();
  private final Set<String> runs = new HashSet<>();

  Scrubber(List<String> secrets) {
    for (String secret : secrets) {
      Stream.concat(Stream.of(secret), Stream.of(secret.split("[/?&= ]")))
          .filter(part -> part.length() >= SHORTEST_PART)
          .forEach(parts::add);
      WORD.matcher(secret.toLowerCase(Locale.ROOT)).results().forEach(run -> remember(run.group()));
    }
    parts.sort(Comparator.comparingInt(String::length).reversed());
  }

  private void remember(String run) {
    int width = Math.min(WINDOW, run.length());
    for (int from = 0; width >= SHORTEST_RUN && from + width <= run.length(); from++) {
      runs.add(run.substring(from, from + width));
    }
  }

  String scrub(String answer) {
    String text = answer;
    for (String part : parts) {
      text = text.replace(part, HIDDEN);
    }
    return WORD.matcher(text)
        .replaceAll(
            word -> {
              String lower = word.group().toLowerCase(Locale.ROOT);
              return runs.stream().anyMatch(lower::contains)
                  ? HIDDEN
                  : Matcher.quoteReplacement(word.group());
            });
  }
}
