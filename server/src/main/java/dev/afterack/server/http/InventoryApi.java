package dev.afterack.server.http;

/** The fleet's certificates and Wasm plugins. */
final class InventoryApi {
  private InventoryApi() {}

  static void addTo(Api api, Backend backend) {}
}
