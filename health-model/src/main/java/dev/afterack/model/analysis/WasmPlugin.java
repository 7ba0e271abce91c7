package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * One Wasm plugin in a resource: a filter of any kind, an access logger, a sink or a service.
 *
 * @param slot a digest of all that decides which VM it gets, other than its code
 * @param code what identifies its module: a SHA-256, or a file's path
 */
public record WasmPlugin(Place place, String slot, String code) {
  private static final Function<Value, List<WasmPlugin>> FIND =
      tree ->
          Place.find(
                  tree,
                  place ->
                      place.value().at("vm_config", "code").isPresent()
                          && !place.isUnder("static_resources"))
              .stream()
              .map(WasmPlugin::at)
              .toList();

  public static List<WasmPlugin> in(Content content) {
    return content.derived(FIND);
  }

  private static WasmPlugin at(Place place) {
    Value vm = place.value().get("vm_config");
    Value slot =
        new Value.Items(
            List.of(
                new Value.Text(vm.get("runtime").textOr("envoy.wasm.runtime.v8")),
                new Value.Text(vm.get("vm_id").text()),
                vm.get("configuration"),
                vm.get("environment_variables")));
    Value local = vm.at("code", "local");
    Value inline =
        local.has("inline_bytes") ? local.get("inline_bytes") : local.get("inline_string");
    String code =
        inline instanceof Value.Redacted bytes
            ? bytes.fingerprint()
            : vm.at("code", "remote", "sha256").textOr("file " + local).toLowerCase(Locale.ROOT);
    return new WasmPlugin(place, Content.of(slot).digest(), code);
  }

  /** Plugins share a VM when this is equal, whatever their name or root id. */
  public String vm() {
    return Content.digestOf(slot + code);
  }

  public boolean isRemote() {
    return place.value().at("vm_config", "code", "remote").isPresent();
  }

  /** A file may hold the same bytes as any other module, and then shares its VM. */
  public boolean isFromFile() {
    return code.startsWith("file ");
  }

  /** The cluster that a remote module is fetched through. */
  public ResourceKey fetchCluster() {
    return new ResourceKey(
        ResourceType.CLUSTER,
        place.value().at("vm_config", "code", "remote", "http_uri", "cluster").text());
  }

  /** Whether it runs on the main thread only, and not on each worker. */
  public boolean isSingleton() {
    return place.isUnder("stats_sinks")
        || place.nearest(around -> around.value().get("singleton").isTrue()).isPresent();
  }

  public boolean failsOpen() {
    return place.value().get("fail_open").isTrue()
        || place.value().get("failure_policy").text().equals("FAIL_OPEN");
  }

  /** Such as {@code Wasm plugin "auth" (filter "authn")}. */
  public String described() {
    String name = place.value().get("name").text();
    String where = place.described();
    if (name.isEmpty()) {
      return where.isEmpty() ? "the Wasm plugin" : "Wasm " + where;
    }
    return "Wasm plugin \""
        + name
        + "\""
        + (where.isEmpty() || where.endsWith("\"" + name + "\"") ? "" : " (" + where + ")");
  }
}
