package dev.afterack.model.rules;

import static dev.afterack.model.Configs.httpListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Trees;
import dev.afterack.model.analysis.Shadows;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteShadowedTest {
  private final FakeProxy proxy = FakeProxy.healthy();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          prefix: /                             | prefix: /v2                                  | true
          prefix: ''                            | safe_regex: {regex: /a.+}                    | true
          safe_regex: {regex: '.*'}             | path: /a                                     | true
          safe_regex: {regex: /a.+}             | safe_regex: {regex: /a.+}                    | true
          prefix: /                             | path_match_policy: {name: template}          | true
          prefix: /, headers: [{name: a}]       | prefix: /v2, headers: [{name: b}, {name: a}] | true
          prefix: /API, case_sensitive: false   | path: /api/x                                 | true
          path_separated_prefix: /a             | prefix: /a/                                  | true
          prefix: /                             | prefix: /a, runtime_fraction: {}             | true
          prefix: /v2                           | prefix: /                                    | false
          prefix: /, headers: [{name: a}]       | prefix: /v2                                  | false
          prefix: /, grpc: {}                   | prefix: /v2                                  | false
          prefix: /, cookies: [{name: a}]       | prefix: /v2                                  | false
          prefix: /, runtime_fraction: {}       | prefix: /, runtime_fraction: {}              | false
          prefix: /api                          | prefix: /api/x, case_sensitive: false        | false
          path_separated_prefix: /a             | prefix: /a                                   | false
          path: /a                              | prefix: /a                                   | false
          safe_regex: {regex: /a.+}             | prefix: /                                    | false
          prefix: /                             | connect_matcher: {}                          | false
          """)
  void warnsOnlyWhereTheEarlierRouteSurelyTakesEverything(
      String earlier, String later, boolean shadowed) {
    proxy.put("route/main", table(route(earlier, 200), route(later, 201))).settle();

    assertThat(proxy.findings())
        .isEqualTo(shadowed ? List.of("warning route-shadowed route/main") : List.of());
  }

  @Test
  void namesBothRoutesOfAnInlineTableOnItsListener() {
    String table = table(route("prefix: /", 200), route("prefix: /v2", 201));
    proxy.put("listener/web", httpListener("web", "route_config: " + table)).settle();

    assertThat(proxy.findings()).containsExactly("warning route-shadowed listener/web");
    assertThat(proxy.finding(FindingCode.ROUTE_SHADOWED).message()).contains("\"/v2\"", "\"/\"");
  }

  @Test
  void staysQuietWhereNothingIsLost() {
    proxy.put(
        "route/main",
        table(route("prefix: /", 200), route("path: /a", 200), route("prefix: /", 404)));

    assertThat(proxy.settle().findings()).isEmpty();
  }

  /** Holds the search to a plain router, over every short path. */
  @Test
  void noRequestReachesARouteThatIsCalledShadowed() {
    List<String> paths = new ArrayList<>(List.of("/"));
    for (int index = 0; paths.get(index).length() < 5; index++) {
      for (String letter : List.of("a", "A", "b", "/")) {
        paths.add(paths.get(index) + letter);
      }
    }
    List<String> kinds = List.of("prefix", "path", "path_separated_prefix");
    Random random = new Random(4);
    int shadows = 0;
    for (int round = 0; round < 200; round++) {
      String[] routes = new String[5];
      for (int index = 0; index < routes.length; index++) {
        String match =
            "%s: '%s', case_sensitive: %s"
                .formatted(
                    kinds.get(random.nextInt(3)),
                    paths.get(random.nextInt(21)),
                    random.nextBoolean());
        routes[index] = route(match, 200 + index);
      }
      for (Shadows.Shadow shadow : Shadows.in(Trees.content(table(routes)))) {
        shadows++;
        assertThat(paths)
            .as("%s", shadow)
            .noneMatch(path -> takes(shadow.later(), path) && !takes(shadow.earlier(), path));
      }
    }
    assertThat(shadows).isGreaterThan(50);
  }

  private static boolean takes(Value route, String request) {
    Value match = route.get("match");
    Function<String, String> fold =
        text -> match.get("case_sensitive").isTrue() ? text : text.toLowerCase(Locale.ROOT);
    String path = fold.apply(request);
    if (match.has("prefix")) {
      return path.startsWith(fold.apply(match.get("prefix").text()));
    }
    return match.has("path")
        ? path.equals(fold.apply(match.get("path").text()))
        : (path + "/").startsWith(fold.apply(match.get("path_separated_prefix").text()) + "/");
  }

  private static String route(String match, int status) {
    return "{match: {%s}, direct_response: {status: %d}}".formatted(match, status);
  }

  private static String table(String... routes) {
    return "{virtual_hosts: [{name: all, routes: [%s]}]}".formatted(String.join(", ", routes));
  }
}
