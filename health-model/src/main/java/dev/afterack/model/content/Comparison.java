package dev.afterack.model.content;

import dev.afterack.model.ResourceType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares intended with live contents, over the fields that both sides can decode and that Envoy
 * neither redacts nor rebuilds.
 *
 * @param path where the first difference is, such as {@code virtual_hosts[0].domains}
 */
public record Comparison(Likeness likeness, String path) {
  private static final Comparison SAME = new Comparison(Likeness.SAME, "");
  private static final Comparison INCOMPARABLE = new Comparison(Likeness.INCOMPARABLE, "");

  public static Comparison of(ResourceType type, @Nullable Content intended, Content live) {
    if (intended == null) {
      return INCOMPARABLE;
    }
    if (intended.equals(live)) {
      return SAME;
    }
    if (type == ResourceType.ENDPOINTS) {
      return Endpoint.agree(intended, live)
          ? SAME
          : new Comparison(Likeness.DIFFERENT, "endpoints");
    }
    return compare(intended.tree(), live.tree());
  }

  private static Comparison compare(Value intended, Value live) {
    if (intended instanceof Struct && live instanceof Struct) {
      return compareStructs(intended, live);
    }
    if (intended instanceof Value.Items && live instanceof Value.Items) {
      return compareLists(intended.items(), live.items());
    }
    boolean hidden =
        intended.equals(Value.Redacted.BY_SENDER) || live.equals(Value.Redacted.BY_SENDER);
    return intended.equals(live) || (hidden && intended.isPresent() && live.isPresent())
        ? SAME
        : new Comparison(Likeness.DIFFERENT, "");
  }

  private static Comparison compareStructs(Value intended, Value live) {
    if (isDataSource(intended) && isDataSource(live) && !intended.fields().equals(live.fields())) {
      return compareRespelledData(intended, live);
    }
    boolean undecoded = intended.has(Value.UNDECODED) || live.has(Value.UNDECODED);
    Comparison result = undecoded ? INCOMPARABLE : SAME;
    Set<String> fields = new TreeSet<>(intended.fields());
    fields.addAll(live.fields());
    for (String field : fields) {
      boolean oneSided = !intended.has(field) || !live.has(field);
      if (field.startsWith(Value.UNDECODED) || (undecoded && oneSided)) {
        continue;
      }
      // Envoy merges the hosts that VHDS delivers into the table that it dumps.
      boolean rebuilt = field.equals("virtual_hosts") && live.has("vhds");
      Comparison part = rebuilt ? INCOMPARABLE : compare(intended.get(field), live.get(field));
      if (part.likeness == Likeness.DIFFERENT) {
        return part.under(field);
      }
      result = new Comparison(result.likeness.and(part.likeness), "");
    }
    return result;
  }

  private static boolean isDataSource(Value value) {
    return value.has("filename")
        || value.has("inline_bytes")
        || value.has("inline_string")
        || value.has("environment_variable");
  }

  /** Envoy dumps a secret's files as their bytes, and a redacted source under either field. */
  private static Comparison compareRespelledData(Value intended, Value live) {
    Value wanted = inlineData(intended);
    Value loaded = inlineData(live);
    if (!loaded.isPresent()) {
      return new Comparison(Likeness.DIFFERENT, "");
    }
    return wanted.isPresent() ? compare(wanted, loaded) : INCOMPARABLE;
  }

  private static Value inlineData(Value source) {
    return source.has("inline_bytes") ? source.get("inline_bytes") : source.get("inline_string");
  }

  private static Comparison compareLists(List<Value> intended, List<Value> live) {
    if (intended.size() != live.size()) {
      return new Comparison(Likeness.DIFFERENT, "");
    }
    Likeness likeness = Likeness.SAME;
    for (int i = 0; i < intended.size(); i++) {
      Comparison part = compare(intended.get(i), live.get(i));
      if (part.likeness == Likeness.DIFFERENT) {
        return part.under("[" + i + "]");
      }
      likeness = likeness.and(part.likeness);
    }
    return new Comparison(likeness, "");
  }

  private Comparison under(String step) {
    return new Comparison(
        likeness, path.isEmpty() || path.startsWith("[") ? step + path : step + "." + path);
  }
}
