package dev.afterack.samples.gates;

import static dev.afterack.samples.gates.Gates.Query.effective;
import static dev.afterack.samples.gates.Policies.FILTER;
import static dev.afterack.samples.gates.Policies.TO_APP;
import static dev.afterack.samples.gates.Policies.denying;
import static dev.afterack.samples.gates.Policies.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.gates.Gates.Query;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The {@code effective} gate, asked for a version. */
@Execution(ExecutionMode.CONCURRENT)
class VersionsTest {
  private static Query listenerAt(String version) {
    return effective("listener/web", "version=" + version, "drained=false");
  }

  private static Query tableAt(String version) {
    return effective("route/routes", "version=" + version);
  }

  private static Resource answering(int status) {
    return table("routes", "{match: {prefix: /}, direct_response: {status: %d}}".formatted(status));
  }

  @ParameterizedTest
  @EnumSource
  void aListenerUpdatedInPlaceIsAtTheNewVersionThoughItsDumpKeepsTheOld(Protocol protocol) {
    try (Edge edge = new Edge(protocol)) {
      edge.envoy.xds().pushAs("old", edge.web());
      edge.start();
      edge.envoy.xds().pushAs("new", edge.web().withFilter(denying(FILTER, "/admin")));

      edge.passes(listenerAt("new"));
      assertThat(edge.get("/admin").status()).isEqualTo(403);
      assertThat(
              edge.envoy
                  .admin()
                  .json("/config_dump?resource=dynamic_listeners")
                  .at("/configs/0/active_state/version_info")
                  .asText())
          .isEqualTo("old");
      edge.staysShut(listenerAt("old"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void whatAVersionLeftUnchangedIsAtThatVersionAndAtTheOneThatChangedIt(Protocol protocol) {
    try (Edge edge = new Edge(protocol)) {
      HttpListener other = edge.envoy.listener("other", "routes-2");
      edge.start(other, table("routes-2", TO_APP));
      edge.envoy.xds().pushAs("a", answering(201));
      edge.envoy
          .xds()
          .pushAs(
              "b",
              edge.web(),
              answering(201),
              other.withManager("server_name: changed"),
              table("routes-2", Policies.route("/new", "app"), TO_APP));

      edge.passes(listenerAt("b"));
      edge.passes(tableAt("b"));
      edge.passes(tableAt("a"));
      assertThat(edge.get("/").status()).isEqualTo(201);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aVersionThatARestartedControlPlaneReusesDoesNotCount(Protocol protocol) {
    try (Edge edge = new Edge(protocol)) {
      edge.envoy.xds().pushAs("7", answering(201));
      edge.start();
      edge.passes(tableAt("7"));

      edge.bed.controlPlane().stop();
      edge.envoy.xds().pushAs("7", answering(403));
      edge.bed.controlPlane().start();
      Await.until(
          "Envoy to reconnect",
          () -> edge.envoy.admin().stat("control_plane.connected_state") == 1);
      edge.staysShut(tableAt("7"));
      edge.watcher(Sources.ADMIN_AND_CSDS).staysShut(effective("route/routes", "intended=true"));
      assertThat(edge.get("/").status()).isEqualTo(201);

      edge.envoy.xds().pushAs("1", answering(403));
      edge.passes(tableAt("1"));
      assertThat(edge.get("/").status()).isEqualTo(403);
    }
  }

  @Test
  void aRefusedVersionDoesNotCountThoughALaterOneIsAcked() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.start();
      Instant pushedAt = Instant.now();
      edge.envoy.xds().pushAs("bad", edge.web().withFilter(denying(FILTER, "/admin("))).nacked();
      edge.envoy.xds().pushAs("bad", edge.envoy.listener("other", "routes")).acked();

      edge.staysShut(listenerAt("bad"));
      edge.staysShut(effective("listener/web", "changedSince=" + pushedAt, "drained=false"));
      edge.latecomer().staysShut(listenerAt("bad"));
      assertThat(edge.get("/admin").status()).isEqualTo(200);
    }
  }

  @Test
  void worksWhereTheStatsMatcherHidesTheRouteCounters() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      edge.envoy.bootstrap().meshStats();
      edge.start();
      edge.envoy.xds().pushAs("good", answering(201));
      edge.passes(tableAt("good"));
      assertThat(edge.get("/").status()).isEqualTo(201);

      edge.envoy.xds().pushAs("bad", table("routes", Policies.malformedRoute("/"))).nacked();
      edge.staysShut(tableAt("bad"));
    }
  }
}
