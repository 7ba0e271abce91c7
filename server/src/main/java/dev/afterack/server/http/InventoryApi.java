package dev.afterack.server.http;

import java.time.Instant;

/** The fleet's certificates and Wasm plugins. */
final class InventoryApi {
  private InventoryApi() {}

  static void addTo(Api api, Backend backend) {
    api.get(
        "certificates",
        (query, path) -> new CertificateList(backend.view(), query, Instant.now()).answer());
    api.get("wasm", (query, path) -> new PluginList(backend.view(), query).answer());
  }
}
