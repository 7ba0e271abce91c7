package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One type's dump, as nodes sorted by name. They are made when asked for, and never kept. */
final class Section extends AbstractList<Node> {
  static final Section EMPTY = sorted(ResourceType.PROXY, List.of());

  private final List<Dumped> entries;
  private final KeyIndex keys;

  /** The positions of the entries, by name. */
  private final int[] order;

  /** Where in {@link #order} each node's entries begin; null if each node has one. */
  private final int @Nullable [] starts;

  /** Made on demand. A race makes it twice. */
  private @Nullable String fingerprint;

  private Section(List<Dumped> entries, KeyIndex keys, int[] order, int @Nullable [] starts) {
    this.entries = entries;
    this.keys = keys;
    this.order = order;
    this.starts = starts;
  }

  @SuppressWarnings("ReferenceEquality") // What has not changed arrives as the same object.
  static Section of(ResourceType type, List<Dumped> entries, Section before) {
    if (entries == before.entries) {
      return before;
    }
    return before.hasNamesOf(entries)
        ? new Section(entries, before.keys, before.order, before.starts)
        : sorted(type, entries);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean hasNamesOf(List<Dumped> others) {
    if (others.size() != entries.size()) {
      return false;
    }
    for (int i = 0; i < others.size(); i++) {
      if (others.get(i) != entries.get(i) && !others.get(i).name().equals(entries.get(i).name())) {
        return false;
      }
    }
    return true;
  }

  private static Section sorted(ResourceType type, List<Dumped> entries) {
    int[] order =
        IntStream.range(0, entries.size())
            .boxed()
            .sorted(Comparator.comparing(position -> entries.get(position).name()))
            .mapToInt(Integer::intValue)
            .toArray();
    List<ResourceKey> keys = new ArrayList<>(order.length);
    int[] starts = new int[order.length + 1];
    for (int at = 0; at < order.length; at++) {
      String name = entries.get(order[at]).name();
      if (keys.isEmpty() || !keys.get(keys.size() - 1).name().equals(name)) {
        keys.add(new ResourceKey(type, name));
      }
      starts[keys.size()] = at + 1;
    }
    return new Section(
        entries, KeyIndex.of(keys), order, keys.size() == order.length ? null : starts);
  }

  KeyIndex keys() {
    return keys;
  }

  @Nullable Node node(ResourceKey key) {
    int position = keys.positionOf(key);
    return position < 0 ? null : get(position);
  }

  @Override
  public Node get(int position) {
    if (starts == null) {
      return new Node(keys.get(position), List.of(entries.get(order[position])));
    }
    Dumped[] own = new Dumped[starts[position + 1] - starts[position]];
    for (int i = 0; i < own.length; i++) {
      own[i] = entries.get(order[starts[position] + i]);
    }
    return new Node(keys.get(position), List.of(own));
  }

  @Override
  public int size() {
    return keys.size();
  }

  /**
   * Whether both lead to the same {@link Links}: they differ at most in versions, times and the
   * hosts of endpoint sets.
   */
  @SuppressWarnings("ReferenceEquality")
  boolean linksAs(Section other) {
    if (entries == other.entries) {
      return true;
    }
    if (!keys.equals(other.keys) || !Arrays.equals(starts, other.starts)) {
      return false;
    }
    for (int at = 0; at < order.length; at++) {
      Dumped entry = entries.get(order[at]);
      Dumped was = other.entries.get(other.order[at]);
      if (entry != was && !linksAs(entry, was)) {
        return false;
      }
    }
    return true;
  }

  private boolean linksAs(Dumped entry, Dumped was) {
    // Where a name is there twice, the times decide which entry is active.
    return entry.phase() == was.phase()
        && (starts == null || Objects.equals(entry.updatedAt(), was.updatedAt()))
        && linkingDigest(entry).equals(linkingDigest(was));
  }

  private String linkingDigest(Dumped entry) {
    return keys.get(0).type() == ResourceType.ENDPOINTS && References.in(entry.content()).isEmpty()
        ? ""
        : entry.content().digest();
  }

  /** A digest of all that {@link Links} depend on, the same on every proxy that has it. */
  String fingerprint() {
    if (fingerprint == null) {
      StringBuilder text = new StringBuilder();
      for (Node node : this) {
        Dumped active = node.active();
        text.append(node.key().name().length()).append(' ').append(node.key().name());
        for (Dumped entry : node.entries()) {
          text.append(entry.equals(active) ? '*' : ' ').append(entry.phase());
          text.append(linkingDigest(entry));
        }
        text.append('\n');
      }
      fingerprint = Content.digestOf(text.toString());
    }
    return fingerprint;
  }

  /** Tells each key whose entries differ in the other, perhaps more than once. */
  @SuppressWarnings("ReferenceEquality")
  void forEachDifference(Section other, Consumer<ResourceKey> action) {
    if (entries == other.entries) {
      return;
    }
    if (order == other.order && starts == null) {
      for (int at = 0; at < order.length; at++) {
        if (!entries.get(order[at]).equals(other.entries.get(order[at]))) {
          action.accept(keys.get(at));
        }
      }
      return;
    }
    stream().filter(node -> !node.equals(other.node(node.key()))).map(Node::key).forEach(action);
    other.keys.stream().filter(key -> !keys.contains(key)).forEach(action);
  }
}
