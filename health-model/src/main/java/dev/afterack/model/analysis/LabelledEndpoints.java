package dev.afterack.model.analysis;

import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** One cluster's endpoints, looked up by their subset labels. */
public final class LabelledEndpoints {
  private record Label(String key, Value value) {}

  private final List<Endpoint> all;
  private final boolean listAsAny;
  private final Map<Label, List<Endpoint>> byLabel = new HashMap<>();
  private final Map<Value, List<Endpoint>> byCriteria = new HashMap<>();

  LabelledEndpoints(List<Endpoint> all, boolean listAsAny) {
    this.all = all;
    this.listAsAny = listAsAny;
    for (Endpoint endpoint : all) {
      for (String key : endpoint.metadata().get(Subsets.NAMESPACE).fields()) {
        for (Value value : new HashSet<>(values(endpoint, key))) {
          byLabel.computeIfAbsent(new Label(key, value), unused -> new ArrayList<>()).add(endpoint);
        }
      }
    }
  }

  List<Endpoint> all() {
    return all;
  }

  /** Those that have every one of these labels. */
  List<Endpoint> matching(Value criteria) {
    return byCriteria.computeIfAbsent(criteria, this::search);
  }

  private List<Endpoint> search(Value criteria) {
    List<Label> wanted =
        criteria.fields().stream().map(key -> new Label(key, criteria.get(key))).toList();
    return wanted.stream()
        .map(label -> byLabel.getOrDefault(label, List.of()))
        .min(Comparator.comparingInt(List::size))
        .orElse(all)
        .stream()
        .filter(
            endpoint ->
                wanted.stream()
                    .allMatch(label -> values(endpoint, label.key).contains(label.value)))
        .toList();
  }

  private List<Value> values(Endpoint endpoint, String key) {
    Value label = endpoint.metadata().at(Subsets.NAMESPACE, key);
    return listAsAny && label instanceof Value.Items ? label.items() : List.of(label);
  }
}
