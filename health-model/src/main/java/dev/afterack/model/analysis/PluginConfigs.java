package dev.afterack.model.analysis;

import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.inventory.PluginItem.Config;
import dev.afterack.model.inventory.PluginItem.Kind;
import dev.afterack.model.inventory.PluginItem.OnFailure;
import dev.afterack.model.inventory.PluginItem.Source;
import java.util.regex.Pattern;

/** The part of a Wasm plugin's config that can be shown. */
final class PluginConfigs {
  private static final Pattern CREDENTIALS = Pattern.compile("^([^/]*//)?[^/]*@");

  private PluginConfigs() {}

  static Config of(WasmPlugin plugin) {
    Value vm = plugin.place().value().get("vm_config");
    String file = vm.at("code", "local", "filename").text();
    return new Config(
        plugin.name().isEmpty() ? nameAround(plugin.place()) : plugin.name(),
        plugin.isHttpFilter()
            ? Kind.HTTP_FILTER
            : plugin.isNetworkFilter() ? Kind.NETWORK_FILTER : Kind.OTHER,
        plugin.isRemote() ? Source.REMOTE : file.isEmpty() ? Source.INLINE : Source.FILE,
        plugin.isRemote() ? bare(vm.at("code", "remote", "http_uri", "uri")) : file,
        // That of inline code is the fingerprint of a redacted value, which must not be shown.
        vm.at("code", "remote", "sha256").text(),
        vm.get("vm_id").text(),
        plugin.failsOpen()
            ? OnFailure.FAIL_OPEN
            : plugin.reloads() ? OnFailure.FAIL_RELOAD : OnFailure.FAIL_CLOSED);
  }

  private static String nameAround(Place place) {
    return place
        .nearest(around -> !around.value().get("name").text().isEmpty())
        .map(around -> around.value().get("name").text())
        .orElse("");
  }

  /** A signed URL has its token in the query. */
  private static String bare(Value url) {
    return url instanceof Value.Redacted
        ? ""
        : CREDENTIALS.matcher(url.text().split("[?#]", 2)[0]).replaceFirst("$1");
  }
}
