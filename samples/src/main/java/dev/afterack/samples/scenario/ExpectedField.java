package dev.afterack.samples.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A field of the proxy: a word that it equals, or words somewhere in a list or object. */
final class ExpectedField extends Expect {
  private final String field;
  private final String words;

  ExpectedField(String field, String words) {
    this.field = field;
    this.words = words;
  }

  boolean isVerdict() {
    return field.equals("verdict");
  }

  @Override
  List<String> unmet(ProxyView proxy) {
    JsonNode value = proxy.field(field);
    boolean met =
        value.isValueNode()
            ? value.asText().equals(words)
            : ProxyView.says(value.toString(), words);
    return met ? List.of() : List.of(field + " is " + value + " (expected: " + words + ")");
  }
}
