package dev.afterack.samples.demo;

import dev.afterack.controlplane.client.AfterackClient;
import dev.afterack.controlplane.client.Outcome;
import dev.afterack.controlplane.client.Proxies;
import dev.afterack.controlplane.client.ResourceId;
import dev.afterack.controlplane.client.Wanted;
import dev.afterack.samples.rollout.Release;
import dev.afterack.samples.rollout.XdsServer;
import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Bootstrap;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** Three Envoys that run release v1 from the sample control plane, and an Afterack that watches. */
final class RolloutStage {
  static final List<String> FLEET = List.of("edge-1", "edge-2", "edge-3");

  final ShopReleases releases;
  final Release first;
  final Address xdsAddress;
  final XdsServer xds;
  final URI dashboard;
  final AfterackClient afterack;
  private final TestBed bed;

  RolloutStage(TestBed bed, String listen) {
    this.bed = bed;
    releases = new ShopReleases(bed, bed.backend("app"), bed.backend("registry"));
    releases.registry().failWith(503);
    first = releases.plain("v1");
    xdsAddress = bed.freeAddress();
    try {
      xds = bed.own(new XdsServer(xdsAddress.socketAddress()));
    } catch (IOException e) {
      throw new TestBedException("the control plane cannot listen on " + xdsAddress, e);
    }
    for (String proxy : FLEET) {
      Envoy envoy = bed.envoy(proxy);
      envoy
          .bootstrap()
          .reachControlPlaneThrough(Resources.grpcCluster(Bootstrap.XDS_CLUSTER, xdsAddress));
      xds.publish(proxy, first);
      envoy.start();
    }
    // The bed's own control plane is idle here, so CSDS is named by hand.
    var flags = List.of("--csds", xdsAddress.toString(), "--interval", "2s");
    dashboard =
        bed.own(new EmbeddedAfterack(bed, bed.envoys(), Sources.ADMIN_ONLY, listen, flags)).uri();
    afterack = AfterackClient.builder(dashboard).build();
    Outcome started =
        afterack
            .awaitEffective(
                ResourceId.listener(ShopReleases.LISTENER),
                Wanted.intended(),
                Proxies.all().expecting(FLEET.size()),
                Await.LIMIT)
            .join();
    if (!started.isEffective()) {
      throw new TestBedException("the first release is not in effect: " + started);
    }
  }

  /** What a real request gets, such as {@code HTTP 200 from v1}. */
  String traffic(String proxy) {
    Reply reply = bed.envoy(proxy).client(ShopReleases.LISTENER).get("/", "authorization: alice");
    String release = reply.header(ShopReleases.HEADER);
    return reply.status() != 200 ? reply.toString() : "HTTP 200 from " + release;
  }

  /** One of Envoy's own counters of listener updates: {@code success} or {@code rejected}. */
  long listenerUpdates(String proxy, String result) {
    return bed.envoy(proxy).admin().stat("listener_manager.lds.update_" + result);
  }
}
