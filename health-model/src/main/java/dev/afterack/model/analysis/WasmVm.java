package dev.afterack.model.analysis;

import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A VM that the config in use calls for, with the plugins that share it.
 *
 * @param slot all that decides which VM a plugin gets, other than its code
 * @param instances how many it has when whole: a base, the main thread's and each worker's
 */
public record WasmVm(String id, String slot, int instances, List<WasmUse> uses) {

  /** Local code that does not load is refused, so only fetched code can be absent after an ACK. */
  public boolean isRemote() {
    return uses.stream().anyMatch(use -> use.plugin().isRemote());
  }

  boolean isFromFile() {
    return uses.get(0).plugin().isFromFile();
  }

  /** A fetched module gets a second VM if another plugin then finds it in the cache. */
  int mostInstances() {
    return isRemote() && uses.size() > 1 ? 2 * instances : instances;
  }

  /** Whether it outlives its config by the drain time. */
  boolean drains() {
    return uses.stream().anyMatch(use -> use.owner().type() == ResourceType.LISTENER);
  }

  /**
   * How many instances must outlive its config by the drain time. Those of a {@code default_config}
   * need not: they go at once when the real config comes.
   */
  int lingering() {
    return uses.stream()
            .anyMatch(
                use ->
                    use.owner().type() == ResourceType.LISTENER
                        && !use.plugin().place().isUnder("default_config"))
        ? instances
        : 0;
  }

  /** Changes whenever Envoy fetches or reads the module again. */
  String attempt() {
    return isRemote() || isFromFile()
        ? Content.digestOf(uses.stream().map(WasmUse::site).collect(Collectors.joining()))
        : "-";
  }
}
