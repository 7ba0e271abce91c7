package dev.afterack.model;

import dev.afterack.model.graph.KeyIndex;
import dev.afterack.model.graph.KeyedMap;
import dev.afterack.model.graph.Runs;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's statuses, packed. They are most of a fleet's memory, and are made whole only when asked
 * for. A page with no change on it is the same object from poll to poll.
 */
public final class Statuses extends AbstractList<ResourceStatus> {
  private final KeyIndex keys;
  private final Runs runs;

  /** One for each run. */
  private final List<StatusPage> pages;

  private Statuses(KeyIndex keys, List<StatusPage> pages) {
    this.keys = keys;
    this.runs = keys.runs();
    this.pages = pages;
  }

  /**
   * It is {@code before} itself if nothing differs.
   *
   * @param stands whether a key keeps the status that it had, if it had one
   * @param next gives any other key's status, from the one that it had
   */
  public static SortedMap<ResourceKey, ResourceStatus> of(
      KeyIndex keys,
      SortedMap<ResourceKey, ResourceStatus> before,
      Predicate<ResourceKey> stands,
      BiFunction<ResourceKey, @Nullable ResourceStatus, ResourceStatus> next) {
    Statuses earlier = packed(before);
    Runs runs = keys.runs();
    List<StatusPage> pages = new ArrayList<>(runs.count());
    for (int run = 0; run < runs.count(); run++) {
      List<ResourceKey> own = runs.keys(run);
      StatusPage old = earlier == null ? null : earlier.pageOf(keys, run);
      pages.add(
          old != null
              ? old.updated(own, stands, next)
              : new StatusPage(
                  own.stream().map(key -> after(key, before.get(key), stands, next)).toList()));
    }
    return earlier != null && pages.equals(earlier.pages)
        ? before
        : new KeyedMap<>(keys, new Statuses(keys, pages));
  }

  private static ResourceStatus after(
      ResourceKey key,
      @Nullable ResourceStatus was,
      Predicate<ResourceKey> stands,
      BiFunction<ResourceKey, @Nullable ResourceStatus, ResourceStatus> next) {
    return was != null && stands.test(key) ? was : next.apply(key, was);
  }

  private static @Nullable Statuses packed(Map<ResourceKey, ResourceStatus> map) {
    return map.values() instanceof Statuses statuses ? statuses : null;
  }

  /** The page that has just the keys of a run of some index; null if there is none. */
  @SuppressWarnings("ReferenceEquality") // Equal indexes are pooled.
  private @Nullable StatusPage pageOf(KeyIndex index, int run) {
    if (index == keys) {
      return pages.get(run);
    }
    List<ResourceKey> wanted = index.runs().keys(run);
    int position = keys.positionOf(wanted.get(0));
    return position >= 0 && runs.keys(runs.at(position)).equals(wanted)
        ? pages.get(runs.at(position))
        : null;
  }

  /** For counting: in order, but perhaps without their versions and times. */
  public static Collection<ResourceStatus> outlines(Map<ResourceKey, ResourceStatus> resources) {
    Statuses own = packed(resources);
    if (own == null) {
      return resources.values();
    }
    return new AbstractList<>() {
      @Override
      public ResourceStatus get(int position) {
        int run = own.runs.at(position);
        return own.pages.get(run).outline(position - own.runs.start(run));
      }

      @Override
      public int size() {
        return own.size();
      }
    };
  }

  /** In order. */
  public static List<ResourceStatus> notEffective(Map<ResourceKey, ResourceStatus> resources) {
    return noteworthy(resources, resources).stream()
        .filter(status -> status.state() != ResourceState.EFFECTIVE)
        .toList();
  }

  /** In order. It leaves out only statuses that are effective, and just the same in the others. */
  @SuppressWarnings("ReferenceEquality")
  public static Collection<ResourceStatus> noteworthy(
      Map<ResourceKey, ResourceStatus> resources, Map<ResourceKey, ResourceStatus> others) {
    Statuses own = packed(resources);
    Statuses theirs = packed(others);
    if (own == null || theirs == null) {
      return resources.values();
    }
    List<ResourceStatus> found = new ArrayList<>();
    for (int run = 0; run < own.pages.size(); run++) {
      StatusPage page = own.pages.get(run);
      boolean same = page == theirs.pageOf(own.keys, run);
      if (!same || !page.isAllEffective()) {
        for (int position = 0; position < page.size(); position++) {
          if (!same || page.outline(position).state() != ResourceState.EFFECTIVE) {
            found.add(page.get(position));
          }
        }
      }
    }
    return found;
  }

  @Override
  public ResourceStatus get(int position) {
    int run = runs.at(position);
    return pages.get(run).get(position - runs.start(run));
  }

  @Override
  public int size() {
    return keys.size();
  }
}
