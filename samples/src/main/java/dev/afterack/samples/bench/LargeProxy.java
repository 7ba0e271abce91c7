package dev.afterack.samples.bench;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.TestBed;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A real Envoy of a mesh's size. Each cluster has two endpoints and a route. There is a listener
 * and a route table for every 10 clusters, and a secret for every 20. One cluster in 20 has served
 * a request.
 */
public final class LargeProxy {
  public static final String NODE_ID = "recorded-proxy";
  private static final int CLUSTERS_PER_LISTENER = 10;

  private final Envoy envoy;
  private final int clusters;
  private final List<Address> backends;
  private int moves;

  public LargeProxy(TestBed bed, int clusters, boolean meshStats) {
    this.clusters = clusters;
    this.backends = Stream.of("a", "b", "c").map(bed::backend).map(Backend::address).toList();
    envoy = bed.envoy(NODE_ID);
    if (meshStats) {
      envoy.bootstrap().meshStats();
    }
    List<Resource> all = new ArrayList<>();
    for (int i = 0; i < clusters; i++) {
      all.add(cluster(service(i)));
      all.add(endpoints(service(i), backends.get(0), backends.get(1)));
    }
    Certificate certificate = Certificate.authority("mesh").issue("mesh.test");
    for (int i = 0; i < listeners(); i++) {
      HttpListener listener = envoy.listener("port-" + i, "table-" + i);
      all.add(table(i));
      all.add(i % 2 == 0 ? listener : listener.withTls("cert-" + i));
      if (i % 2 != 0) {
        all.add(secret("cert-" + i, certificate));
      }
    }
    envoy.xds().push(all.toArray(Resource[]::new));
    envoy.start();
    for (int i = 0; i < listeners(); i += 2) {
      envoy.client("port-" + i).get("/" + i * CLUSTERS_PER_LISTENER + "/");
    }
  }

  public Envoy envoy() {
    return envoy;
  }

  private int listeners() {
    return clusters / CLUSTERS_PER_LISTENER;
  }

  static String service(int number) {
    return "outbound|8080||service-" + number + ".shop.svc.cluster.local";
  }

  private static Resource table(int number) {
    return routes(
        "table-" + number,
        IntStream.range(number * CLUSTERS_PER_LISTENER, (number + 1) * CLUSTERS_PER_LISTENER)
            .mapToObj(
                i -> "{match: {prefix: /%d/}, route: {cluster: '%s'}}".formatted(i, service(i)))
            .toList()
            .toString());
  }

  /** Replaces one endpoint of the next service. */
  public void moveEndpoint() {
    Address second = backends.get(moves / clusters % 2 == 0 ? 2 : 1);
    envoy.xds().push(endpoints(service(moves++ % clusters), backends.get(0), second)).acked();
  }

  void mendRoute() {
    envoy.xds().push(table(0)).acked();
  }

  /** Envoy ACKs a route to a cluster that does not exist. */
  public void breakRoute() {
    envoy.xds().push(routesTo("table-0", "misspelt")).acked();
  }
}
