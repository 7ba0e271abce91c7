package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An immutable sorted map that costs one reference an entry, since its keys are shared. */
@SuppressWarnings("JdkObsolete") // An assessment's resources are declared so.
public final class KeyedMap<V> extends AbstractMap<ResourceKey, V>
    implements SortedMap<ResourceKey, V> {
  private final KeyIndex keys;
  private final List<V> values;

  /** The values are in the order of the keys, and cannot be changed. */
  public KeyedMap(KeyIndex keys, List<V> values) {
    this.keys = keys;
    this.values = values;
  }

  public static <V> KeyedMap<V> of(KeyIndex keys, Function<ResourceKey, V> valueOf) {
    List<V> values = new ArrayList<>(keys.size());
    for (int position = 0; position < keys.size(); position++) {
      values.add(valueOf.apply(keys.get(position)));
    }
    return new KeyedMap<>(keys, List.copyOf(values));
  }

  @Override
  public @Nullable V get(@Nullable Object candidate) {
    int position = candidate instanceof ResourceKey key ? keys.positionOf(key) : -1;
    return position < 0 ? null : values.get(position);
  }

  @Override
  public V getOrDefault(@Nullable Object key, V otherwise) {
    V value = get(key);
    return value == null ? otherwise : value;
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return keys.contains(key);
  }

  @Override
  public int size() {
    return keys.size();
  }

  @Override
  public List<V> values() {
    return values;
  }

  public KeyIndex keys() {
    return keys;
  }

  @Override
  public void forEach(BiConsumer<? super ResourceKey, ? super V> action) {
    for (int position = 0; position < keys.size(); position++) {
      action.accept(keys.get(position), values.get(position));
    }
  }

  @Override
  public Set<Entry<ResourceKey, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<ResourceKey, V>> iterator() {
        Iterator<ResourceKey> key = keys.iterator();
        Iterator<V> value = values.iterator();
        return new Iterator<>() {
          @Override
          public boolean hasNext() {
            return key.hasNext();
          }

          @Override
          public Entry<ResourceKey, V> next() {
            return Map.entry(key.next(), value.next());
          }
        };
      }

      @Override
      public int size() {
        return keys.size();
      }
    };
  }

  @Override
  public @Nullable Comparator<ResourceKey> comparator() {
    return null;
  }

  @Override
  public ResourceKey firstKey() {
    return keys.iterator().next();
  }

  @Override
  public ResourceKey lastKey() {
    return keys.listIterator(keys.size()).previous();
  }

  @Override
  public SortedMap<ResourceKey, V> subMap(ResourceKey from, ResourceKey to) {
    return asTree().subMap(from, to);
  }

  @Override
  public SortedMap<ResourceKey, V> headMap(ResourceKey to) {
    return asTree().headMap(to);
  }

  @Override
  public SortedMap<ResourceKey, V> tailMap(ResourceKey from) {
    return asTree().tailMap(from);
  }

  private SortedMap<ResourceKey, V> asTree() {
    return Collections.unmodifiableSortedMap(new TreeMap<>(this));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyedMap<?> that
        ? keys.equals(that.keys) && values.equals(that.values)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
