package dev.afterack.collector.saved;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts pages by the proxy that they are of. Only dumps and {@code /server_info} can name it. */
final class Attribution {
  private static final Splitter WORDS = Splitter.onPattern("[^\\p{Alnum}]+").omitEmptyStrings();

  private final List<Page> pages;
  private final List<List<Page>> proxies = new ArrayList<>();
  private final Consumer<String> notes;

  private Attribution(List<Page> pages, Consumer<String> notes) {
    this.pages = pages;
    this.notes = notes;
  }

  /** Returns each proxy's pages. The first of them is the one that says most about which it is. */
  static List<List<Page>> of(List<Page> pages, Consumer<String> notes) {
    Attribution sorting = new Attribution(pages, notes);
    Map<Boolean, List<Page>> named =
        pages.stream().collect(Collectors.partitioningBy(Attribution::namesProxy));
    named.getOrDefault(true, List.of()).stream()
        .sorted(Comparator.comparing(page -> page.bootstrap() == null))
        .forEach(sorting::placeNamed);
    sorting.placeUnnamed(named.getOrDefault(false, List.of()));
    return sorting.proxies;
  }

  private static boolean namesProxy(Page page) {
    return page.bootstrap() != null || !page.nodeId().isEmpty() || !page.at().isEmpty();
  }

  private void placeNamed(Page page) {
    List<List<Page>> candidates =
        proxies.stream().filter(proxy -> isSame(proxy.get(0), page) && fits(proxy, page)).toList();
    List<Page> home = nearest(page, candidates);
    if (home != null) {
      home.add(page);
    } else {
      if (!candidates.isEmpty()) {
        noteAlone(page);
      }
      proxies.add(new ArrayList<>(List.of(page)));
    }
  }

  private static boolean isSame(Page one, Page other) {
    boolean bothWrapped = !one.at().isEmpty() && !other.at().isEmpty();
    return (bothWrapped || (one.nodeId() + other.nodeId()).isEmpty())
        ? one.at().equals(other.at())
        : one.nodeId().equals(other.nodeId());
  }

  private void placeUnnamed(List<Page> unnamed) {
    List<List<Page>> known = List.copyOf(proxies);
    List<Page> left = new ArrayList<>();
    IdentityHashMap<List<Page>, List<Page>> wanting = new IdentityHashMap<>();
    for (Page page : unnamed) {
      List<Page> home = nearest(page, known);
      (home == null ? left : wanting.computeIfAbsent(home, key -> new ArrayList<>())).add(page);
    }
    for (List<Page> proxy : known) {
      // Those that lie beside the dump come first. Of rivals, none is believed.
      Map<Boolean, List<Page>> beside =
          wanting.getOrDefault(proxy, List.of()).stream()
              .collect(Collectors.partitioningBy(page -> isBeside(proxy, page)));
      for (boolean near : List.of(true, false)) {
        List<Page> rivals = beside.getOrDefault(near, List.of());
        for (Page page : rivals) {
          (fits(proxy, page) && fits(rivals, page) ? proxy : left).add(page);
        }
      }
    }
    placeLeft(left, known);
  }

  /** Pages with no dump to go with are of one proxy, or one for each directory, if they agree. */
  private void placeLeft(List<Page> left, List<List<Page>> known) {
    if (known.isEmpty() && !left.isEmpty() && agree(left)) {
      proxies.add(left);
      return;
    }
    Map<String, List<Page>> byDirectory =
        left.stream()
            .collect(Collectors.groupingBy(Page::directory, TreeMap::new, Collectors.toList()));
    for (List<Page> together : byDirectory.values()) {
      if (agree(together) && known.stream().noneMatch(proxy -> isBeside(proxy, together.get(0)))) {
        proxies.add(together);
      } else {
        for (Page page : together) {
          noteAlone(page);
          proxies.add(List.of(page));
        }
      }
    }
  }

  private void noteAlone(Page page) {
    notes.accept(
        page.file()
            + ": cannot tell which proxy it is of, so it is checked on its own. Put each proxy's"
            + " files in a directory of their own.");
  }

  private @Nullable List<Page> nearest(Page page, List<List<Page>> candidates) {
    if (candidates.size() <= 1) {
      return candidates.isEmpty() ? null : candidates.get(0);
    }
    // In pages that were joined, each follows the dump that it belongs to.
    List<Page> above = null;
    for (Page earlier : pages) {
      if (earlier.equals(page)) {
        break;
      }
      if (earlier.file().equals(page.file())) {
        for (List<Page> proxy : candidates) {
          above = proxy.get(0).equals(earlier) ? proxy : above;
        }
      }
    }
    if (above != null) {
      return above;
    }
    List<List<Page>> beside = candidates.stream().filter(proxy -> isBeside(proxy, page)).toList();
    return beside.size() == 1
        ? beside.get(0)
        : namesake(page, beside.isEmpty() ? candidates : beside);
  }

  /** The one proxy whose dump's path differs from the others' by words that this path has too. */
  private static @Nullable List<Page> namesake(Page page, List<List<Page>> candidates) {
    Set<String> common = words(candidates.get(0).get(0));
    candidates.forEach(proxy -> common.retainAll(words(proxy.get(0))));
    Set<String> mine = words(page);
    List<List<Page>> found = new ArrayList<>();
    for (List<Page> proxy : candidates) {
      Set<String> own = words(proxy.get(0));
      own.removeAll(common);
      if (!own.isEmpty() && mine.containsAll(own)) {
        found.add(proxy);
      }
    }
    return found.size() == 1 ? found.get(0) : null;
  }

  private static Set<String> words(Page page) {
    return new HashSet<>(
        WORDS.splitToList(page.file().replaceFirst("(\\.(json|ya?ml|txt|gz))+$", "")));
  }

  private static boolean isBeside(List<Page> proxy, Page page) {
    return proxy.get(0).directory().equals(page.directory());
  }

  private static boolean fits(List<Page> others, Page page) {
    return others.stream().noneMatch(other -> other.contradicts(page));
  }

  private static boolean agree(List<Page> pages) {
    return pages.stream().allMatch(page -> fits(pages, page));
  }
}
