package dev.afterack.server.timeline;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.history.Gap;
import dev.afterack.server.history.Past;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How many proxies had each word in each step of a range.
 *
 * @param since a multiple of the step, so that a moving range keeps its steps
 * @param counts by word: verdicts and states worst first, digests oldest first
 */
public record Series(
    Instant since,
    Instant until,
    Duration step,
    Map<String, List<Integer>> counts,
    List<Gap> gaps) {
  private static final int STEPS = 120;
  private static final int MAX_DIGESTS = 6;
  private static final String OTHER = "other";
  private static final String UNKNOWN = Verdict.UNKNOWN.word();
  private static final List<String> VERDICTS =
      List.of("failing", UNKNOWN, "warning", "converging", "ok");
  private static final List<String> STATES =
      List.of(
          "rejected", "failed", "missing", "stale", UNKNOWN, "pending", "unverified", "effective");

  /** What is counted: verdicts, or with a resource its states or contents. */
  public record Subject(
      @Nullable String proxy, @Nullable ResourceKey resource, boolean byContents) {}

  /**
   * A proxy counts under the worst word that it had in a step, or the contents that it ended with.
   */
  public static Series of(
      Past past, List<Watched> fleet, Subject subject, Instant from, Instant until) {
    // Whole tenths of a second, so that a range that grows does not move its steps at every look.
    long millis = (Duration.between(from, until).toMillis() / (STEPS * 100L) + 1) * 100;
    Duration step = Duration.ofMillis(millis);
    Instant since = Instant.ofEpochMilli(Math.floorDiv(from.toEpochMilli(), millis) * millis);
    int steps = (int) ((Duration.between(since, until).toMillis() + millis - 1) / millis);

    Tracks tracks = new Tracks(past, fleet, subject.proxy(), since);
    ResourceKey key = subject.resource();
    Map<String, Track> verdicts = tracks.verdicts();
    Map<String, Track> counted =
        key == null ? verdicts : subject.byContents() ? tracks.contents(key) : tracks.states(key);
    List<Gap> gaps = new ArrayList<>(past.gaps(since, until));
    if (tracks.knownFrom().isAfter(since)) {
      gaps.add(
          0,
          new Gap(since, Collections.min(List.of(tracks.knownFrom(), until)), Gap.Reason.TOO_MANY));
    }

    Map<String, int[]> counts = new LinkedHashMap<>();
    for (int i = 0; i < steps; i++) {
      Instant start = since.plus(step.multipliedBy(i));
      Instant end = Collections.min(List.of(start.plus(step), until));
      if (gaps.stream().anyMatch(gap -> !gap.from().isAfter(start) && !gap.to().isBefore(end))) {
        continue;
      }
      for (Map.Entry<String, Track> each : counted.entrySet()) {
        Track verdict = verdicts.get(each.getKey());
        String word =
            verdict == null ? Track.NONE : wordOf(subject, verdict, each.getValue(), start, end);
        if (!word.equals(Track.NONE)) {
          counts.computeIfAbsent(word, unused -> new int[steps])[i]++;
        }
      }
    }
    return new Series(
        since,
        until,
        step,
        subject.byContents()
            ? commonest(counts, steps)
            : ordered(counts, key == null ? VERDICTS : STATES),
        gaps);
  }

  private static String wordOf(
      Subject subject, Track verdicts, Track track, Instant start, Instant end) {
    String verdict = verdicts.worst(start, end, VERDICTS);
    if (subject.resource() == null || verdict.equals(Track.NONE)) {
      return verdict;
    }
    String word = subject.byContents() ? track.before(end) : track.worst(start, end, STATES);
    // A resource has no transitions while its proxy is unknown.
    boolean unseen = !verdicts.worst(start, end, List.of(UNKNOWN)).equals(Track.NONE);
    return unseen && !word.equals(Track.NONE) ? UNKNOWN : word;
  }

  private static Map<String, List<Integer>> ordered(Map<String, int[]> counts, List<String> words) {
    Map<String, List<Integer>> ordered = new LinkedHashMap<>();
    for (String word : words) {
      int[] each = counts.get(word);
      if (each != null) {
        ordered.put(word, Arrays.stream(each).boxed().toList());
      }
    }
    return ordered;
  }

  /**
   * Keeps the digests that most proxies have at the end, then those most held, and sums the rest.
   */
  private static Map<String, List<Integer>> commonest(Map<String, int[]> counts, int steps) {
    Set<String> named = new HashSet<>(List.of(UNKNOWN, Tracks.EARLIER));
    counts.entrySet().stream()
        .filter(each -> !each.getKey().equals(UNKNOWN) && !each.getKey().equals(Tracks.EARLIER))
        .sorted(
            Comparator.<Map.Entry<String, int[]>>comparingInt(each -> -each.getValue()[steps - 1])
                .thenComparingInt(each -> -Arrays.stream(each.getValue()).sum()))
        .limit(MAX_DIGESTS)
        .forEach(each -> named.add(each.getKey()));
    Map<String, int[]> kept = new LinkedHashMap<>();
    counts.forEach(
        (word, each) -> {
          int[] sum =
              kept.computeIfAbsent(named.contains(word) ? word : OTHER, unused -> new int[steps]);
          Arrays.setAll(sum, i -> sum[i] + each[i]);
        });
    return ordered(kept, List.copyOf(kept.keySet()));
  }
}
