package dev.afterack.model.analysis;

import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which filter chain a probe gets. Envoy narrows by one criterion after another, and never goes
 * back.
 */
final class ChainChoice {
  private static final Set<String> KNOWN_CRITERIA =
      Set.of("server_names", "transport_protocol", "application_protocols");
  private static final String WILDCARD_LABEL = "afterack-probe";

  private final Value fallback;
  private final Map<String, List<Value>> chainsByName = new LinkedHashMap<>();

  ChainChoice(Value listener) {
    fallback = listener.get("default_filter_chain");
    for (Value chain : listener.get("filter_chains").items()) {
      List<Value> names = chain.at("filter_chain_match", "server_names").items();
      for (String name : names.isEmpty() ? List.of("") : names.stream().map(Value::text).toList()) {
        chainsByName
            .computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new ArrayList<>())
            .add(chain);
      }
    }
  }

  /** False where the choice depends on addresses or on a matcher tree. */
  static boolean isPredictable(Value listener) {
    return !listener.has("filter_chain_matcher")
        && !listener.has("fcds_config")
        && listener.get("filter_chains").items().stream()
            .allMatch(
                chain -> KNOWN_CRITERIA.containsAll(chain.get("filter_chain_match").fields()));
  }

  /** A name for each one that a chain matches, and then the empty one. */
  List<String> serverNames() {
    return Stream.concat(
            chainsByName.keySet().stream().filter(name -> !name.isEmpty()), Stream.of(""))
        .map(ChainChoice::example)
        .toList();
  }

  /** A name that a pattern matches. */
  static String example(String pattern) {
    return pattern.startsWith("*") ? WILDCARD_LABEL + pattern.substring(1) : pattern;
  }

  /** A certificate's other names are URIs and addresses, which no client sends. */
  static boolean isHostName(String name) {
    return name.matches("[\\d_.-]*+[A-Za-z][\\w.-]*+");
  }

  /** The chains that a TLS client may get, depending on the protocols that it offers. */
  List<Value> candidatesFor(String serverName) {
    List<Value> named = chainsNaming(serverName);
    List<Value> exact = withTransport(named, "tls");
    List<Value> chains = exact.isEmpty() ? withTransport(named, "") : exact;
    boolean takesAll =
        chains.stream()
            .anyMatch(chain -> !chain.get("filter_chain_match").has("application_protocols"));
    return takesAll ? chains : Stream.concat(chains.stream(), Stream.of(fallback)).toList();
  }

  /** For a client that offers no application protocol; absent if its connection would be closed. */
  Value chainFor(String serverName, String transport) {
    List<Value> named = chainsNaming(serverName);
    List<Value> exact = withTransport(named, transport);
    return (exact.isEmpty() ? withTransport(named, "") : exact)
        .stream()
            .filter(chain -> !chain.get("filter_chain_match").has("application_protocols"))
            .findFirst()
            .orElse(fallback);
  }

  private List<Value> chainsNaming(String serverName) {
    List<Value> chains = chainsByName.get(serverName);
    for (int dot = serverName.indexOf('.');
        chains == null && dot >= 0;
        dot = serverName.indexOf('.', dot + 1)) {
      chains = chainsByName.get("*" + serverName.substring(dot));
    }
    return chains != null ? chains : chainsByName.getOrDefault("", List.of());
  }

  private static List<Value> withTransport(List<Value> chains, String transport) {
    return chains.stream()
        .filter(
            chain -> chain.at("filter_chain_match", "transport_protocol").text().equals(transport))
        .toList();
  }
}
