package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A VM that the config in use calls for, with the plugins that share it.
 *
 * @param id {@link WasmPlugin#vm()}
 */
public record WasmVm(String id, List<Use> uses) {

  /** A plugin and the resource that holds it. */
  public record Use(ResourceKey owner, Content content, WasmPlugin plugin) {}

  public WasmPlugin plugin() {
    return uses.get(0).plugin();
  }

  /** Local code that does not load is refused, so only fetched code can be absent after an ACK. */
  public boolean isRemote() {
    return uses.stream().anyMatch(use -> use.plugin().isRemote());
  }

  /** How many instances it has when whole: a base, the main thread's, and one for each worker. */
  public int instances(int workers) {
    return uses.stream().allMatch(use -> use.plugin().isSingleton()) ? 2 : workers + 2;
  }

  /** A fetched module gets a second VM if another plugin then finds it in the cache. */
  public int mostInstances(int workers) {
    return instances(workers) * (isRemote() && uses.size() > 1 ? 2 : 1);
  }

  public List<ResourceKey> owners() {
    return uses.stream().map(Use::owner).distinct().toList();
  }

  /** Changes whenever a resource that uses it does, which is when Envoy tries to load it again. */
  public String attempt() {
    return Content.digestOf(
        uses.stream().map(use -> use.content().digest()).collect(Collectors.joining()));
  }
}
