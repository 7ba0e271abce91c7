package dev.afterack.samples.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.faults.FaultyFront.Fault;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A real server with a small heap, which any OutOfMemoryError ends, among targets that flood it.
 */
class CappedHeapTest {
  private static final int HEAP_MIB = Integer.getInteger("heapMib", 96);
  private static final int OF_EACH_KIND = Integer.getInteger("ofEachKind", 1);
  private static final int DUMP_MB = Integer.getInteger("dumpMb", 4);
  private static final Set<String> STUCK = Set.of("silence", "trickle");

  @Test
  void floodsAreRefusedWhileASoundProxyIsWatchedAndALargeDumpIsRead() {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("edge");
      Story.serveShop(envoy, bed.backend("app"));
      envoy.start();
      FaultyFront front = bed.own(new FaultyFront(envoy));
      Map<String, Fault> faults = new HashMap<>(Floods.all());
      List<String> flooding = new ArrayList<>();
      for (int i = 0; i < OF_EACH_KIND; i++) {
        for (String kind : faults.keySet()) {
          flooding.add(front.target(kind, i));
        }
      }
      faults.put("large", Floods.soundDump(DUMP_MB));
      front.spoil(
          uri -> uri.contains("static_clusters") ? faults.get(uri.split("/", -1)[2]) : Fault.NONE);

      String sound = envoy.admin().target();
      listTargets(bed, List.of(sound), List.of());
      Address listen = bed.freeAddress();
      ChildProcess server = serve(bed, listen);
      AfterackApi api = new AfterackApi(URI.create("http://" + listen));
      awaitFreshPass(api, sound, server);

      long began = System.nanoTime();
      listTargets(bed, List.of(sound), flooding);
      Set<String> unrefused = new HashSet<>(flooding);
      unrefused.removeIf(target -> STUCK.stream().anyMatch(target::contains));
      LongSummaryStatistics freshPasses = new LongSummaryStatistics();
      Await.until(
          "every flood to be refused",
          () -> {
            long asked = System.nanoTime();
            awaitFreshPass(api, sound, server);
            freshPasses.accept((System.nanoTime() - asked) / 1_000_000);
            for (JsonNode source : api.items("/api/v1/sources?ok=false")) {
              // On a busy machine, the time can run out first.
              if (source.path("error").asText().matches(".* (is bad:|did not finish) .*")) {
                unrefused.remove(source.path("address").asText());
              }
            }
            return unrefused.isEmpty();
          });
      System.out.printf(
          "%d targets, all floods refused after %d ms; a fresh pass of the sound proxy took up to %d ms%n",
          flooding.size(), (System.nanoTime() - began) / 1_000_000, freshPasses.getMax());

      String large = front.target("large", 0);
      listTargets(bed, List.of(sound, large), List.of());
      String resources =
          "/api/v1/resources/cluster/"
              + AfterackApi.encode("outbound|80||service-0.shop.svc.cluster.local");
      Await.value(
          () -> "the large dump: " + api.get("/api/v1/sources").body() + server.logTail(),
          () -> Optional.of(api.get(resources)).filter(reply -> reply.status() == 200));
      assertThat(server.log()).doesNotContain("OutOfMemoryError", "ERROR");
    }
  }

  private static void awaitFreshPass(AfterackApi api, String proxy, ChildProcess server) {
    long began = System.nanoTime();
    Await.value(
        () -> "a pass of the sound proxy:\n" + server.logTail(),
        () -> {
          long waited = 1 + (System.nanoTime() - began) / 1_000_000;
          return Optional.of(
                  api.get("/gates/traffic?wait=2s&maxAge=" + waited + "ms&proxy=" + proxy))
              .filter(reply -> reply.status() == 200);
        });
  }

  private static void listTargets(TestBed bed, List<String> some, List<String> more) {
    bed.write(
        Path.of("targets.json"),
        Stream.concat(some.stream(), more.stream())
            .collect(Collectors.joining("\", \"", "[{\"targets\": [\"", "\"]}]")));
  }

  private static ChildProcess serve(TestBed bed, Address listen) {
    return bed.own(
        JavaProcess.start(
            bed.directory().resolve("serve.log"),
            List.of(
                "-Xmx" + HEAP_MIB + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "dev.afterack.server.Main",
                "serve",
                "--targets=" + bed.directory().resolve("targets.json"),
                "--listen=" + listen,
                "--data=" + bed.directory().resolve("data"),
                "--interval=" + System.getProperty("interval", "3s"))));
  }
}
