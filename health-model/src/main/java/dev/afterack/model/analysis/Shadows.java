package dev.afterack.model.analysis;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the routes that no request can reach, because one earlier route surely matches all that
 * they do. Earlier routes are looked up by path and conditions, so a long table costs linear time.
 */
public final class Shadows {
  private static final Function<Value, List<Shadow>> FIND = Shadows::find;

  private static final List<String> PLAIN_PATHS =
      List.of("prefix", "path", "path_separated_prefix");
  private static final Set<String> ANY_PATH = Set.of(".*", "/.*", "^.*$", "^/.*$", "^/.*");
  private static final Set<String> LABELS =
      Set.of("name", "match", "decorator", "metadata", "stat_prefix");

  /** Above this many conditions, not every subset of them is tried. */
  private static final int MAX_CONDITIONS = 5;

  /** The route {@code earlier} takes every request of the route {@code later}. */
  public record Shadow(String virtualHost, Value earlier, Value later) {}

  /** One thing that a request must satisfy, beside its path. */
  private record Condition(String field, Value value) {}

  /**
   * What a route matches. A regex or template is a condition on top of the prefix {@code /}.
   *
   * @param kind one of {@link #PLAIN_PATHS}
   */
  private record Match(String kind, String path, boolean anyCase, Set<Condition> conditions) {}

  private final Map<Match, Value> earlier = new HashMap<>();
  private final Set<Integer> lengths = new TreeSet<>();

  private Shadows() {}

  public static List<Shadow> in(Content content) {
    return content.derived(FIND);
  }

  private static List<Shadow> find(Value resource) {
    List<Shadow> found = new ArrayList<>();
    for (Place list : Place.find(resource, place -> place.value().has("routes"))) {
      list.nearest(place -> place.field().equals("virtual_hosts"))
          .map(host -> host.value().get("name").text())
          .ifPresent(host -> new Shadows().scan(host, list.value().get("routes").items(), found));
    }
    return List.copyOf(found);
  }

  private void scan(String host, List<Value> routes, List<Shadow> found) {
    for (int index = 0; index < routes.size(); index++) {
      Value route = routes.get(index);
      if (route.get("match").has("connect_matcher")) {
        continue; // Such a request has no path.
      }
      Match match = read(route.get("match"));
      Value cover = coverOf(match);
      if (cover == null) {
        if (alwaysTakesItsMatches(route)) {
          earlier.put(match, route);
          lengths.add(match.path().length());
        }
      } else if (!actsAlike(cover, route) && !(index == routes.size() - 1 && isNet(route, match))) {
        found.add(new Shadow(host, cover, route));
      }
    }
  }

  private static Match read(Value match) {
    String kind = "";
    String path = "";
    boolean anyCase = match.get("case_sensitive").text().equals("false");
    Set<Condition> conditions = new HashSet<>();
    for (String field : match.fields()) {
      Value value = match.get(field);
      if (PLAIN_PATHS.contains(field) && value instanceof Value.Text) {
        kind = field;
        path = value.text();
      } else if (field.equals("safe_regex") && ANY_PATH.contains(value.get("regex").text())) {
        kind = "prefix";
      } else if (value instanceof Value.Items) {
        value.items().forEach(item -> conditions.add(new Condition(field, item)));
      } else if (!field.equals("case_sensitive")) {
        conditions.add(new Condition(field, value));
      }
    }
    if (kind.isEmpty() && anyCase) {
      conditions.add(new Condition("case_sensitive", match.get("case_sensitive")));
    }
    // Envoy routes only paths that begin with a slash.
    if (kind.isEmpty() || (kind.equals("prefix") && path.isEmpty())) {
      return new Match("prefix", "/", false, conditions);
    }
    return new Match(kind, anyCase ? lower(path) : path, anyCase, conditions);
  }

  private @Nullable Value coverOf(Match later) {
    List<Set<Condition>> subsets = subsets(later.conditions());
    for (int length : lengths) {
      if (length > later.path().length()) {
        break;
      }
      String start = later.path().substring(0, length);
      boolean caseless = start.chars().noneMatch(Character::isLetter);
      for (String kind : kindsThatCover(later, length)) {
        for (Set<Condition> subset : subsets) {
          Value cover = earlier.get(new Match(kind, lower(start), true, subset));
          if (cover == null && (!later.anyCase() || caseless)) {
            cover = earlier.get(new Match(kind, start, false, subset));
          }
          if (cover != null) {
            return cover;
          }
        }
      }
    }
    return null;
  }

  /** The kinds of match on the first {@code length} characters that take all of a later path. */
  private static List<String> kindsThatCover(Match later, int length) {
    boolean whole = length == later.path().length();
    if (whole && later.kind().equals("path")) {
      return PLAIN_PATHS;
    }
    boolean atBoundary =
        whole ? !later.kind().equals("prefix") : later.path().charAt(length) == '/';
    return atBoundary ? List.of("prefix", "path_separated_prefix") : List.of("prefix");
  }

  private static List<Set<Condition>> subsets(Set<Condition> conditions) {
    List<Condition> all =
        conditions.stream().sorted(Comparator.comparing(Condition::toString)).toList();
    List<Set<Condition>> subsets = new ArrayList<>(List.of(Set.of()));
    for (Condition condition : all) {
      int known = all.size() > MAX_CONDITIONS ? 1 : subsets.size();
      for (int index = 0; index < known; index++) {
        Set<Condition> larger = new HashSet<>(subsets.get(index));
        larger.add(condition);
        subsets.add(larger);
      }
    }
    if (all.size() > MAX_CONDITIONS) {
      subsets.add(conditions);
    }
    return subsets;
  }

  /** A runtime fraction or a plugin can pass a request on, and redacted values may differ. */
  private static boolean alwaysTakesItsMatches(Value route) {
    Value match = route.get("match");
    return match.isPresent()
        && !match.has("runtime_fraction")
        && !match.has(Value.UNDECODED)
        && !match.toString().contains(Value.Redacted.PLACEHOLDER)
        && !route.has("route_specifiers")
        && route.get("route").fields().stream().noneMatch(field -> field.contains("specifier"));
  }

  private static boolean actsAlike(Value one, Value other) {
    return Stream.concat(one.fields().stream(), other.fields().stream())
        .filter(field -> !LABELS.contains(field))
        .allMatch(field -> one.get(field).equals(other.get(field)));
  }

  /** Generators end a table with a fixed answer for whatever may be left. */
  private static boolean isNet(Value route, Match match) {
    return route.has("direct_response")
        && route.at("direct_response", "status").numberOr(0) >= 400
        && match.equals(new Match("prefix", "/", false, Set.of()));
  }

  /** As Envoy folds case: ASCII only. */
  private static String lower(String text) {
    char[] letters = text.toCharArray();
    for (int index = 0; index < letters.length; index++) {
      if (letters[index] >= 'A' && letters[index] <= 'Z') {
        letters[index] = Character.toLowerCase(letters[index]);
      }
    }
    return new String(letters);
  }
}
