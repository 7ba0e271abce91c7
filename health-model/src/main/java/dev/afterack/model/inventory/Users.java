package dev.afterack.model.inventory;

import dev.afterack.model.ResourceKey;
import java.util.List;
import java.util.Set;

/**
 * The resources that use something.
 *
 * @param first no more than {@link #LISTED} of them
 */
public record Users(List<ResourceKey> first, int count) {
  public static final int LISTED = 3;

  public static Users of(Set<ResourceKey> all) {
    return new Users(all.stream().sorted().limit(LISTED).toList(), all.size());
  }
}
