package dev.afterack.server.chain;

import dev.afterack.model.Upstream;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The few words that tell one part from another. */
final class Captions {
  private static final int MAX_LISTED = 12;

  private Captions() {}

  /** Its own name, or else what it matches. */
  static String chainName(Value chain) {
    Value match = chain.get("filter_chain_match");
    List<String> terms = new ArrayList<>();
    for (String field : match.fields()) {
      Value value = match.get(field);
      for (Value term : value.items().isEmpty() ? List.of(value) : value.items()) {
        String text = term.get("address_prefix").textOr(term.text());
        terms.add(field.contains("_port") ? ":" + text : text);
      }
    }
    return chain.get("name").textOr(terms.isEmpty() ? "all connections" : listed(terms, " "));
  }

  static String detail(Part part, @Nullable Upstream upstream) {
    Value config = part.config;
    if (!config.isPresent()) {
      return "";
    }
    return switch (part.kind) {
      case LISTENER -> address(config.get("address"));
      case FILTERS -> filters(config);
      case WASM -> config.at("vm_config", "code").has("remote") ? "remote code" : "local code";
      case ROUTE ->
          counted(
              config.get("virtual_hosts").items().stream()
                  .mapToInt(host -> host.get("routes").items().size())
                  .sum(),
              "route");
      case CLUSTER -> upstream == Upstream.UNHEALTHY ? "no healthy endpoint" : discovery(config);
      case ENDPOINTS -> counted(Endpoint.in(config).size(), "endpoint");
      default -> "";
    };
  }

  private static String address(Value address) {
    Value socket = address.get("socket_address");
    String host = socket.get("address").text();
    return socket.isPresent()
        ? (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + socket.get("port_value").numberOr(0)
        : address.at("pipe", "path").text();
  }

  /** A connection manager is told by its HTTP filters. */
  private static String filters(Value chain) {
    List<String> names = new ArrayList<>();
    for (Value filter : chain.get("filters").items()) {
      List<Value> http =
          TypedConfig.of(filter.get("typed_config")).fields().get("http_filters").items();
      for (Value each : http.isEmpty() ? List.of(filter) : http) {
        names.add(each.get("name").text().replaceFirst("^envoy\\.filters\\.\\w+\\.", ""));
      }
    }
    return listed(names, " › ");
  }

  private static String discovery(Value cluster) {
    String type = cluster.at("cluster_type", "name").textOr(cluster.get("type").textOr("STATIC"));
    return cluster.has("load_assignment")
        ? type + ", " + counted(Endpoint.in(cluster.get("load_assignment")).size(), "endpoint")
        : type;
  }

  private static String listed(List<String> words, String separator) {
    return words.size() <= MAX_LISTED
        ? String.join(separator, words)
        : String.join(separator, words.subList(0, MAX_LISTED))
            + " and "
            + (words.size() - MAX_LISTED)
            + " more";
  }

  private static String counted(int count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
