package dev.afterack.model;

import org.jspecify.annotations.Nullable;

/** A resource's identity on any proxy. An endpoint set is named by its EDS service name. */
public record ResourceKey(ResourceType type, String name) implements Comparable<ResourceKey> {
  /** The proxy itself. It has no name, so that one fault on many proxies is one problem. */
  public static final ResourceKey PROXY = new ResourceKey(ResourceType.PROXY, "");

  /**
   * Reads {@code TYPE/NAME}, where the name may hold further slashes.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static ResourceKey parse(String text) {
    int slash = text.indexOf('/');
    if (slash < 1 || slash == text.length() - 1) {
      throw new IllegalArgumentException(text + " (expected: TYPE/NAME, such as cluster/shop)");
    }
    return new ResourceKey(
        Word.parse(ResourceType.class, text.substring(0, slash)), text.substring(slash + 1));
  }

  /** As a sentence names it: {@code route table "shop"}. */
  public String described() {
    return type == ResourceType.PROXY ? "the proxy" : type.noun() + " \"" + name + "\"";
  }

  @Override
  public int compareTo(ResourceKey other) {
    return type == other.type ? name.compareTo(other.name) : type.compareTo(other.type);
  }

  /** Written out, since these two are the hottest code in an assessment. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof ResourceKey that && type == that.type && name.equals(that.name));
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public int hashCode() {
    return 31 * name.hashCode() + type.ordinal();
  }

  @Override
  public String toString() {
    return type.word() + "/" + name;
  }
}
