package dev.afterack.model.content;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;

/**
 * A node in a resource's contents, shaped like Envoy's own JSON: snake_case field names, {@code
 * "@type"} beside the fields of an expanded {@code Any}, enum names in upper case.
 *
 * <p>Reading never fails: a step into something that is not there gives {@link #ABSENT}. {@code
 * toString()} is compact JSON with sorted keys.
 */
public sealed interface Value
    permits Absent, Value.Text, Value.Numeral, Value.Flag, Value.Redacted, Value.Items, Struct {

  @SuppressWarnings("ClassInitializationDeadlock") // Only this line refers to Absent.
  Value ABSENT = Absent.INSTANCE;

  /** The field of an {@code Any} that holds its type URL. */
  String TYPE = "@type";

  /** A field that is true in a message whose fields could not all be decoded. */
  String UNDECODED = "@undecoded";

  /** The field of a data source that lists its certificates; see {@link Certificate}. */
  String CERTIFICATES = "@certificates";

  default Value get(String field) {
    return ABSENT;
  }

  default Value at(String... path) {
    Value value = this;
    for (String field : path) {
      value = value.get(field);
    }
    return value;
  }

  default boolean has(String field) {
    return get(field).isPresent();
  }

  default boolean isPresent() {
    return true;
  }

  /** A scalar as text; empty for anything else. */
  default String text() {
    return "";
  }

  default String textOr(String fallback) {
    String text = text();
    return text.isEmpty() ? fallback : text;
  }

  default boolean isTrue() {
    return false;
  }

  /** A whole number, also where proto JSON spells it as a string. */
  default long numberOr(long fallback) {
    try {
      return isPresent() ? Long.parseLong(text()) : fallback;
    } catch (NumberFormatException e) {
      return fallback;
    }
  }

  /** A protobuf duration such as {@code "1.5s"}. */
  default Duration durationOr(Duration fallback) {
    try {
      return isPresent() ? Duration.parse("PT" + text()) : fallback;
    } catch (DateTimeParseException e) {
      return fallback;
    }
  }

  /** The elements of a list; empty for anything else. */
  default List<Value> items() {
    return List.of();
  }

  /** The field names of a struct, sorted; empty for anything else. */
  default List<String> fields() {
    return List.of();
  }

  /** The message name in {@code "@type"}, without the URL's host; empty if there is none. */
  default String typeName() {
    String url = get(TYPE).text();
    return url.substring(url.lastIndexOf('/') + 1);
  }

  /** A string. */
  record Text(@Override String text) implements Value {
    @Override
    public String toString() {
      return Rendering.of(this);
    }
  }

  /** A number. */
  record Numeral(double value) implements Value {
    @Override
    public long numberOr(long fallback) {
      long whole = (long) value;
      return (double) whole == value ? whole : fallback;
    }

    @Override
    public String text() {
      long whole = (long) value;
      return (double) whole == value ? Long.toString(whole) : Double.toString(value);
    }

    @Override
    public String toString() {
      return text();
    }
  }

  /** A boolean. */
  record Flag(@Override boolean isTrue) implements Value {
    @Override
    public String text() {
      return Boolean.toString(isTrue);
    }

    @Override
    public String toString() {
      return text();
    }
  }

  /**
   * A scalar that was removed on entry. It is always shown as {@link #PLACEHOLDER}.
   *
   * @param fingerprint the lower-case hex SHA-256 of what was removed (of the decoded bytes, for a
   *     bytes field), so that changes still show in digests and comparisons; empty where the sender
   *     had redacted it already. It must never leave the process.
   */
  record Redacted(String fingerprint) implements Value {
    public static final String PLACEHOLDER = "[redacted]";
    public static final Redacted BY_SENDER = new Redacted("");

    @Override
    public String text() {
      return PLACEHOLDER;
    }

    @Override
    public String toString() {
      return '"' + PLACEHOLDER + '"';
    }
  }

  /** A list. */
  record Items(@Override List<Value> items) implements Value {
    public Items {
      items = List.copyOf(items);
    }

    @Override
    public String toString() {
      return Rendering.of(this);
    }
  }
}
