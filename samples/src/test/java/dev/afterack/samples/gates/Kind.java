package dev.afterack.samples.gates;

import static dev.afterack.samples.gates.Policies.FILTER;
import static dev.afterack.samples.gates.Policies.TO_APP;
import static dev.afterack.samples.gates.Policies.deniedRoute;
import static dev.afterack.samples.gates.Policies.denying;
import static dev.afterack.samples.gates.Policies.malformedRoute;
import static dev.afterack.samples.gates.Policies.replacedWhole;
import static dev.afterack.samples.gates.Policies.route;
import static dev.afterack.samples.gates.Policies.table;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** One kind of push, and what Envoy makes of it. */
record Kind(
    Subject subject, String how, Fate fate, BiFunction<Site, Revision, List<Resource>> resources) {

  /** The Envoy that is pushed to, and the backend that new routes lead to. */
  record Site(Envoy envoy, Address canary) {}

  enum Fate {
    WORKS,
    /** Accepted, and without its effect. It may stay while other subjects are pushed. */
    USELESS,
    /** Refused, or accepted when sent again, or never finished. It is repaired at once. */
    BROKEN,
    /** Intended, and never sent. */
    WITHHELD
  }

  static final List<Kind> ALL =
      Stream.of(
              routes(),
              listeners(Subject.POLICY_IN_PLACE),
              listeners(Subject.POLICY_FULL_UPDATE),
              tables(),
              extensions(),
              secrets())
          .flatMap(kinds -> kinds)
          .toList();

  /** The plainest good push of a subject. */
  static Kind repairOf(Subject subject) {
    return ALL.stream()
        .filter(kind -> kind.subject == subject && kind.isGood())
        .findFirst()
        .orElseThrow();
  }

  boolean isGood() {
    return fate == Fate.WORKS;
  }

  @Override
  public String toString() {
    return subject.word() + ": " + how;
  }

  private Kind withheld() {
    return new Kind(subject, "never sent", Fate.WITHHELD, resources);
  }

  private static Kind of(
      Subject subject, String how, Fate fate, Function<Revision, Resource> resource) {
    return new Kind(subject, how, fate, (site, revision) -> List.of(resource.apply(revision)));
  }

  private static Stream<Kind> routes() {
    Subject it = Subject.ROUTES;
    Kind good =
        of(it, "new route", Fate.WORKS, r -> table(it.word(), route(r.path(), "canary"), TO_APP));
    return Stream.of(
        good,
        good.withheld(),
        new Kind(
            it,
            "with a new cluster",
            Fate.WORKS,
            (site, r) -> {
              String name = "canary-" + r.number();
              return List.of(
                  table(it.word(), route(r.path(), name), TO_APP),
                  Resources.cluster(name),
                  Resources.endpoints(name, site.canary()));
            }),
        of(it, "bad regex", Fate.BROKEN, r -> table(it.word(), malformedRoute(r.path()), TO_APP)),
        of(
            it,
            "no such cluster",
            Fate.USELESS,
            r -> table(it.word(), route(r.path(), "nowhere"), TO_APP)),
        of(it, "shadowed", Fate.USELESS, r -> table(it.word(), TO_APP, route(r.path(), "canary"))));
  }

  private static Stream<Kind> listeners(Subject it) {
    Kind good =
        listener(
            it,
            "deny",
            Fate.WORKS,
            (listener, r) -> listener.withFilter(denying(FILTER, r.path())));
    return Stream.of(
        good,
        good.withheld(),
        listener(
            it,
            "bad regex",
            Fate.BROKEN,
            (listener, r) -> listener.withFilter(denying(FILTER, r.path() + "("))),
        listener(
            it,
            "port out of range",
            Fate.BROKEN,
            (listener, r) ->
                listener
                    .withFilter(denying(FILTER, r.path()))
                    .with("address: {socket_address: {port_value: 70000}}")),
        listener(
            it,
            "stuck warming",
            Fate.BROKEN,
            (listener, r) ->
                listener
                    .withFilter(denying(FILTER, r.path()))
                    .withManager(
                        "rds: {route_config_name: absent-%d, config_source: {initial_fetch_timeout: 0s}}"
                            .formatted(r.number()))),
        listener(
            it,
            "Wasm never loads",
            Fate.BROKEN,
            (listener, r) ->
                listener.withFilter(
                    WasmPlugin.remote("wasm-" + r.number(), WasmModule.guard(), "app", r.path())
                        .failOpen()
                        .httpFilter())));
  }

  private static Kind listener(
      Subject it, String how, Fate fate, BiFunction<HttpListener, Revision, HttpListener> amend) {
    return new Kind(
        it,
        how,
        fate,
        (site, revision) -> {
          HttpListener listener =
              amend.apply(site.envoy().listener(it.word(), Lane.PLAIN_TABLE), revision);
          return List.of(
              it == Subject.POLICY_IN_PLACE
                  ? listener
                  : replacedWhole(listener, revision.number()));
        });
  }

  private static Stream<Kind> tables() {
    Subject it = Subject.POLICY_IN_TABLE;
    return Stream.of(
        of(it, "deny", Fate.WORKS, r -> table(it.word(), deniedRoute(r.path(), FILTER), TO_APP)),
        of(
            it,
            "beside a bad regex",
            Fate.BROKEN,
            r -> table(it.word(), deniedRoute(r.path(), FILTER), malformedRoute("/"), TO_APP)),
        of(
            it,
            "inert",
            Fate.USELESS,
            r -> table(it.word(), deniedRoute(r.path(), "no-such-filter"), TO_APP)),
        of(
            it,
            "shadowed",
            Fate.USELESS,
            r -> table(it.word(), TO_APP, deniedRoute(r.path(), FILTER))));
  }

  private static Stream<Kind> extensions() {
    Subject it = Subject.POLICY_BY_ECDS;
    Kind good = of(it, "deny", Fate.WORKS, r -> Resources.extension(denying(it.word(), r.path())));
    return Stream.of(
        good,
        good.withheld(),
        of(
            it,
            "bad regex",
            Fate.BROKEN,
            r -> Resources.extension(denying(it.word(), r.path() + "("))),
        of(
            it,
            "wrong type",
            Fate.BROKEN,
            r ->
                Resources.extension(
                    "{name: %s, typed_config: {'@type': envoy.extensions.filters.http.lua.v3.Lua, stat_prefix: '%s'}}"
                        .formatted(it.word(), r.path()))));
  }

  private static Stream<Kind> secrets() {
    Subject it = Subject.CERTIFICATE;
    Kind good = of(it, "rotation", Fate.WORKS, r -> Resources.secret(it.word(), r.certificate()));
    return Stream.of(
        good,
        good.withheld(),
        of(
            it,
            "wrong key",
            Fate.BROKEN,
            r ->
                Resources.secret(
                    it.word(), r.certificate().withKeyOf(Revision.numbered(0).certificate()))),
        of(
            it,
            "corrupt key",
            Fate.BROKEN,
            r ->
                Resources.secret(it.word(), r.certificate())
                    .with("tls_certificate: {private_key: {inline_string: corrupt}}")),
        of(
            it,
            "missing key file",
            Fate.BROKEN,
            r ->
                Resources.secret(it.word(), r.certificate())
                    .with(
                        "tls_certificate: {private_key: {inline_string: null, filename: no-such-key.pem}}")));
  }
}
