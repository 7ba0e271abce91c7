package dev.afterack.samples.gates;

import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;

/** Ways to deny a path, and ways to get that wrong. */
final class Policies {
  static final String RBAC = "envoy.extensions.filters.http.rbac.v3.RBAC";
  static final String FILTER = "guard";

  /** Denies nothing until a route says so. */
  static final String IDLE_FILTER =
      "{name: %s, typed_config: {'@type': %s}}".formatted(FILTER, RBAC);

  static final String TO_APP = "{match: {prefix: /}, route: {cluster: app}}";

  private Policies() {}

  /** An RBAC filter, or an ECDS resource, that denies the paths which match a regex. */
  static String denying(String name, String regex) {
    return """
        {name: %s, typed_config: {'@type': %s, rules: {action: DENY, policies: {closed: {
          permissions: [{url_path: {path: {safe_regex: {regex: '%s'}}}}],
          principals: [{any: true}]}}}}}"""
        .formatted(name, RBAC, regex);
  }

  /** A route that tells the filter of this name to deny all of its requests. */
  static String deniedRoute(String path, String filter) {
    return """
        {match: {prefix: '%s'}, route: {cluster: app}, typed_per_filter_config: {
          %s: {'@type': %sPerRoute, rbac: {rules: {}}}}}"""
        .formatted(path, filter, RBAC);
  }

  static String route(String path, String cluster) {
    return "{match: {prefix: '%s'}, route: {cluster: %s}}".formatted(path, cluster);
  }

  /** A route that Envoy refuses. */
  static String malformedRoute(String path) {
    return "{match: {safe_regex: {regex: '%s('}}, route: {cluster: app}}".formatted(path);
  }

  static Resource table(String name, String... routes) {
    return Resources.routes(name, "[" + String.join(", ", routes) + "]");
  }

  /** Differs outside its filter chains from any with another number, so Envoy replaces it whole. */
  static HttpListener replacedWhole(HttpListener listener, int number) {
    return listener.with("per_connection_buffer_limit_bytes: " + (100_000 + number));
  }
}
