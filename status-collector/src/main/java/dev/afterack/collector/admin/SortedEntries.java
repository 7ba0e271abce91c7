package dev.afterack.collector.admin;

import static dev.afterack.collector.wire.ConfigDump.ORDER;

import dev.afterack.model.evidence.Dumped;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Edits lists of entries that are in a dump's order, with few looks at those that stay. */
final class SortedEntries {
  private SortedEntries() {}

  /** The fresh entries, each as the known object where there is an equal one. */
  @SuppressWarnings("ReferenceEquality") // The very same entry needs no comparing.
  static List<Dumped> reusing(List<Dumped> known, List<Dumped> fresh) {
    Dumped[] entries = fresh.toArray(new Dumped[0]);
    int next = 0;
    for (int i = 0; i < entries.length && next < known.size(); ) {
      Dumped old = known.get(next);
      int order = old == entries[i] ? 0 : ORDER.compare(old, entries[i]);
      if (order == 0) {
        entries[i] = old;
      }
      i += order >= 0 ? 1 : 0;
      next += order <= 0 ? 1 : 0;
    }
    return List.of(entries);
  }

  /** The known entries, with the fresh ones in place of those that were asked for. */
  static List<Dumped> merged(
      List<Dumped> known, List<Dumped> fresh, Predicate<Dumped> wasAskedFor) {
    List<Dumped> entries = new ArrayList<>(known);
    entries.removeIf(wasAskedFor);
    for (Dumped entry : fresh) {
      if (wasAskedFor.test(entry)) {
        int found = Collections.binarySearch(entries, entry, ORDER);
        entries.add(found < 0 ? -found - 1 : found, entry);
      }
    }
    return entries;
  }
}
