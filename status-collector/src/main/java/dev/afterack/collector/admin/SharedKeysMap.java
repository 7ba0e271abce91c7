package dev.afterack.collector.admin;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterators;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map that holds only its values. Maps with the same keys share them, so a proxy pays
 * one reference for each cluster, and a change is one copy of an array.
 */
final class SharedKeysMap<V> extends AbstractMap<String, V> {
  private static final Interner<ImmutableMap<String, Integer>> POSITIONS =
      Interners.newWeakInterner();

  private final ImmutableMap<String, Integer> positions;
  private final List<V> values;

  private SharedKeysMap(ImmutableMap<String, Integer> positions, List<V> values) {
    this.positions = positions;
    this.values = values;
  }

  /**
   * What is known, with a fresh answer in place of the keys that were asked for. Equal values stay
   * the known objects, and so does the map if nothing differs.
   */
  static <V> Map<String, V> updated(
      Map<String, V> known, Collection<String> askedFor, Map<String, V> fresh) {
    if (known instanceof SharedKeysMap<V> shared
        && known.keySet().containsAll(fresh.keySet())
        && askedFor.stream().allMatch(key -> fresh.containsKey(key) || !known.containsKey(key))) {
      return shared.with(fresh);
    }
    Map<String, V> all = new TreeMap<>(known);
    askedFor.stream().filter(key -> !fresh.containsKey(key)).forEach(all::remove);
    fresh.forEach((key, value) -> all.merge(key, value, (old, now) -> old.equals(now) ? old : now));
    if (all.equals(known)) {
      return known;
    }
    ImmutableMap.Builder<String, Integer> positions = ImmutableMap.builder();
    List<V> values = new ArrayList<>(all.size());
    all.forEach(
        (key, value) -> {
          positions.put(key, values.size());
          values.add(value);
        });
    return new SharedKeysMap<>(POSITIONS.intern(positions.buildOrThrow()), values);
  }

  private Map<String, V> with(Map<String, V> fresh) {
    List<V> changed = null;
    for (Map.Entry<String, V> entry : fresh.entrySet()) {
      int position = Objects.requireNonNull(positions.get(entry.getKey()));
      if (!values.get(position).equals(entry.getValue())) {
        changed = changed == null ? new ArrayList<>(values) : changed;
        changed.set(position, entry.getValue());
      }
    }
    return changed == null ? this : new SharedKeysMap<>(positions, changed);
  }

  @Override
  public @Nullable V get(@Nullable Object key) {
    Integer position = positions.get(key);
    return position == null ? null : values.get(position);
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return positions.containsKey(key);
  }

  @Override
  public Set<String> keySet() {
    return positions.keySet();
  }

  @Override
  public Collection<V> values() {
    return Collections.unmodifiableList(values);
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super V> action) {
    positions.forEach((key, position) -> action.accept(key, values.get(position)));
  }

  @Override
  public Set<Map.Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Map.Entry<String, V>> iterator() {
        return Iterators.transform(
            positions.entrySet().iterator(),
            key -> Map.entry(key.getKey(), values.get(key.getValue())));
      }

      @Override
      public int size() {
        return values.size();
      }
    };
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Equal keys are interned.
  public boolean equals(@Nullable Object other) {
    return other instanceof SharedKeysMap<?> that
        ? positions == that.positions && values.equals(that.values)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
