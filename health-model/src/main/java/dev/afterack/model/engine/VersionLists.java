package dev.afterack.model.engine;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the newest versions before the earlier ones. Resources with equal lists share one. */
final class VersionLists {
  private static final int MAX_REMEMBERED = 32;

  private final Map<List<String>, List<String>> made = new HashMap<>();

  /**
   * An empty text is no version.
   *
   * @param refuted one that the contents are known not to stand for
   */
  List<String> merged(
      String meant, String accepted, String own, List<String> earlier, String refuted) {
    int afterOwn = next(earlier, next(earlier, next(earlier, 0, meant), accepted), own);
    if (afterOwn >= 0 && (refuted.isEmpty() || !earlier.contains(refuted))) {
      return earlier;
    }
    Set<String> versions = new LinkedHashSet<>(List.of(meant, accepted, own));
    versions.addAll(earlier);
    versions.remove("");
    versions.remove(refuted);
    List<String> list = List.copyOf(versions.stream().limit(MAX_REMEMBERED).toList());
    return list.equals(earlier) ? earlier : made.computeIfAbsent(list, same -> list);
  }

  /** How many of the earlier versions are matched once this one is; negative if it is not next. */
  private static int next(List<String> earlier, int matched, String version) {
    if (matched < 0 || version.isEmpty()) {
      return matched;
    }
    int position = earlier.indexOf(version);
    return position < 0 || position > matched ? -1 : Math.max(matched, position + 1);
  }
}
