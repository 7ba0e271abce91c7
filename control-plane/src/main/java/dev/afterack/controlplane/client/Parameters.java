package dev.afterack.controlplane.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The query of a request. Immutable. */
record Parameters(List<Map.Entry<String, String>> entries) {
  static final Parameters NONE = new Parameters(List.of());

  /** Adds a value beside any others of that name. */
  Parameters plus(String name, String value) {
    if (requireNonNull(value, name).isEmpty()) {
      throw new IllegalArgumentException(name + ": is empty (expected: a value)");
    }
    return plus(new Parameters(List.of(Map.entry(name, value))));
  }

  Parameters plus(Parameters more) {
    return new Parameters(Stream.concat(entries.stream(), more.entries.stream()).toList());
  }

  List<String> values(String name) {
    return entries.stream()
        .filter(entry -> entry.getKey().equals(name))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Fit for a path too, where a plus is not a space. */
  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return entries.stream()
        .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
        .collect(joining("&"));
  }
}
