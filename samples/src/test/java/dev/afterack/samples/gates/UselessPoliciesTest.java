package dev.afterack.samples.gates;

import static dev.afterack.samples.gates.Gates.Query.effective;
import static dev.afterack.samples.gates.Policies.FILTER;
import static dev.afterack.samples.gates.Policies.TO_APP;
import static dev.afterack.samples.gates.Policies.deniedRoute;
import static dev.afterack.samples.gates.Policies.denying;
import static dev.afterack.samples.gates.Policies.route;
import static dev.afterack.samples.gates.Policies.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.gates.Gates.Decision;
import dev.afterack.samples.gates.Gates.Query;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code effective} gate, on policies that the dump shows and traffic ignores. */
@Execution(ExecutionMode.CONCURRENT)
class UselessPoliciesTest {

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void failsForARuleThatIsInertOrShadowedButNotForAnOldOneBesideIt(boolean inert) {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.start(edge.web().withFilter(Policies.IDLE_FILTER));
      Function<String, String> useless =
          path ->
              inert
                  ? deniedRoute(path, "misspelt")
                  : route(path, "app") + ", " + deniedRoute(path, FILTER);
      edge.push(table("routes", useless.apply("/first"), TO_APP));
      assertThat(edge.staysShut(effective("route/routes", "contains=/first")))
          .extracting(Decision::status)
          .containsOnly("fail");
      assertThat(edge.get("/first").status()).isEqualTo(200);

      edge.envoy
          .xds()
          .pushAs(
              "good",
              table("routes", deniedRoute("/good", FILTER), useless.apply("/first"), TO_APP));
      edge.passes(effective("route/routes", "version=good"));
      assertThat(edge.get("/good").status()).isEqualTo(403);
      edge.staysShut(effective("route/routes", "contains=/first"));

      edge.envoy
          .xds()
          .pushAs("bad", table("routes", useless.apply("/first"), useless.apply("/second"), TO_APP))
          .acked();
      edge.staysShut(effective("route/routes", "version=bad"));
      edge.latecomer().staysShut(effective("route/routes", "version=bad"));
      assertThat(edge.get("/second").status()).isEqualTo(200);
    }
  }

  @Test
  void aWasmFilterCountsOnceItHasLoaded() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      edge.envoy.flag("--drain-time-s", "1").bootstrap().meshStats();
      edge.start();
      WasmModule guard = WasmModule.guard();
      edge.push(
              edge.web()
                  .withFilter(
                      WasmPlugin.remote("sign-in", guard, "app", "/absent")
                          .failOpen()
                          .httpFilter()))
          .acked();
      Query signIn = effective("listener/web", "contains=sign-in");
      edge.staysShut(signIn.with("drained=false"));
      edge.staysShut(signIn);
      assertThat(edge.get("/").status()).isEqualTo(200);
      Connection old = edge.connect();

      edge.app.serve("/guard", guard.bytes());
      edge.push(
          edge.web()
              .withFilter(
                  WasmPlugin.remote("sign-in-2", guard, "app", "/guard").failOpen().httpFilter()));
      edge.passes(signIn);
      assertThat(old.get("/").failed()).isTrue();
      assertThat(edge.get("/").status()).isEqualTo(403);
    }
  }

  @Test
  void aWasmFilterIsJudgedOnAProxyWhereSomethingAlwaysDrains() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.envoy.flag("--drain-time-s", "2");
      HttpListener busy = edge.envoy.listener("busy", "routes");
      edge.start(busy);
      edge.keepPushing(number -> busy.withManager("server_name: v" + number));
      WasmModule guard = WasmModule.guard();

      edge.push(edge.web().withFilter(WasmPlugin.inline("first", guard).httpFilter()));
      edge.passes(effective("listener/web", "contains=first"));
      assertThat(edge.get("/").status()).isEqualTo(403);

      // Until the first one's chain has drained, its VMs make up for those that the second lacks.
      edge.push(
              edge.web()
                  .withFilter(
                      WasmPlugin.remote("second", guard, "app", "/absent").failOpen().httpFilter()))
          .acked();
      edge.staysShut(effective("listener/web", "contains=second", "drained=false"));
      edge.staysShut(effective("listener/web", "contains=second"));
      assertThat(edge.get("/").status()).isEqualTo(200);

      edge.app.serve("/guard", guard.bytes());
      edge.push(
          edge.web()
              .withFilter(
                  WasmPlugin.remote("third", guard, "app", "/guard").failOpen().httpFilter()));
      edge.passes(effective("listener/web", "contains=third"));
      assertThat(edge.get("/").status()).isEqualTo(403);
    }
  }

  @Test
  void aRefusedFilterConfigDoesNotCountWhereItsCountersAreHidden() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      edge.envoy.bootstrap().meshStats();
      edge.start(
          edge.web().withDiscoveredFilter(FILTER, Policies.RBAC),
          Resources.extension(denying(FILTER, "/old")));
      edge.push(Resources.extension(denying(FILTER, "/admin|("))).nacked();
      edge.envoy.xds().resend(ResourceType.EXTENSION).acked();

      edge.staysShut(effective("extension/" + FILTER, "contains=/admin"));
      assertThat(edge.get("/admin").status()).isEqualTo(200);
    }
  }

  @Test
  void asksTheProxiesThatTheResourceConcernsAndNoOthers() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      Envoy stranger = edge.bed.envoy("stranger");
      stranger
          .xds()
          .push(
              stranger.listener("api", "api"),
              table("api", TO_APP),
              Resources.staticCluster("app", edge.app.address()));
      Envoy laggard = edge.bed.envoy("laggard");
      Story.serveShop(laggard, edge.app);
      List.of(stranger, laggard).forEach(Envoy::start);
      edge.start();
      stranger.xds().push(table("api", Policies.malformedRoute("/"))).nacked();

      Query query = effective("route/routes", "contains=/new");
      edge.push(table("routes", route("/new", "app"), TO_APP));
      assertThat(edge.staysShut(query)).allMatch(decision -> decision.reason().contains("laggard"));
      laggard.xds().push(table("routes", route("/new", "app"), TO_APP));
      assertThat(edge.passes(query)).extracting(Decision::total).containsOnly(2);
    }
  }
}
