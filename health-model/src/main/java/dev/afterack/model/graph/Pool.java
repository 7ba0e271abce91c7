package dev.afterack.model.graph;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Keeps equal values once, for as long as anything uses them. Thread-safe. */
public final class Pool<T> {
  private final Map<T, WeakReference<T>> values = new WeakHashMap<>();

  public synchronized boolean has(T value) {
    return values.containsKey(value);
  }

  public synchronized T shared(T value) {
    WeakReference<T> known = values.get(value);
    T first = known == null ? null : known.get();
    if (first != null) {
      return first;
    }
    values.put(value, new WeakReference<>(value));
    return value;
  }
}
