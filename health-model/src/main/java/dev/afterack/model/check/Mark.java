package dev.afterack.model.check;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;

/** A state that a rule gives a resource. Of several marks, the worst state wins. */
public record Mark(ResourceKey key, ResourceState state, String reason) {}
