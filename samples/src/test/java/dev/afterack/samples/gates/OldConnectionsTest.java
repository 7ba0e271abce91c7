package dev.afterack.samples.gates;

import static dev.afterack.samples.gates.Gates.Query.effective;
import static dev.afterack.samples.gates.Policies.FILTER;
import static dev.afterack.samples.gates.Policies.TO_APP;
import static dev.afterack.samples.gates.Policies.deniedRoute;
import static dev.afterack.samples.gates.Policies.denying;
import static dev.afterack.samples.gates.Policies.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.gates.Gates.Decision;
import dev.afterack.samples.gates.Gates.Query;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.Xds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code effective} gate, while connections from before a deny policy live on. */
@Execution(ExecutionMode.CONCURRENT)
class OldConnectionsTest {
  private static final Query LISTENER_DENIES = effective("listener/web", "contains=/admin");
  private static final Query TABLE_DENIES = effective("route/routes", "contains=/admin");
  private static final Resource DENYING_TABLE =
      table("routes", deniedRoute("/admin", FILTER), TO_APP);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void staysShutWhileOneBypassesAndSaysUntilWhen(boolean inPlace) {
    try (Edge edge = new Edge(inPlace ? Protocol.DELTA : Protocol.STATE_OF_THE_WORLD)) {
      if (inPlace) {
        edge.envoy.bootstrap().meshStats();
      }
      edge.start();
      Connection old = edge.connect();
      HttpListener guarded = edge.web().withFilter(denying(FILTER, "/admin"));
      Instant pushedAt = Instant.now();
      edge.push(inPlace ? guarded : Policies.replacedWhole(guarded, 1));

      edge.passes(LISTENER_DENIES.with("drained=false"));
      assertThat(edge.get("/admin").status()).isEqualTo(403);
      List<Decision> decisions = new ArrayList<>(edge.staysShut(LISTENER_DENIES));
      decisions.add(edge.latecomer().staysShut(LISTENER_DENIES));
      assertThat(old.get("/admin").status()).isEqualTo(200);
      assertThat(decisions)
          .allSatisfy(
              decision -> {
                assertThat(decision.status()).isEqualTo("pending");
                assertThat(decision.passesAt())
                    .isBetween(
                        pushedAt.plus(Edge.DRAIN_TIME),
                        Instant.now().plus(Edge.DRAIN_TIME).plusSeconds(5));
              });
    }
  }

  @Test
  void opensThoughTheVeryListenerIsAlwaysDraining() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      edge.envoy.flag("--drain-time-s", "3");
      edge.start();
      Connection old = edge.connect();
      HttpListener guarded = edge.web().withFilter(denying(FILTER, "/admin"));
      edge.keepPushing(number -> guarded.withManager("server_name: v" + number));

      edge.passes(LISTENER_DENIES);
      assertThat(old.get("/admin").failed()).isTrue();
      assertThat(edge.get("/admin").status()).isEqualTo(403);

      assertThat(edge.envoy.admin().stat("listener_manager.total_filter_chains_draining"))
          .isPositive();
    }
  }

  @Test
  void doesNotWaitForAnotherListenerToDrain() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      HttpListener other = edge.envoy.listener("other", "routes-2");
      edge.start(edge.web().withFilter(Policies.IDLE_FILTER), other, table("routes-2", TO_APP));
      Connection old = edge.connect();
      edge.push(other.withManager("server_name: changed")).acked();

      edge.push(DENYING_TABLE);
      edge.passes(TABLE_DENIES);
      assertThat(old.get("/admin").status()).isEqualTo(403);
    }
  }

  @Test
  void aTableDoesNotBindConnectionsWhoseChainLacksTheFilter() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.start();
      Connection old = edge.connect();
      edge.push(edge.web().withFilter(Policies.IDLE_FILTER), DENYING_TABLE);

      edge.passes(TABLE_DENIES.with("drained=false"));
      assertThat(edge.staysShut(TABLE_DENIES)).allMatch(decision -> decision.passesAt() != null);
      edge.latecomer().staysShut(TABLE_DENIES);
      assertThat(old.get("/admin").status()).isEqualTo(200);
    }
  }

  @Test
  void aPolicyThatWasLiftedForAMomentStartsOver() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      HttpListener guarded = edge.web().withFilter(denying(FILTER, "/admin"));
      edge.start(guarded);
      edge.passes(LISTENER_DENIES);

      edge.push(edge.web()).acked();
      Await.until("the policy to be lifted", () -> edge.get("/admin").status() == 200);
      Connection old = edge.connect();
      edge.push(guarded).acked();
      edge.staysShut(LISTENER_DENIES);
      assertThat(old.get("/admin").status()).isEqualTo(200);
    }
  }

  @Test
  void aListenerUnderANewNameIsBypassedThroughTheOldOne() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      edge.start();
      Connection old = edge.connect();
      edge.envoy.xds().remove(ResourceType.LISTENER, "web");
      edge.push(edge.web().with("name: web-2").withFilter(denying(FILTER, "/admin")));

      Query query = effective("listener/web-2", "contains=/admin");
      edge.passes(query.with("drained=false"));
      edge.staysShut(query);
      assertThat(old.get("/admin").status()).isEqualTo(200);
    }
  }

  @Test
  void aDroppedAuthorityStillAdmitsThoseWhoConnectedUnderIt() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      Certificate kept = Certificate.authority("Kept CA");
      Certificate leaked = Certificate.authority("Leaked CA");
      edge.start(
          edge.web()
              .withTls("shop")
              .withTlsContext(
                  "{require_client_certificate: true, common_tls_context: {validation_context_sds_secret_config: %s}}"
                      .formatted(Resources.sds("clients"))),
          Resources.secret("shop", kept.issue("shop.test")),
          Resources.trustBundle("clients", kept, leaked));
      Client revoked =
          edge.envoy.client("web").tls("shop.test").presenting(leaked.issue("client.test"));
      Connection old = edge.bed.own(revoked.connect());
      assertThat(old.get("/").status()).isEqualTo(200);

      edge.push(Resources.trustBundle("clients", kept));
      Query dropped = effective("secret/clients", "absent=" + leaked.serial());
      edge.passes(dropped.with("drained=false"));
      assertThat(revoked.get("/").failed()).isTrue();
      edge.staysShut(dropped);
      assertThat(old.get("/").status()).isEqualTo(200);
      old.close();
      edge.passes(dropped);
    }
  }

  @Test
  void waitsForTheProcessBeforeAHotRestart() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.envoy.hotRestartable().bootstrap().amend("stats_flush_interval: 2s");
      edge.start();
      Connection old = edge.connect();
      // Under the version that it has, the running process is sent nothing.
      Xds xds = edge.envoy.xds();
      xds.pushAs(
          xds.version(ResourceType.LISTENER), edge.web().withFilter(denying(FILTER, "/admin")));
      edge.envoy.hotRestart();

      edge.passes(LISTENER_DENIES.with("drained=false"));
      edge.staysShut(LISTENER_DENIES);
      assertThat(old.get("/admin").status()).isEqualTo(200);
      old.close();
      edge.passes(LISTENER_DENIES);
      assertThat(edge.get("/admin").status()).isEqualTo(403);
    }
  }

  @Test
  void aDiscoveredNetworkFilterBindsOldConnectionsOnlyOnceTheirChainIsReplaced() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      String type = "envoy.extensions.filters.network.rbac.v3.RBAC";
      String config = "{name: door, typed_config: {'@type': " + type + ", stat_prefix: %s}}";
      String filter =
          "{name: door, config_discovery: {config_source: %s, type_urls: [type.googleapis.com/%s]}}"
              .formatted(Resources.ADS, type);
      edge.envoy.flag("--drain-time-s", "1");
      edge.start(
          edge.web().withNetworkFilter(filter), Resources.extension(config.formatted("open")));
      edge.passes(effective("extension/door", "contains=open"));
      Connection old = edge.connect();

      edge.push(Resources.extension(config.formatted("locked, rules: {}")));
      Query locked = effective("extension/door", "contains=locked");
      edge.passes(locked.with("drained=false"));
      assertThat(edge.get("/").failed()).isTrue();
      assertThat(edge.staysShut(locked)).allMatch(decision -> decision.passesAt() == null);
      edge.latecomer().staysShut(locked);
      assertThat(old.get("/").status()).isEqualTo(200);

      edge.push(edge.web().withManager("server_name: replaced").withNetworkFilter(filter));
      edge.passes(locked);
      assertThat(old.get("/").failed()).isTrue();
    }
  }
}
