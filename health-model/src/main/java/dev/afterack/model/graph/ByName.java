package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map of one type's resources, seen by their names. */
public final class ByName<V> extends AbstractMap<String, V> {
  private final ResourceType type;
  private final Map<ResourceKey, V> byKey;

  public ByName(ResourceType type, Map<ResourceKey, V> byKey) {
    this.type = type;
    this.byKey = byKey;
  }

  @Override
  public @Nullable V get(@Nullable Object candidate) {
    return candidate instanceof String name ? byKey.get(new ResourceKey(type, name)) : null;
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return get(name) != null;
  }

  @Override
  public int size() {
    return byKey.size();
  }

  @Override
  public Set<Entry<String, V>> entrySet() {
    Map<String, V> named = new LinkedHashMap<>();
    byKey.forEach((key, value) -> named.put(key.name(), value));
    return Collections.unmodifiableMap(named).entrySet();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return (other instanceof ByName<?> that && type == that.type)
        ? byKey.equals(that.byKey)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
