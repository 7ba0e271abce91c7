package dev.afterack.server.http;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Selector;
import dev.afterack.model.Word;
import dev.afterack.server.config.Spelling;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's parameters. A wrong one throws an {@link HttpProblem} that names it. */
final class Query {
  private static final Pattern LONE_PERCENT = Pattern.compile("%(?![0-9A-Fa-f]{2})");

  private final Map<String, List<String>> parameters = new LinkedHashMap<>();

  /** Unlike Vert.x, this keeps letter case and semicolons, and reads {@code min=95%} as typed. */
  Query(@Nullable String raw) {
    for (String pair : (raw == null ? "" : raw).split("&", -1)) {
      if (!pair.isEmpty()) {
        int sign = pair.indexOf('=');
        String name = decode(sign < 0 ? pair : pair.substring(0, sign));
        String value = sign < 0 ? "" : decode(pair.substring(sign + 1));
        parameters.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
      }
    }
  }

  /** These parameters and some more. A name that both have counts as repeated. */
  Query with(Map<String, List<String>> more) {
    Query both = new Query(null);
    for (Map<String, List<String>> part : List.of(parameters, more)) {
      part.forEach(
          (name, values) ->
              both.parameters.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(values));
    }
    return both;
  }

  Query without(List<String> names) {
    Query rest = with(Map.of());
    names.forEach(rest.parameters::remove);
    return rest;
  }

  /** In a path, a plus is a plus. */
  static String decodeSegment(String raw) {
    return decode(raw.replace("+", "%2B"));
  }

  private static String decode(String raw) {
    // The request line arrives as one character for each byte.
    String bytes =
        URLDecoder.decode(LONE_PERCENT.matcher(raw).replaceAll("%25"), StandardCharsets.ISO_8859_1);
    return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
  }

  Map<String, List<String>> all() {
    return parameters;
  }

  /** Refuses any other parameter. */
  void allow(String... names) {
    List<String> known = List.of(names);
    for (String name : parameters.keySet()) {
      if (!known.contains(name)) {
        throw HttpProblem.badRequest(
            "unknown parameter " + name + " " + Spelling.expected(name, known));
      }
    }
  }

  <T> Optional<T> one(String name, Function<String, T> parser) {
    List<String> values = parameters.getOrDefault(name, List.of());
    if (values.size() > 1) {
      throw HttpProblem.badRequest(name + ": given " + values.size() + " times (expected: once)");
    }
    return values.stream().findFirst().map(value -> parse(name, value, parser));
  }

  /** Any of the words given, separated by commas or repeated; all of them if none is. */
  <E extends Enum<E> & Word> Set<E> anyOf(String name, Class<E> type) {
    if (!has(name)) {
      return EnumSet.allOf(type);
    }
    Set<E> chosen = EnumSet.noneOf(type);
    for (String value : parameters.getOrDefault(name, List.of())) {
      for (String word : value.split(",", -1)) {
        chosen.add(parse(name, word.strip(), text -> Word.parse(type, text)));
      }
    }
    return chosen;
  }

  boolean has(String name) {
    return parameters.containsKey(name);
  }

  /** How many items of an inner list are wanted; without the parameter, all. */
  int most(String name) {
    return one(name, Query::parseCount).orElse(Integer.MAX_VALUE);
  }

  private static int parseCount(String text) {
    if (!text.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(text + " (expected: a number, 0 or more)");
    }
    return Integer.parseInt(text);
  }

  Selector selector() {
    return one("selector", Selector::parse).orElse(Selector.ALL);
  }

  /** {@code TYPE/NAME}; the proxy as a subject is {@code proxy/}, with or without a name. */
  Optional<ResourceKey> resource() {
    String proxy = ResourceType.PROXY.word() + "/";
    return one(
        "resource",
        text -> (text + "/").startsWith(proxy) ? ResourceKey.PROXY : ResourceKey.parse(text));
  }

  /** Whether a text holds {@code q}, in any letter case. */
  Predicate<String> search() {
    String wanted = one("q", text -> text.strip().toLowerCase(Locale.ROOT)).orElse("");
    return text -> wanted.isEmpty() || text.toLowerCase(Locale.ROOT).contains(wanted);
  }

  static <T> T parse(String name, String value, Function<String, T> parser) {
    try {
      return parser.apply(value);
    } catch (IllegalArgumentException e) {
      throw HttpProblem.badRequest(
          name + ": " + (value.isEmpty() ? "no value" : "") + e.getMessage());
    }
  }
}
