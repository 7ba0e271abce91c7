package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Node;

/**
 * When the Istio agent cannot fetch a Wasm module, it gives Envoy an RBAC filter under the plugin's
 * name, which Envoy ACKs. Only the filter's stat prefix tells what it stands for.
 */
final class WasmStandIns {
  private static final String ALLOW = "wasm-default-allow";
  private static final String DENY = "wasm-default-deny";
  private static final String HTTP_RBAC = "envoy.extensions.filters.http.rbac.v3.RBAC";
  private static final String NETWORK_RBAC = "envoy.extensions.filters.network.rbac.v3.RBAC";
  private static final String FIX =
      "Find \"error in converting the wasm config\" in the istio-proxy log, and mend the plugin's url, sha256 or imagePullSecret.";

  private WasmStandIns() {}

  static void check(Scene scene, Report report) {
    for (Node node : scene.graph().nodes(ResourceType.EXTENSION)) {
      Dumped active = node.active();
      if (active == null || !scene.graph().isInUse(node.key())) {
        continue;
      }
      TypedConfig config = TypedConfig.of(active.content().tree().get("typed_config"));
      boolean http = config.type().equals(HTTP_RBAC);
      String field = http ? "rules_stat_prefix" : "stat_prefix";
      String prefix = config.fields().get(field).text();
      if ((http || config.type().equals(NETWORK_RBAC))
          && (prefix.equals(ALLOW) || prefix.equals(DENY))) {
        String message =
            "Istio could not fetch the Wasm module of %s and put %s in its place, so %s."
                .formatted(node.key().described(), prefix, effect(http, prefix.equals(ALLOW)));
        report.raise(
            new Claim(FindingCode.WASM_NOT_LOADED, node.key(), message)
                .state(ResourceState.FAILED)
                .excerpt("/config_dump", field + ": " + prefix)
                .fix(FIX));
      }
    }
  }

  private static String effect(boolean http, boolean allows) {
    if (allows) {
      return (http ? "requests" : "connections") + " skip the filter";
    }
    return http ? "requests are refused with 403" : "connections are closed";
  }
}
