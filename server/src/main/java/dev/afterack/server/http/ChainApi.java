package dev.afterack.server.http;

/** The picture of one proxy's chain. */
final class ChainApi {
  private ChainApi() {}

  static void addTo(Api api, Backend backend) {}
}
