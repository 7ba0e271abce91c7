package dev.afterack.samples.bench;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.TestBed;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Proxies that come and go, each under an address and a node id that no other has had. */
final class PassingProxies {
  private static final int SIMULATED = 12;
  private static final int REAL = 3;

  /** So many steps before it leaves the targets, a simulated proxy may die. */
  private static final int DEAD_STEPS = 3;

  private record Simulated(String url, Runnable die) {}

  private final TestBed bed;
  private final SimulatedFleet fleet;
  private final Address backend;
  private final Set<String> listed = new LinkedHashSet<>();
  private final List<Simulated> simulated = new ArrayList<>();
  private final Deque<Envoy> real = new ArrayDeque<>();
  private int simulatedSoFar;
  private int realSoFar;

  /** The {@code resident} stays for the whole run. */
  PassingProxies(TestBed bed, Envoy resident, SimulatedFleet fleet) {
    this.bed = bed;
    this.fleet = fleet;
    this.backend = bed.backend("app").address();
    list(urlOf(resident));
  }

  Path targets() {
    return bed.directory().resolve("targets.json");
  }

  /**
   * Every other one has a port of its own, and dies while it is still a target. The rest live on,
   * so that their connections close only if Afterack closes them.
   */
  void replaceSimulated() {
    URI url = URI.create(fleet.url(simulatedSoFar));
    Simulated newcomer = new Simulated(url.toString(), () -> {});
    if (simulatedSoFar++ % 2 == 0) {
      Relay relay =
          bed.own(new Relay(bed.freeAddress(), new Address(url.getHost(), url.getPort())));
      newcomer = new Simulated("http://" + relay.address() + url.getPath(), relay::close);
    }
    simulated.add(newcomer);
    list(newcomer.url());
    int dying = simulated.size() - 1 - (SIMULATED - DEAD_STEPS);
    if (dying >= 0) {
      simulated.get(dying).die().run();
    }
    if (simulated.size() > SIMULATED) {
      unlist(simulated.remove(0).url());
    }
  }

  /** Every other one is known through CSDS alone. */
  void replaceReal() {
    String name = "envoy-" + realSoFar;
    Envoy envoy = bed.envoy(name).flag("--concurrency", "1");
    envoy
        .xds()
        .push(
            envoy.listener(name, name),
            routesTo(name, name),
            cluster(name),
            endpoints(name, backend));
    real.add(envoy.start());
    if (realSoFar++ % 2 == 0) {
      list(urlOf(envoy));
    }
    if (real.size() > REAL) {
      Envoy oldest = real.remove();
      oldest.stop();
      unlist(urlOf(oldest));
    }
  }

  private static String urlOf(Envoy envoy) {
    return envoy.admin().target();
  }

  private synchronized void list(String url) {
    listed.add(url);
    bed.write(targets(), FleetWatch.listing(List.copyOf(listed)));
  }

  private synchronized void unlist(String url) {
    listed.remove(url);
    bed.write(targets(), FleetWatch.listing(List.copyOf(listed)));
  }
}
