package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import java.util.Arrays;
import java.util.List;

/**
 * Keys cut into short runs. The keys themselves decide where a run begins, so one that comes or
 * goes changes no run but its own.
 */
public final class Runs {
  private static final int BITS_OF_MEAN_LENGTH = 4;

  private final List<ResourceKey> keys;
  private final int[] starts;
  private final int[] runAt;

  Runs(List<ResourceKey> keys) {
    this.keys = keys;
    runAt = new int[keys.size()];
    int[] found = new int[keys.size() + 1];
    int count = 0;
    for (int position = 0; position < runAt.length; position++) {
      if (position == 0 || begins(keys.get(position), keys.get(position - 1))) {
        found[count++] = position;
      }
      runAt[position] = count - 1;
    }
    found[count] = keys.size();
    starts = Arrays.copyOf(found, count + 1);
  }

  private static boolean begins(ResourceKey key, ResourceKey previous) {
    return key.type() != previous.type()
        || (key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS_OF_MEAN_LENGTH) == 0;
  }

  public int count() {
    return starts.length - 1;
  }

  /** The run that has the key at this position. */
  public int at(int position) {
    return runAt[position];
  }

  public int start(int run) {
    return starts[run];
  }

  public List<ResourceKey> keys(int run) {
    return keys.subList(starts[run], starts[run + 1]);
  }
}
