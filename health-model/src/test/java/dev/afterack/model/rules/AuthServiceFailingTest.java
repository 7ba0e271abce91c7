package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.rules.Callers.extension;
import static dev.afterack.model.rules.Callers.grpc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Hosts;
import dev.afterack.model.ResourceKey;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AuthServiceFailingTest {
  private static final String ERROR = "error auth-service-failing listener/web";
  private static final String WARNING = "warning auth-service-failing listener/web";
  private static final String ERRORS = "http.web.ext_authz.error";
  private static final String JWT = "http.web.jwt_authn.";

  private final Callers callers = new Callers();
  private final FakeProxy proxy = callers.proxy;

  private static String authz(String fields) {
    return extension("authz", "filters.http.ext_authz.v3.ExtAuthz", fields);
  }

  private static String jwt(String sourceFields, String... clusters) {
    String providers =
        Stream.of(clusters)
            .map(
                name ->
                    "idp-%1$s: {remote_jwks: {http_uri: {uri: u, cluster: %1$s}, %2$s}}"
                        .formatted(name, sourceFields))
            .collect(Collectors.joining(", "));
    return extension(
        "jwt", "filters.http.jwt_authn.v3.JwtAuthentication", "providers: {" + providers + "}");
  }

  private Finding finding() {
    return proxy.finding(FindingCode.AUTH_SERVICE_FAILING);
  }

  @Test
  void blamesTheHolderOnceAndSaysWhatTrafficGets() {
    callers.filters(authz(grpc("one") + ", failure_mode_allow: true, stat_prefix: p"));
    callers
        .host("one", Hosts.connecting(80, 3, 3, 0))
        .count("http.web.ext_authz.p.error", 3)
        .settle();

    assertThat(proxy.findings()).containsExactly(ERROR);
    assertThat(finding().related()).containsExactly(ResourceKey.parse("cluster/one"));
    assertThat(finding().message()).contains("\"authz\"", "cannot be reached", "pass unchecked");
    assertThat(proxy.count("http.web.ext_authz.p.denied", 1).poll().findings()).isEmpty();
  }

  @Test
  void ignoresDenialsAndOldFailures() {
    proxy.count(ERRORS, 70);
    assertThat(
            callers
                .filters(authz(grpc("one")))
                .count("http.web.ext_authz.denied", 9)
                .settle()
                .findings())
        .isEmpty();
  }

  @Test
  void leavesAnAbsentClusterToReferenceMissingEvenAsItArrives() {
    callers.filters(authz(grpc("three"))).count(ERRORS, 3).settle();
    assertThat(proxy.findings()).containsExactly("error reference-missing cluster/three");

    assertThat(proxy.count(ERRORS, 3).put("cluster/three", cluster("three")).settle().findings())
        .isEmpty();
  }

  @Test
  void needsNoTrafficWhereTheServiceHasNoEndpoints() {
    proxy
        .put("cluster/one", edsCluster("one"))
        .put("endpoints/one", "{}")
        .accept("cluster.one.")
        .hosts
        .put("one", List.of());
    assertThat(callers.filters(authz(grpc("one"))).findings()).containsExactly(ERROR);
    assertThat(finding().message()).contains("no healthy endpoint", "refused");
  }

  @Test
  void findsFiltersInATypedStructInEcdsAndOnTheNetwork() {
    callers.filters(
        "{typed_config: {'@type': x/xds.type.v3.TypedStruct, type_url: x/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz, value: {stat_prefix: 'a:b', grpc_service: {google_grpc: {target_uri: t}}}}}",
        "{name: authz, config_discovery: {}}");
    proxy
        .put("extension/authz", authz(grpc("one")))
        .put(
            "listener/tcp",
            "{name: tcp, default_filter_chain: {filters: [%s]}}"
                .formatted(
                    extension(
                        "net",
                        "filters.network.ext_authz.v3.ExtAuthz",
                        "stat_prefix: db, " + grpc("two"))))
        .count("http.web.ext_authz.a:b.error", 1)
        .count(ERRORS, 1)
        .count("ext_authz.db.error", 1);

    assertThat(proxy.settle().findings())
        .containsExactlyInAnyOrder(
            ERROR,
            "error auth-service-failing extension/authz",
            "error auth-service-failing listener/tcp");
  }

  @Test
  void anOlderEnvoyCountsADiscoveredFilterUnderItsName() {
    proxy.version = "1.39.3";
    proxy.put("extension/authz", authz(grpc("one")));
    callers.filters("{name: authz, config_discovery: {}}");

    proxy.count("extension_config_discovery.http_filter.authz.ext_authz.error", 1);

    assertThat(proxy.settle().findings())
        .containsExactly("error auth-service-failing extension/authz");
  }

  @Test
  void tellsARoutesOwnServiceFromTheFilters() {
    proxy.put(
        "route/main",
        "{name: main, typed_per_filter_config: {authz: {'@type': x/envoy.extensions.filters.http.ext_authz.v3.ExtAuthzPerRoute, check_settings: {%s}}}}"
            .formatted(grpc("two")));
    callers.filters(authz(grpc("one") + ", failure_mode_allow: true"));
    callers.host("two", Hosts.answering(0, 2, 0)).count(ERRORS, 2).settle();
    callers.host("one", Hosts.answering(50, 0, 0)).count("http.web.ext_authz.ok", 50).poll();

    assertThat(proxy.findings()).containsExactly("error auth-service-failing route/main");
    assertThat(finding().message()).contains("cluster \"two\"", "unchecked");
  }

  @Test
  void goesByTheHostsWhereStatsAreHidden() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    callers.filters(authz(grpc("one")));

    assertThat(callers.host("one", Hosts.answering(0, 4, 0)).settle().findings())
        .containsExactly(ERROR);
    assertThat(proxy.assessment().visibility()).anyMatch(spot -> spot.fix().contains("ext_authz"));
  }

  @Test
  void convictsTheOnlyProviderThatWasCalledOrElseNamesAll() {
    callers.filters(jwt("", "one", "two")).count(JWT + "jwks_fetch_failed", 1).settle();
    assertThat(finding().message()).contains("at least one of", "idp-one", "idp-two");

    callers.host("two", Hosts.answering(1, 0, 0)).count(JWT + "jwks_fetch_failed", 1).settle();
    assertThat(finding().message()).contains("idp-two", "401").doesNotContain("idp-one");
  }

  @Test
  void endsAtTheOneFetchThatSucceedsAmongFailures() {
    callers.filters(jwt("", "one")).count(JWT + "jwks_fetch_failed", 4).settle();
    assertThat(proxy.findings()).containsExactly(ERROR);

    proxy.count(JWT + "jwks_fetch_failed", 4).count(JWT + "jwks_fetch_success", 1).poll();
    assertThat(proxy.findings()).isEmpty();
  }

  @Test
  void onlyWarnsWhileTheFilterHasKeys() {
    proxy.count(JWT + "jwks_fetch_success", 1);
    callers
        .filters(jwt("async_fetch: {}", "one"))
        .count(JWT + "jwks_fetch_failed", 5)
        .count(JWT + "denied", 1)
        .settle();
    assertThat(proxy.findings()).containsExactly(WARNING);
    assertThat(proxy.restartAfterack().settle().findings()).containsExactly(WARNING);

    assertThat(callers.filters(jwt("async_fetch: {fast_listener: true}", "one")).findings())
        .containsExactly(ERROR);
  }

  @Test
  void letsRequestsTellAfterALateStartWhetherThereAreKeys() {
    proxy.count(JWT + "jwks_fetch_success", 1).count(JWT + "jwks_fetch_failed", 5);
    callers.filters(jwt("async_fetch: {}", "one")).count(JWT + "jwks_fetch_failed", 5).settle();
    assertThat(proxy.findings()).containsExactly(WARNING);

    assertThat(proxy.count(JWT + "denied", 3).poll().findings()).containsExactly(ERROR);
    assertThat(proxy.count(JWT + "allowed", 1).poll().findings()).containsExactly(WARNING);
  }
}
