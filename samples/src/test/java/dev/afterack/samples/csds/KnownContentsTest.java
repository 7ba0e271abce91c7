package dev.afterack.samples.csds;

import static dev.afterack.samples.testbed.Resources.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.csds.CsdsCollector;
import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Feed;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The collector and the control-plane library together, with a real Envoy as the node. */
class KnownContentsTest {
  private static final int LIMIT = 1 << 20;

  @Test
  void fetchesOnlyNewContentsAndSeesAChangeUnderAReusedVersion() {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.STATE_OF_THE_WORLD)) {
      Envoy envoy = bed.envoy("edge");
      Story.serveShop(envoy, bed.backend("app"));
      envoy.start();
      AtomicReference<Feed<CsdsSnapshot>> feed = new AtomicReference<>(Feed.awaited());
      CsdsSource plain = CsdsSource.at(bed.controlPlane().address().toString());
      bed.own(new CsdsCollector(new Contents(), Duration.ofMillis(100)))
          .watch(
              new CsdsSource(
                  "cp", plain.address(), false, Credentials.NONE, null, List.of(), "", LIMIT),
              feed::set);

      // Each of these fits the limit, and no two do.
      for (String name : List.of("a", "b", "c")) {
        envoy.xds().push(large(name, "1s"));
        Await.until("cluster " + name, () -> timeoutOf(feed.get(), name).equals("1s"));
      }
      envoy
          .xds()
          .pushAs(
              envoy.xds().version(dev.afterack.samples.testbed.ResourceType.CLUSTER),
              large("a", "2s"));

      Await.until("the change", () -> timeoutOf(feed.get(), "a").equals("2s"));
      assertThat(timeoutOf(feed.get(), "b")).isEqualTo("1s");
    }
  }

  private static dev.afterack.samples.testbed.Resource large(String name, String timeout) {
    return Resources.staticCluster(name)
        .with(
            "{connect_timeout: %s, alt_stat_name: %s, metadata: {filter_metadata: {pad: {text: %s}}}}"
                .formatted(timeout, name, "x".repeat(LIMIT * 2 / 3)));
  }

  private static String timeoutOf(Feed<CsdsSnapshot> feed, String cluster) {
    return Optional.ofNullable(feed.latest())
        .map(snapshot -> snapshot.nodes().get("edge"))
        .map(intent -> intent.resources().get(new ResourceKey(ResourceType.CLUSTER, cluster)))
        .map(intended -> intended.content().tree().get("connect_timeout").text())
        .orElse("");
  }
}
