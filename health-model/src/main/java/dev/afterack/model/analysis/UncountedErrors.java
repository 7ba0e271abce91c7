package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The HTTP filters, other than Wasm, that may answer 5xx without any counter showing it. */
final class UncountedErrors {
  private static final Function<Value, List<Place>> FILTERS =
      tree ->
          Place.find(
              tree,
              place ->
                  (place.field().equals("http_filters") && place.value().has("config_discovery"))
                      || (place.value().has(Value.TYPE)
                          && (place.extensionType().contains(".filters.http.")
                              || (place.parent() != null
                                  && place.parent().field().equals("http_filters")))));

  /** Filters that give no 5xx of their own, or count each one. */
  private static final Pattern ACCOUNTED =
      Pattern.compile(
          ".*\\.filters\\.http\\.(router|wasm|composite|upstream_codec|ext_authz|fault|cors|csrf|rbac"
              + "|jwt_authn|basic_auth|api_key_auth|buffer|compressor|grpc_web|grpc_stats|ip_tagging"
              + "|header_mutation|header_to_metadata|set_metadata|set_filter_state|stateful_session"
              + "|cdn_loop|tap)\\..*|.*\\.ExtensionWithMatcher|stats\\.PluginConfig|(io\\.)?istio\\..*");

  /** Filters that answer 429 unless one of these fields says otherwise. */
  private static final Pattern RATE_LIMITER =
      Pattern.compile(".*\\.filters\\.http\\.(local_)?ratelimit\\..*");

  private static final List<String> STATUS_FIELDS =
      List.of("status", "rate_limited_status", "failure_mode_deny");

  private UncountedErrors() {}

  static Stream<Place> sources(Scene scene, ResourceKey key) {
    Content content = scene.graph().content(key);
    return content == null
        ? Stream.empty()
        : content.derived(FILTERS).stream()
            .filter(
                filter ->
                    filter.value().has(Value.TYPE)
                        ? mayAnswer5xx(filter)
                        : isLacking(scene, filter));
  }

  private static boolean mayAnswer5xx(Place filter) {
    String type = filter.extensionType();
    if (RATE_LIMITER.matcher(type).matches()) {
      return !Place.find(
              filter.value(), place -> STATUS_FIELDS.stream().anyMatch(place.value()::has))
          .isEmpty();
    }
    return !ACCOUNTED.matcher(type).matches();
  }

  /** A filter without its extension config answers 500. */
  private static boolean isLacking(Scene scene, Place filter) {
    ResourceKey key = new ResourceKey(ResourceType.EXTENSION, filter.value().get("name").text());
    return (scene.graph().active(key) == null || ExtensionLoads.of(scene).isUnbuilt(key))
        && !filter.value().at("config_discovery", "default_config").isPresent();
  }
}
