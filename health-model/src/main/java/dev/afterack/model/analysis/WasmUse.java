package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Place;

/**
 * One running copy of a plugin. An extension config has one for each filter that names it.
 *
 * @param owner the resource whose contents hold the plugin
 * @param host the resource that runs it: the owner, or what refers to an extension config
 * @param place where the host has it
 * @param site changes whenever Envoy builds this copy anew, which alone ends a failure
 */
public record WasmUse(
    ResourceKey owner, WasmPlugin plugin, ResourceKey host, Place place, String site) {

  /** Such as {@code Wasm plugin "auth" of listener "https"}. */
  public String described() {
    return plugin.described()
        + " of "
        + (owner.type() == ResourceType.PROXY ? "the bootstrap" : owner.described());
  }
}
