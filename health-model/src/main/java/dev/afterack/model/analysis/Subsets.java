package dev.afterack.model.analysis;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster's subset load balancer: which endpoints it picks from for given criteria. */
public final class Subsets {
  /** The metadata namespace of both the criteria and the endpoints' labels. */
  public static final String NAMESPACE = "envoy.lb";

  private static final String FALLBACK_LIST = "fallback_list";
  private static final Function<Value, Optional<Subsets>> READ = Subsets::read;

  private final Value config;
  private final Map<Set<String>, Value> selectors = new LinkedHashMap<>();

  private Subsets(Value config) {
    this.config = config;
    config
        .get("subset_selectors")
        .items()
        .forEach(selector -> selectors.putIfAbsent(texts(selector.get("keys")), selector));
  }

  /** Empty if the cluster has none, so that Envoy ignores all criteria. */
  public static Optional<Subsets> of(Content cluster) {
    return cluster.derived(READ);
  }

  private static Optional<Subsets> read(Value cluster) {
    return Place.find(cluster, place -> !place.value().get("subset_selectors").items().isEmpty())
        .stream()
        .findFirst()
        .map(place -> new Subsets(place.value()));
  }

  /** What a reference asks for. A weighted cluster's criteria go on top of its route's. */
  public static Struct criteria(Place reference) {
    Value outer =
        reference
            .nearest(place -> place.value().has("weighted_clusters"))
            .map(place -> matchIn(place.value()))
            .orElse(Value.ABSENT);
    return merged(outer, matchIn(reference.value()));
  }

  private static Value matchIn(Value message) {
    return message.at("metadata_match", "filter_metadata", NAMESPACE);
  }

  /** Whether some selector has exactly these keys. */
  public boolean hasSelectorFor(Value criteria) {
    return selectors.containsKey(Set.copyOf(withoutRedundantKeys(criteria).fields()));
  }

  public LabelledEndpoints index(List<Endpoint> endpoints) {
    return new LabelledEndpoints(endpoints, config.get("list_as_any").isTrue());
  }

  /** The endpoints that a request with these criteria may get, after every fallback. */
  public List<Endpoint> select(Value criteria, LabelledEndpoints all) {
    if (!config.get("metadata_fallback_policy").text().equals("FALLBACK_LIST")
        || !criteria.has(FALLBACK_LIST)) {
      return selectOnce(criteria, all);
    }
    Value rest = only(criteria, key -> !key.equals(FALLBACK_LIST));
    List<Value> variants = criteria.get(FALLBACK_LIST).items();
    return (variants.isEmpty() ? List.of(Value.ABSENT) : variants)
        .stream()
            .map(variant -> selectOnce(merged(rest, variant), all))
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElse(List.of());
  }

  private List<Endpoint> selectOnce(Value asked, LabelledEndpoints all) {
    Value criteria = withoutRedundantKeys(asked);
    Value selector = selectors.getOrDefault(Set.copyOf(criteria.fields()), Value.ABSENT);
    List<Endpoint> subset =
        selector.isPresent() && !criteria.fields().isEmpty() ? all.matching(criteria) : List.of();
    if (!subset.isEmpty()) {
      return subset;
    }
    String ownPolicy = selector.get("fallback_policy").textOr("NOT_DEFINED");
    if (ownPolicy.equals("KEYS_SUBSET")) {
      Value fewer = only(criteria, texts(selector.get("fallback_keys_subset"))::contains);
      return fewer.equals(criteria) ? List.of() : selectOnce(fewer, all);
    }
    if (!ownPolicy.equals("NOT_DEFINED")) {
      return fallBack(ownPolicy, all);
    }
    String policy = config.get("fallback_policy").text();
    List<Endpoint> fallback = fallBack(policy, all);
    return fallback.isEmpty()
            && policy.equals("DEFAULT_SUBSET")
            && config.get("panic_mode_any").isTrue()
        ? all.all()
        : fallback;
  }

  private List<Endpoint> fallBack(String policy, LabelledEndpoints all) {
    return switch (policy) {
      case "ANY_ENDPOINT" -> all.all();
      case "DEFAULT_SUBSET" -> all.matching(config.get("default_subset"));
      default -> List.of();
    };
  }

  /** Of the selectors that the criteria cover, Envoy takes the first with the most keys. */
  private Value withoutRedundantKeys(Value criteria) {
    if (!config.get("allow_redundant_keys").isTrue()) {
      return criteria;
    }
    return selectors.keySet().stream()
        .filter(criteria.fields()::containsAll)
        .reduce((best, next) -> next.size() > best.size() ? next : best)
        .<Value>map(keys -> only(criteria, keys::contains))
        .orElse(criteria);
  }

  private static Struct merged(Value base, Value over) {
    Map<String, Value> fields = new HashMap<>();
    Stream.of(base, over)
        .forEach(each -> each.fields().forEach(key -> fields.put(key, each.get(key))));
    return Struct.of(fields);
  }

  private static Struct only(Value criteria, Predicate<String> keys) {
    return Struct.of(
        criteria.fields().stream()
            .filter(keys)
            .collect(Collectors.toMap(key -> key, criteria::get)));
  }

  private static Set<String> texts(Value list) {
    return list.items().stream().map(Value::text).collect(Collectors.toUnmodifiableSet());
  }
}
