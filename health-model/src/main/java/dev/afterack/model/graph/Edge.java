package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;

/** A reference, with the resource that makes it; {@link ResourceKey#PROXY} for the bootstrap. */
public record Edge(ResourceKey from, Reference reference) {

  public ResourceKey to() {
    return reference.target();
  }

  /** Such as {@code filter "authz" of listener "https"}. */
  public String described() {
    String owner = from.type() == ResourceType.PROXY ? "the bootstrap" : from.described();
    String place = reference.place().described();
    return place.isEmpty() ? owner : place + " of " + owner;
  }
}
