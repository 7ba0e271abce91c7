package dev.afterack.samples.bench;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Xds;
import java.util.List;

/**
 * Releases on one real Envoy, and so on the fleet that is played from it. Each has a listener, a
 * route table, a cluster, endpoints and a secret under a new name. It is broken in two ways, mended
 * and replaced.
 */
final class PassingResources {
  private static final List<ResourceType> TYPES =
      List.of(
          ResourceType.LISTENER,
          ResourceType.ROUTE,
          ResourceType.CLUSTER,
          ResourceType.ENDPOINTS,
          ResourceType.SECRET);

  private final TestBed bed;
  private final Envoy envoy;
  private final SimulatedFleet fleet;
  private final Address backend;
  private final Certificate authority = Certificate.authority("releases");
  private int steps;
  private volatile String name = "release-0";
  private int release;

  PassingResources(TestBed bed, Envoy envoy, SimulatedFleet fleet) {
    this.bed = bed;
    this.envoy = envoy;
    this.fleet = fleet;
    this.backend = bed.backend("released").address();
  }

  /** The name that the resources of the present release share. */
  String latestName() {
    return name;
  }

  void step() {
    Xds xds = envoy.xds();
    switch (steps++ % 4) {
      case 0 -> replaceRelease(xds).acked();
      case 1 -> xds.push(routesTo(name, "absent-" + release)).acked();
      case 2 -> xds.push(cluster(name).with("connect_timeout: 0s")).nacked();
      default ->
          xds.push(
                  routesTo(name, name),
                  cluster(name).with("connect_timeout: 4s"),
                  endpoints(name, backend))
              .answers();
    }
    fleet.recordAnew();
  }

  private Push replaceRelease(Xds xds) {
    if (release > 0) {
      TYPES.forEach(type -> xds.remove(type, name));
    }
    name = "release-" + ++release;
    return xds.push(
        envoy.listener(name, name).withTls(name),
        routesTo(name, name),
        cluster(name),
        endpoints(name, backend, bed.freeAddress()),
        secret(name, authority.issue(name + ".test")));
  }
}
