package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Distinct keys, sorted, each found in one step. Proxies that have the same keys share one index,
 * and keep what they know about them in arrays beside it.
 */
public final class KeyIndex extends AbstractList<ResourceKey> implements RandomAccess {
  private static final Pool<KeyIndex> INDEXES = new Pool<>();

  /** So that a key from one index is found in another without comparing names. */
  private static final Pool<ResourceKey> KEYS = new Pool<>();

  private final ResourceKey[] keys;

  /** Open addressing: a position plus one, or zero. */
  private final int[] slots;

  private final int hash;

  /** Made on demand. A race makes it twice. */
  private @Nullable Runs runs;

  private KeyIndex(ResourceKey[] keys) {
    this.keys = keys;
    this.hash = Arrays.hashCode(keys);
    this.slots = new int[Integer.highestOneBit(Math.max(1, keys.length)) * 4];
    for (int position = 0; position < keys.length; position++) {
      int slot = firstSlot(keys[position]);
      while (slots[slot] != 0) {
        slot = nextSlot(slot);
      }
      slots[slot] = position + 1;
    }
  }

  /** Quickest if they come nearly in order. */
  public static KeyIndex of(Collection<ResourceKey> distinct) {
    ResourceKey[] sorted = distinct.toArray(new ResourceKey[0]);
    Arrays.sort(sorted);
    KeyIndex index = new KeyIndex(sorted);
    if (!INDEXES.has(index)) {
      Arrays.setAll(sorted, position -> KEYS.shared(sorted[position]));
    }
    return INDEXES.shared(index);
  }

  private int firstSlot(ResourceKey key) {
    return ((key.hashCode() * 0x9E3779B9) >>> 7) & (slots.length - 1);
  }

  private int nextSlot(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  /** Negative if absent. */
  public int positionOf(ResourceKey key) {
    for (int slot = firstSlot(key); slots[slot] != 0; slot = nextSlot(slot)) {
      if (keys[slots[slot] - 1].equals(key)) {
        return slots[slot] - 1;
      }
    }
    return -1;
  }

  public Runs runs() {
    Runs known = runs;
    if (known == null) {
      known = new Runs(this);
      runs = known;
    }
    return known;
  }

  @Override
  public boolean contains(@Nullable Object candidate) {
    return candidate instanceof ResourceKey key && positionOf(key) >= 0;
  }

  @Override
  public ResourceKey get(int position) {
    return keys[position];
  }

  @Override
  public int size() {
    return keys.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || super.equals(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
