package dev.afterack.collector.wire;

import dev.afterack.model.content.Value;

/** Spells an address message as {@code /clusters} does in its text form. */
final class Addresses {
  private Addresses() {}

  static String of(Value address) {
    Value socket = address.get("socket_address");
    if (socket.isPresent()) {
      String ip = socket.get("address").text();
      return (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + socket.get("port_value").numberOr(0);
    }
    Value internal = address.get("envoy_internal_address");
    if (internal.isPresent()) {
      return "envoy://"
          + internal.get("server_listener_name").text()
          + "/"
          + internal.get("endpoint_id").text();
    }
    return address.at("pipe", "path").text();
  }
}
