package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.function.Function;

/**
 * One Wasm plugin in a resource: a filter of any kind, an access logger, a sink or a service.
 *
 * @param slot a digest of what decides which VM it gets, other than its code
 * @param sandbox a digest of what also decides that since Envoy 1.40
 * @param code what identifies its module: a SHA-256, or where it is read from
 */
public record WasmPlugin(Place place, String slot, String sandbox, String code) {
  private static final String UNSEEN = "unseen ";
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
    Value local = vm.at("code", "local");
    Value inline =
        local.has("inline_bytes") ? local.get("inline_bytes") : local.get("inline_string");
    String code =
        inline instanceof Value.Redacted bytes && !bytes.fingerprint().isEmpty()
            ? bytes.fingerprint()
            : vm.at("code", "remote", "sha256").textOr(UNSEEN + local);
    return new WasmPlugin(
        place,
        digest(vm.get("vm_id"), vm.get("configuration"), vm.get("environment_variables")),
        digest(vm.get("runtime"), place.value().get("capability_restriction_config")),
        code);
  }

  private static String digest(Value... values) {
    return Content.of(new Value.Items(List.of(values))).digest();
  }

  public String name() {
    return place.value().get("name").text();
  }

  public boolean isRemote() {
    return place.value().at("vm_config", "code", "remote").isPresent();
  }

  /** A file may hold the same bytes as any other module, and then shares its VM. */
  public boolean isFromFile() {
    return code.startsWith(UNSEEN);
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

  /** Whether Envoy starts it again after a trap. */
  public boolean reloads() {
    return place.value().get("failure_policy").text().equals("FAIL_RELOAD");
  }

  public boolean isHttpFilter() {
    return place.extensionType().contains(".filters.http.");
  }

  public boolean isNetworkFilter() {
    return place.extensionType().contains(".filters.network.");
  }

  /** Such as {@code Wasm plugin "auth" (filter "authn")}. */
  public String described() {
    String name = name();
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
