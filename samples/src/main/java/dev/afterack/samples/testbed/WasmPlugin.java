package dev.afterack.samples.testbed;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A Wasm {@code PluginConfig}, whose {@code vm_id} is its name. Immutable. */
public final class WasmPlugin {
  public static final String HTTP_FILTER_TYPE = "envoy.extensions.filters.http.wasm.v3.Wasm";
  public static final String NETWORK_FILTER_TYPE = "envoy.extensions.filters.network.wasm.v3.Wasm";

  private final ObjectNode config;

  private WasmPlugin(ObjectNode config) {
    this.config = config;
  }

  /** A plugin whose code is in the config. */
  public static WasmPlugin inline(String name, WasmModule module) {
    return create(name, "{local: {inline_bytes: '%s'}}".formatted(module.base64()));
  }

  /** A plugin that Envoy fetches from {@code path} through a cluster, without retries. */
  public static WasmPlugin remote(String name, WasmModule module, String cluster, String path) {
    return create(
        name,
        """
        {remote: {
          http_uri: {uri: 'http://modules.test%s', cluster: %s, timeout: 60s},
          sha256: '%s',
          retry_policy: {num_retries: 0}}}
        """
            .formatted(path, Yaml.quote(cluster), module.sha256()));
  }

  private static WasmPlugin create(String name, String code) {
    return new WasmPlugin(
        Yaml.parseObject(
            "{name: %1$s, vm_config: {vm_id: %1$s, runtime: envoy.wasm.runtime.v8, code: %2$s}}"
                .formatted(Yaml.quote(name), code)));
  }

  public WasmPlugin failOpen() {
    return with("failure_policy: FAIL_OPEN");
  }

  /** A copy with {@code yaml} merged into the plugin's config. */
  public WasmPlugin with(String yaml) {
    ObjectNode copy = config.deepCopy();
    Yaml.merge(copy, Yaml.parseObject(yaml));
    return new WasmPlugin(copy);
  }

  /** As an HTTP filter, for {@link HttpListener#withFilter} or {@link Resources#extension}. */
  public String httpFilter() {
    return as(HTTP_FILTER_TYPE);
  }

  /** The HTTP filter's config alone, as for an ECDS {@code default_config}. */
  public String typedConfig() {
    return "{'@type': %s, config: %s}".formatted(HTTP_FILTER_TYPE, config);
  }

  /** As an HTTP filter that is written as a {@code TypedStruct}. */
  public String asTypedStruct() {
    return "{name: %s, typed_config: {'@type': xds.type.v3.TypedStruct, type_url: %s, value: {config: %s}}}"
        .formatted(config.get("name"), Yaml.TYPE_PREFIX + HTTP_FILTER_TYPE, config);
  }

  /** As a bootstrap extension, on each worker or on the main thread alone. */
  public String service(boolean singleton) {
    return "{name: %s, typed_config: {'@type': envoy.extensions.wasm.v3.WasmService, singleton: %s, config: %s}}"
        .formatted(config.get("name"), singleton, config);
  }

  /** As any extension with a {@code config} field, such as a network filter or access logger. */
  public String as(String type) {
    return "{name: %s, typed_config: {'@type': %s, config: %s}}"
        .formatted(config.get("name"), type, config);
  }
}
