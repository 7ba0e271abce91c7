package dev.afterack.server.timeline;

import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Respells intended contents as the live ones wherever {@link Comparison} finds no difference, so
 * that a diff shows only what counts. It asks that class, and has no rules of its own.
 */
public final class Alignment {
  private static final Value DIFFERS = new Value.Text("[redacted, and different]");

  private Alignment() {}

  public static Value of(Value intended, Value live) {
    if (!differ(intended, live)) {
      return live;
    }
    if (intended instanceof Struct && live instanceof Struct) {
      return ofStructs(intended, live);
    }
    if (intended instanceof Value.Items && live instanceof Value.Items) {
      return ofLists(intended.items(), live.items());
    }
    return intended instanceof Value.Redacted && live instanceof Value.Redacted
        ? DIFFERS
        : intended;
  }

  /** An endpoint set by the fields that survive Envoy's rebuilding of it, in one order. */
  public static Value ofEndpoints(Value assignment) {
    return new Value.Items(
        Endpoint.in(assignment).stream()
            .distinct()
            .sorted(Comparator.comparing(Endpoint::address))
            .map(Alignment::spelled)
            .toList());
  }

  private static Value spelled(Endpoint endpoint) {
    Map<String, Value> fields = new HashMap<>();
    fields.put("address", new Value.Text(endpoint.address()));
    fields.put("priority", new Value.Numeral((double) endpoint.priority()));
    fields.put("weight", new Value.Numeral((double) endpoint.weight()));
    fields.put("locality", endpoint.locality());
    fields.put("metadata", endpoint.metadata());
    fields.values().removeIf(Struct.EMPTY::equals);
    return Struct.of(fields);
  }

  private static Value ofStructs(Value intended, Value live) {
    Map<String, Value> aligned = fieldsOf(live);
    Set<String> names = new HashSet<>(intended.fields());
    names.addAll(live.fields());
    for (String name : names) {
      if (!intended.get(name).equals(live.get(name)) && counts(name, intended, live)) {
        put(aligned, name, of(intended.get(name), live.get(name)));
      }
    }
    Value result = Struct.of(aligned);
    // No single field may hold the difference, as where a data source changed its kind.
    return differ(result, live) ? result : intended;
  }

  /** Whether this field alone would make the two differ. */
  private static boolean counts(String name, Value intended, Value live) {
    Map<String, Value> alone = fieldsOf(live);
    put(alone, name, intended.get(name));
    put(alone, Value.UNDECODED, intended.get(Value.UNDECODED));
    return differ(Struct.of(alone), live);
  }

  /** Pairs items by name, or else by their place from either end. */
  private static Value ofLists(List<Value> intended, List<Value> live) {
    Map<Value, Value> byName = new HashMap<>();
    live.stream()
        .filter(item -> item.has("name"))
        .forEach(item -> byName.putIfAbsent(item.get("name"), item));
    List<Value> aligned = new ArrayList<>();
    for (int i = 0; i < intended.size(); i++) {
      Value item = intended.get(i);
      int fromEnd = i + live.size() - intended.size();
      Value ahead = i < live.size() ? live.get(i) : Value.ABSENT;
      Value behind = fromEnd >= 0 ? live.get(fromEnd) : Value.ABSENT;
      Value partner =
          !differ(item, ahead)
              ? ahead
              : !differ(item, behind) ? behind : byName.getOrDefault(item.get("name"), ahead);
      aligned.add(of(item, partner));
    }
    return new Value.Items(aligned);
  }

  private static boolean differ(Value intended, Value live) {
    // The type matters only for endpoint sets, and the digests only in being unequal.
    return Comparison.of(
                ResourceType.CLUSTER,
                Content.restored(intended, "intended"),
                Content.restored(live, "live"))
            .likeness()
        == Likeness.DIFFERENT;
  }

  private static Map<String, Value> fieldsOf(Value struct) {
    Map<String, Value> fields = new HashMap<>();
    struct.fields().forEach(name -> fields.put(name, struct.get(name)));
    return fields;
  }

  private static void put(Map<String, Value> fields, String name, Value value) {
    fields.compute(name, (unused, old) -> value.isPresent() ? value : null);
  }
}
