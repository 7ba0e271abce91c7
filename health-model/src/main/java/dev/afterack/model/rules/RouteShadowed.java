package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Shadows;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A route can never be reached, because an earlier one takes all of its requests. */
final class RouteShadowed implements Rule {
  private static final int MAX_EXCERPTS = 10;
  private static final Predicate<Content> HAS_SHADOWS = content -> !Shadows.in(content).isEmpty();

  @Override
  public FindingCode code() {
    return FindingCode.ROUTE_SHADOWED;
  }

  @Override
  public void check(Scene scene, Report report) {
    scene
        .graph()
        .forEachInUse(
            HAS_SHADOWS,
            (key, content) -> {
              // The bootstrap's listeners are visited as resources.
              if (key.type() != ResourceType.PROXY) {
                report.raise(claim(key, Shadows.in(content)));
              }
            });
  }

  private Claim claim(ResourceKey key, List<Shadows.Shadow> shadows) {
    Shadows.Shadow first = shadows.get(0);
    int others = shadows.size() - 1;
    String message =
        "Route %s in virtual host \"%s\" of %s is never reached, since the earlier route %s takes all of its requests%s."
            .formatted(
                named(first.later()),
                first.virtualHost(),
                key.described(),
                named(first.earlier()),
                others == 0 ? "" : "; the same goes for " + Sentences.count(others, "more route"));
    String pairs =
        shadows.stream()
            .limit(MAX_EXCERPTS)
            .map(
                shadow ->
                    "%s: %s comes before %s"
                        .formatted(
                            shadow.virtualHost(),
                            shadow.earlier().get("match"),
                            shadow.later().get("match")))
            .collect(Collectors.joining("\n"));
    return new Claim(code(), key, message)
        .excerpt("/config_dump", pairs)
        .fix("Envoy takes the first route that matches: put the narrower one first, or remove it.");
  }

  private static String named(Value route) {
    Value match = route.get("match");
    String path =
        Stream.of(
                match.get("prefix"),
                match.get("path"),
                match.get("path_separated_prefix"),
                match.at("safe_regex", "regex"))
            .map(Value::text)
            .collect(Collectors.joining());
    String name = route.get("name").text();
    return name.isEmpty() || path.isEmpty()
        ? "\"" + name + path + "\""
        : "\"" + name + "\" (" + path + ")";
  }
}
