package dev.afterack.model;

import dev.afterack.model.graph.KeyIndex;
import dev.afterack.model.graph.KeyedMap;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's statuses, packed. They are most of a fleet's memory, and are made whole only when asked
 * for. A page with no change on it is the same object from poll to poll.
 */
public final class Statuses extends AbstractList<ResourceStatus> {
  private static final int PAGE = 32;

  private final List<StatusPage> pages;
  private final int size;

  private Statuses(List<StatusPage> pages, int size) {
    this.pages = pages;
    this.size = size;
  }

  /**
   * It is {@code before} itself if nothing differs.
   *
   * @param next gives a key's status, from the one that it had
   */
  public static SortedMap<ResourceKey, ResourceStatus> of(
      KeyIndex keys,
      SortedMap<ResourceKey, ResourceStatus> before,
      BiFunction<ResourceKey, @Nullable ResourceStatus, ResourceStatus> next) {
    Statuses aligned = under(keys, before);
    List<StatusPage> pages = new ArrayList<>(keys.size() / PAGE + 1);
    List<ResourceStatus> page = new ArrayList<>(PAGE);
    for (int start = 0; start < keys.size(); start += PAGE) {
      boolean same = true;
      page.clear();
      for (int at = start; at < Math.min(start + PAGE, keys.size()); at++) {
        ResourceStatus was = aligned != null ? aligned.get(at) : before.get(keys.get(at));
        ResourceStatus status = next.apply(keys.get(at), was);
        same &= status.equals(was);
        page.add(status);
      }
      pages.add(aligned != null && same ? aligned.pages.get(start / PAGE) : new StatusPage(page));
    }
    return aligned != null && pages.equals(aligned.pages)
        ? before
        : new KeyedMap<>(keys, new Statuses(pages, keys.size()));
  }

  private static @Nullable Statuses under(KeyIndex keys, Map<ResourceKey, ResourceStatus> map) {
    return (map instanceof KeyedMap<ResourceStatus> keyed
            && keyed.keys().equals(keys)
            && keyed.values() instanceof Statuses statuses)
        ? statuses
        : null;
  }

  /** For counting: in order, but perhaps without their versions and times. */
  public static Collection<ResourceStatus> outlines(Map<ResourceKey, ResourceStatus> resources) {
    if (!(resources.values() instanceof Statuses packed)) {
      return resources.values();
    }
    return new AbstractList<>() {
      @Override
      public ResourceStatus get(int position) {
        return packed.pages.get(position / PAGE).outline(position % PAGE);
      }

      @Override
      public int size() {
        return packed.size;
      }
    };
  }

  /** In order. It leaves out only statuses that are effective, and just the same in the others. */
  @SuppressWarnings("ReferenceEquality")
  public static Collection<ResourceStatus> noteworthy(
      Map<ResourceKey, ResourceStatus> resources, Map<ResourceKey, ResourceStatus> others) {
    Statuses theirs = resources instanceof KeyedMap<?> keyed ? under(keyed.keys(), others) : null;
    if (theirs == null || !(resources.values() instanceof Statuses own)) {
      return resources.values();
    }
    List<ResourceStatus> found = new ArrayList<>();
    for (int number = 0; number < own.pages.size(); number++) {
      StatusPage page = own.pages.get(number);
      if (page != theirs.pages.get(number) || !page.isAllEffective()) {
        found.addAll(own.subList(number * PAGE, Math.min((number + 1) * PAGE, own.size)));
      }
    }
    return found;
  }

  @Override
  public ResourceStatus get(int position) {
    return pages.get(position / PAGE).get(position % PAGE);
  }

  @Override
  public int size() {
    return size;
  }
}
