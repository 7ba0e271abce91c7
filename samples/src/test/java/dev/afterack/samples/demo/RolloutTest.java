package dev.afterack.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.controlplane.client.AfterackClient;
import dev.afterack.controlplane.client.Gate;
import dev.afterack.controlplane.client.GateAnswer;
import dev.afterack.controlplane.client.Outcome;
import dev.afterack.controlplane.client.Proxies;
import dev.afterack.controlplane.client.ResourceId;
import dev.afterack.controlplane.client.Wanted;
import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.rollout.CanaryRollout;
import dev.afterack.samples.rollout.Release;
import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sample control plane and the client, on real Envoys. */
@Execution(ExecutionMode.CONCURRENT)
class RolloutTest {
  private static final String CANARY = "edge-1";
  private static final ResourceId WEB = ResourceId.listener("web");
  private static final String V1 = "HTTP 200 from v1";
  private static final String V2 = "HTTP 200 from v2";

  private record Step(String version, int proxies, Outcome.Kind kind, List<String> traffic) {}

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void rollsASoundReleaseOutAndABrokenOneBack(Protocol protocol) {
    RealParts.needEnvoy();
    try (var bed = new TestBed(protocol)) {
      var stage = new RolloutStage(bed, "127.0.0.1:0");
      List<Step> steps = new ArrayList<>();
      List<Outcome> outcomes = new ArrayList<>();
      var rollout =
          new CanaryRollout(
              stage.xds,
              stage.afterack,
              RolloutStage.FLEET,
              stage.first,
              (release, proxies, outcome) -> {
                outcomes.add(outcome);
                steps.add(
                    new Step(
                        release.version(),
                        proxies.size(),
                        outcome.kind(),
                        RolloutStage.FLEET.stream().map(stage::traffic).toList()));
              });

      assertThat(rollout.rollOut(stage.releases.plain("v2"))).as("%s", outcomes).isTrue();
      long updates = stage.listenerUpdates("edge-2", "success");
      assertThat(rollout.rollOut(stage.releases.withWasm("v3"))).isFalse();

      assertThat(steps)
          .as("%s", outcomes)
          .containsExactly(
              new Step("v2", 1, Outcome.Kind.EFFECTIVE, List.of(V2, V1, V1)),
              new Step("v2", 3, Outcome.Kind.EFFECTIVE, List.of(V2, V2, V2)),
              new Step("v3", 1, Outcome.Kind.FAILED, List.of("HTTP 503", V2, V2)),
              new Step("v2", 1, Outcome.Kind.EFFECTIVE, List.of(V2, V2, V2)));
      assertThat(outcomes.get(2).failures())
          .singleElement()
          .satisfies(
              failure -> {
                assertThat(failure.proxy()).isEqualTo(CANARY);
                assertThat(failure.reason()).contains("sign-in");
              });
      assertThat(stage.listenerUpdates(CANARY, "rejected")).isZero();
      assertThat(stage.listenerUpdates("edge-2", "success")).isEqualTo(updates);
    }
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void aFailureOfTheVersionBeforeDoesNotFailTheWaitForItsFix(Protocol protocol) {
    RealParts.needEnvoy();
    try (var bed = new TestBed(protocol)) {
      var stage = new RolloutStage(bed, "127.0.0.1:0");
      Release sound = stage.releases.plain("v3");
      // Two chains with the same match are refused.
      Release refused =
          new Release(
              "v3",
              sound.clusters(),
              sound
                  .listenerOf()
                  .andThen(
                      listener ->
                          listener.toBuilder()
                              .addFilterChains(listener.getFilterChains(0))
                              .build()));
      Map<String, Release> brokenBefore =
          new TreeMap<>(Map.of("v4", refused, "v6", stage.releases.withWasm("v5")));

      brokenBefore.forEach(
          (fix, broken) -> {
            stage.xds.publish(CANARY, broken);
            Outcome failed = await(stage, Wanted.contains("shop-" + broken.version()), Await.LIMIT);
            assertThat(failed.kind()).as("%s", failed).isEqualTo(Outcome.Kind.FAILED);
            assertThat(stage.afterack.ask(Gate.traffic(Proxies.id(CANARY))).join().status())
                .isEqualTo(GateAnswer.Status.FAIL);

            // A fix that is slow to go out leaves the gate failing on fresh reads.
            Outcome early = await(stage, Wanted.contains("shop-" + fix), Duration.ofSeconds(3));
            assertThat(early.kind()).as("%s", early).isEqualTo(Outcome.Kind.TIMED_OUT);

            stage.xds.publish(CANARY, stage.releases.plain(fix));
            Outcome fixed = await(stage, Wanted.intended(), Await.LIMIT);
            assertThat(fixed.kind()).as("%s", fixed).isEqualTo(Outcome.Kind.EFFECTIVE);
            assertThat(stage.traffic(CANARY)).isEqualTo("HTTP 200 from " + fix);
          });
    }
  }

  @Test
  void aRefusalIsNotBlamedOnAFixThatIsStillOnItsWay() {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy(CANARY);
      Story.serveShop(envoy, bed.backend("app"));
      envoy.start();
      var server =
          bed.own(
              new EmbeddedAfterack(
                  bed, bed.envoys(), Sources.ADMIN_AND_CSDS, "127.0.0.1:0", List.of("--grace=5m")));
      AfterackClient afterack = AfterackClient.builder(server.uri()).build();
      Function<Duration, Outcome.Kind> await =
          timeout ->
              afterack
                  .awaitEffective(WEB, Wanted.intended(), Proxies.id(CANARY), timeout)
                  .join()
                  .kind();
      HttpListener web = envoy.listener("web", "routes");

      envoy.xds().push(web.withChainsOf(web));
      assertThat(await.apply(Await.LIMIT)).isEqualTo(Outcome.Kind.FAILED);

      envoy
          .xds()
          .withhold(ResourceType.LISTENER, "web")
          .push(web.withManager("server_name: fixed"));
      assertThat(await.apply(Duration.ofSeconds(5))).isEqualTo(Outcome.Kind.TIMED_OUT);

      envoy.xds().release(ResourceType.LISTENER);
      assertThat(await.apply(Await.LIMIT)).isEqualTo(Outcome.Kind.EFFECTIVE);
      assertThat(envoy.client("web").get("/").header("server")).isEqualTo("fixed");
    }
  }

  @Test
  void theDemoNarratesIt(@TempDir Path directory) {
    RealParts.needEnvoy();
    var arguments = List.of(Demo.class.getName(), "--rollout", "--pause=0", "--port=0", "--exit");
    try (ChildProcess demo = JavaProcess.start(directory.resolve("demo.log"), arguments)) {
      JavaProcess.awaitOutput(demo, "2 of 2");
      Await.until("the demo to end", () -> !demo.isAlive());

      assertThat(demo.log())
          .containsSubsequence(
              "sends v3 to the canary",
              "ACKed",
              "FAILED",
              "edge-1: HTTP 503",
              "restores v2",
              "EFFECTIVE",
              "wasm-not-loaded on listener/web: error",
              "cleared",
              "Only the canary");
    }
  }

  @Test
  void theDemoPlaysOneThingAtATime() {
    var err = new StringWriter();

    assertThat(Demo.commandLine().setErr(new PrintWriter(err)).execute("--rollout", "--scoreboard"))
        .isEqualTo(2);
    assertThat(err.toString()).contains("--rollout: given beside");
  }

  private static Outcome await(RolloutStage stage, Wanted wanted, Duration timeout) {
    return stage.afterack.awaitEffective(WEB, wanted, Proxies.id(CANARY), timeout).join();
  }
}
