package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A listener that picks its filter chain by server name gets connections that match none. */
final class SniUnmatched implements Rule {
  private static final String MISSES = "no_filter_chain_match";
  private static final String MATCHES = "downstream_cx_total";
  private static final Function<Value, Boolean> MATCHES_BY_NAME = SniUnmatched::matchesByName;

  private record Listener(ResourceKey key, Value tree) {}

  @Override
  public FindingCode code() {
    return FindingCode.SNI_UNMATCHED;
  }

  @Override
  public List<String> stats() {
    return List.of("^listener\\..*\\.(" + MISSES + "|" + MATCHES + ")$");
  }

  @Override
  public void check(Scene scene, Report report) {
    Map<String, List<Listener>> byPrefix = new TreeMap<>();
    for (Node node : scene.graph().nodes(ResourceType.LISTENER)) {
      Content content = scene.graph().content(node.key());
      if (content != null && content.derived(MATCHES_BY_NAME)) {
        byPrefix
            .computeIfAbsent(statPrefix(content.tree()), prefix -> new ArrayList<>(1))
            .add(new Listener(node.key(), content.tree()));
      }
    }
    Counters counters = scene.counters();
    byPrefix.forEach(
        (prefix, listeners) -> {
          if (Trouble.lasts(
              scene,
              code().word() + "/" + prefix,
              counters.rise(prefix + MISSES),
              counters.rise(prefix + MATCHES))) {
            report.raise(
                claim(listeners)
                    .excerpt("/stats", counters.excerpt(prefix + MISSES, prefix + MATCHES)));
          } else if (scene.admin().stats() != null && !counters.shows(prefix + MISSES)) {
            report.cannotSee(
                new BlindSpot(
                    MISSES,
                    "Server names that match no filter chain go unnoticed.",
                    "Admit the suffixes \"."
                        + MISSES
                        + "\" and \"."
                        + MATCHES
                        + "\" in stats_matcher."));
          }
        });
  }

  private Claim claim(List<Listener> listeners) {
    List<ResourceKey> keys = listeners.stream().map(Listener::key).toList();
    if (keys.size() > 1) {
      return new Claim(
              code(),
              ResourceKey.PROXY,
              "Connections to one of "
                  + Sentences.resources(keys)
                  + ", which share their stats, match no filter chain, so their handshakes fail.")
          .related(keys)
          .fix(
              "Add the server name that clients send, and give each listener its own stat_prefix.");
    }
    Value tree = listeners.get(0).tree();
    List<String> names = serverNames(tree).map(name -> "\"" + name + "\"").toList();
    boolean blind = !tree.has("listener_filters") && !tree.has("udp_listener_config");
    String why =
        blind
            ? ", since it has no TLS inspector to read their server name"
            : names.isEmpty() ? "" : " (it serves " + Sentences.list(names) + ")";
    return new Claim(
            code(),
            keys.get(0),
            "Connections to "
                + keys.get(0).described()
                + " match no filter chain"
                + why
                + ", so their handshakes fail.")
        .fix(
            blind
                ? "Add the listener filter envoy.filters.listener.tls_inspector."
                : "Add the server name that clients send, or a default_filter_chain. A listener access log with %REQUESTED_SERVER_NAME% shows the name.");
  }

  private static boolean matchesByName(Value listener) {
    if (listener.has("default_filter_chain")) {
      return false;
    }
    return serverNames(listener).findAny().isPresent()
        || !Place.find(
                listener.get("filter_chain_matcher"),
                place -> TypedConfig.of(place.value()).type().endsWith(".ServerNameInput"))
            .isEmpty();
  }

  private static Stream<String> serverNames(Value listener) {
    return listener.get("filter_chains").items().stream()
        .flatMap(chain -> chain.at("filter_chain_match", "server_names").items().stream())
        .map(Value::text);
  }

  private static String statPrefix(Value listener) {
    return "listener."
        + Stats.sanitize(listener.get("stat_prefix").textOr(address(listener)))
        + ".";
  }

  private static String address(Value listener) {
    if (listener.has("internal_listener")) {
      return "envoy_internal_" + listener.get("name").text();
    }
    Value socket = listener.at("address", "socket_address");
    if (!socket.isPresent()) {
      return listener.at("address", "pipe", "path").text();
    }
    String host = socket.get("address").text().toLowerCase(Locale.ROOT);
    if (host.contains(":")) {
      host = "[" + (host.matches("[0:]+") ? "::" : host) + "]";
    }
    return host + ":" + socket.get("port_value").numberOr(0);
  }
}
