package dev.afterack.model.gates;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** A gate's parameters. One that is unknown, repeated or malformed is refused, never ignored. */
final class Parameters {
  private final Map<String, List<String>> given;
  private final Set<String> known = new TreeSet<>();
  private final List<String> lacking = new ArrayList<>();

  Parameters(Map<String, List<String>> given) {
    this.given = given;
  }

  <T> List<T> all(String name, Function<String, T> parser) {
    known.add(name);
    List<T> values = new ArrayList<>();
    for (String text : given.getOrDefault(name, List.of())) {
      try {
        if (text.isEmpty()) {
          throw new IllegalArgumentException("is empty (expected: a value)");
        }
        values.add(parser.apply(text));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
      }
    }
    return values;
  }

  <T> Optional<T> one(String name, Function<String, T> parser) {
    List<T> values = all(name, parser);
    if (values.size() > 1) {
      throw new IllegalArgumentException(
          name + ": given " + values.size() + " times (expected: once)");
    }
    return values.stream().findFirst();
  }

  /** While it lacks, the stand-in is returned, so that a misspelt name is reported first. */
  <T> T required(String name, String expected, Function<String, T> parser, T standIn) {
    Optional<T> value = one(name, parser);
    if (value.isEmpty()) {
      lacks(name + " (expected: " + expected + ")");
    }
    return value.orElse(standIn);
  }

  void lacks(String what) {
    lacking.add(what);
  }

  boolean flag(String name, boolean fallback) {
    return one(name, Parameters::parseFlag).orElse(fallback);
  }

  private static boolean parseFlag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(text + " (expected: true or false)");
    }
    return text.equalsIgnoreCase("true");
  }

  /** Call it once every parameter of the gate has been asked for. */
  void refuseOthers() {
    for (String name : given.keySet()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            name + ": unknown parameter (expected: one of " + String.join(", ", known) + ")");
      }
    }
    if (!lacking.isEmpty()) {
      throw new IllegalArgumentException("not given: " + lacking.get(0));
    }
  }
}
