package dev.afterack.model.analysis;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A way for a probe to reach one filter chain of a listener, without harm.
 *
 * @param tls the chain's {@code common_tls_context}; absent for plain HTTP
 */
record ChainEntrance(String serverName, Value tls) {
  private static final Function<Value, List<ChainEntrance>> WAYS = ChainEntrance::waysInto;

  /** Empty if the listener is one to leave alone. */
  static List<ChainEntrance> allOf(Content listener) {
    return listener.derived(WAYS);
  }

  static boolean seesTls(Value listener) {
    return listener.get("listener_filters").items().stream()
        .anyMatch(filter -> is(filter, "TlsInspector"));
  }

  private static List<ChainEntrance> waysInto(Value listener) {
    List<Value> filters = listener.get("listener_filters").items();
    if (!isPlainTcp(listener)
        || !ChainChoice.isPredictable(listener)
        || !filters.stream()
            .allMatch(filter -> is(filter, "TlsInspector") || is(filter, "HttpInspector"))
        || filters.stream().anyMatch(filter -> filter.has("filter_disabled"))) {
      return List.of();
    }
    boolean seesTls = seesTls(listener);
    ChainChoice choice = new ChainChoice(listener);
    Set<Value> reached = Collections.newSetFromMap(new IdentityHashMap<>());
    List<ChainEntrance> ways = new ArrayList<>();
    for (String name : seesTls ? choice.serverNames() : List.of("")) {
      Value chain = choice.chainFor(name, seesTls ? "tls" : "raw_buffer");
      if (!reached.add(chain)) {
        continue;
      }
      Value socket = chain.get("transport_socket");
      Value tls = socket.at("typed_config", "common_tls_context");
      List<Value> network = chain.get("filters").items();
      if (is(socket, "DownstreamTlsContext")
          && tls.isPresent()
          && !tls.has("custom_tls_certificate_selector")) {
        ways.add(new ChainEntrance(name, tls));
      } else if (!socket.isPresent()
          && filters.isEmpty()
          && network.size() == 1
          && is(network.get(0), "HttpConnectionManager")) {
        // Behind a listener filter, a connection that sends nothing is never counted.
        ways.add(new ChainEntrance("", Value.ABSENT));
      }
    }
    return List.copyOf(ways);
  }

  private static boolean isPlainTcp(Value listener) {
    Value socket = listener.at("address", "socket_address");
    long port = socket.get("port_value").numberOr(0);
    return port > 0
        && port <= 0xffff
        && !socket.get("protocol").text().equals("UDP")
        && !socket.has("network_namespace_filepath")
        && binds(listener)
        && !listener.get("use_original_dst").isTrue();
  }

  static boolean binds(Value listener) {
    return !listener.get("bind_to_port").text().equals("false")
        && !listener.at("deprecated_v1", "bind_to_port").text().equals("false");
  }

  private static boolean is(Value extension, String message) {
    return extension.get("typed_config").typeName().endsWith("." + message);
  }
}
