package dev.afterack.controlplane;

import com.google.common.base.Ascii;
import com.google.protobuf.Value;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.type.matcher.v3.DoubleMatcher;
import io.envoyproxy.envoy.type.matcher.v3.NodeMatcher;
import io.envoyproxy.envoy.type.matcher.v3.StringMatcher;
import io.envoyproxy.envoy.type.matcher.v3.StructMatcher;
import io.envoyproxy.envoy.type.matcher.v3.ValueMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Compiles a request's node matchers. A node is wanted if all parts of any one of them match. */
final class NodeMatchers {
  private static final int MAX_REGEX_LENGTH = 1000;

  static final class InvalidMatcherException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InvalidMatcherException(String place, String found, String expected) {
      super(place + ": " + found + " (expected: " + expected + ")");
    }
  }

  private NodeMatchers() {}

  static Predicate<Node> compile(List<NodeMatcher> matchers) {
    List<Predicate<Node>> any = new ArrayList<>();
    for (int i = 0; i < matchers.size(); i++) {
      any.add(node(matchers.get(i), "node_matchers[" + i + "]"));
    }
    return node -> any.isEmpty() || any.stream().anyMatch(matcher -> matcher.test(node));
  }

  private static Predicate<Node> node(NodeMatcher matcher, String place) {
    List<Predicate<Node>> all = new ArrayList<>();
    if (matcher.hasNodeId()) {
      Predicate<String> id = string(matcher.getNodeId(), place + ".node_id");
      all.add(node -> id.test(node.getId()));
    }
    for (int i = 0; i < matcher.getNodeMetadatasCount(); i++) {
      all.add(metadata(matcher.getNodeMetadatas(i), place + ".node_metadatas[" + i + "]"));
    }
    return node -> all.stream().allMatch(part -> part.test(node));
  }

  private static Predicate<Node> metadata(StructMatcher matcher, String place) {
    if (matcher.getPathCount() == 0) {
      throw new InvalidMatcherException(place + ".path", "empty", "at least one key");
    }
    Predicate<Value> wanted = value(matcher.getValue(), place + ".value");
    return node -> {
      Value value = Value.newBuilder().setStructValue(node.getMetadata()).build();
      for (StructMatcher.PathSegment segment : matcher.getPathList()) {
        value =
            value.getStructValue().getFieldsOrDefault(segment.getKey(), Value.getDefaultInstance());
      }
      return wanted.test(value);
    };
  }

  private static Predicate<Value> value(ValueMatcher matcher, String place) {
    return switch (matcher.getMatchPatternCase()) {
      case NULL_MATCH -> Value::hasNullValue;
      case BOOL_MATCH ->
          value -> value.hasBoolValue() && value.getBoolValue() == matcher.getBoolMatch();
      case PRESENT_MATCH ->
          value ->
              !value.hasStructValue()
                  && !value.hasListValue()
                  && (value.getKindCase() != Value.KindCase.KIND_NOT_SET)
                      == matcher.getPresentMatch();
      case DOUBLE_MATCH -> number(matcher.getDoubleMatch(), place + ".double_match");
      case STRING_MATCH -> {
        Predicate<String> text = string(matcher.getStringMatch(), place + ".string_match");
        yield value -> value.hasStringValue() && text.test(value.getStringValue());
      }
      case LIST_MATCH -> {
        Predicate<Value> item =
            value(matcher.getListMatch().getOneOf(), place + ".list_match.one_of");
        yield value -> value.getListValue().getValuesList().stream().anyMatch(item);
      }
      case OR_MATCH -> {
        List<Predicate<Value>> any =
            matcher.getOrMatch().getValueMatchersList().stream()
                .map(each -> value(each, place + ".or_match"))
                .toList();
        yield value -> any.stream().anyMatch(each -> each.test(value));
      }
      default ->
          throw new InvalidMatcherException(
              place, "no pattern", "a null, double, string, bool, present, list or or match");
    };
  }

  private static Predicate<Value> number(DoubleMatcher matcher, String place) {
    Predicate<Value> isNumber = Value::hasNumberValue;
    return switch (matcher.getMatchPatternCase()) {
      case EXACT -> isNumber.and(value -> value.getNumberValue() == matcher.getExact());
      case RANGE ->
          isNumber.and(
              value ->
                  value.getNumberValue() >= matcher.getRange().getStart()
                      && value.getNumberValue() < matcher.getRange().getEnd());
      default -> throw new InvalidMatcherException(place, "no pattern", "exact or range");
    };
  }

  private static Predicate<String> string(StringMatcher matcher, String place) {
    return switch (matcher.getMatchPatternCase()) {
      case EXACT -> literal(matcher, matcher.getExact(), String::equals);
      case PREFIX -> literal(matcher, matcher.getPrefix(), String::startsWith);
      case SUFFIX -> literal(matcher, matcher.getSuffix(), String::endsWith);
      case CONTAINS -> literal(matcher, matcher.getContains(), String::contains);
      case SAFE_REGEX -> regex(matcher.getSafeRegex().getRegex(), place + ".safe_regex");
      default ->
          throw new InvalidMatcherException(
              place,
              matcher.hasCustom() ? "custom" : "no pattern",
              "exact, prefix, suffix, contains or safe_regex");
    };
  }

  private static Predicate<String> literal(
      StringMatcher matcher, String literal, BiPredicate<String, String> test) {
    return matcher.getIgnoreCase()
        ? text -> test.test(Ascii.toLowerCase(text), Ascii.toLowerCase(literal))
        : text -> test.test(text, literal);
  }

  private static Predicate<String> regex(String regex, String place) {
    if (regex.length() > MAX_REGEX_LENGTH) {
      throw new InvalidMatcherException(
          place, regex.length() + " characters", "at most " + MAX_REGEX_LENGTH);
    }
    MeteredRegex pattern;
    try {
      pattern = new MeteredRegex(regex);
    } catch (PatternSyntaxException e) {
      throw new InvalidMatcherException(
          place, regex, "a regular expression; " + e.getDescription());
    }
    return text -> {
      try {
        return pattern.matches(text);
      } catch (IllegalStateException | StackOverflowError tooCostly) {
        throw new InvalidMatcherException(
            place, regex, "a match within " + MeteredRegex.MAX_STEPS + " steps");
      }
    };
  }
}
