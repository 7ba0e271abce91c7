package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Updates.answers;
import static dev.afterack.samples.catalogue.Updates.opened;
import static dev.afterack.samples.catalogue.Updates.unreadableCa;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;

/** Clusters and endpoints that Envoy refuses. */
final class RefusedClusters {
  private RefusedClusters() {}

  @Fault(
      name = "cluster-rejected",
      summary = "One cluster's CA file is unreadable, and the rest of the response applies")
  static void oneBadCluster(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    Backend next = story.bed().backend("next");
    envoy.xds().push(staticCluster("app", app.address()), staticCluster("pay", app.address()));
    opened(story, app);

    story.step("One update moves cluster app, and gives cluster pay a CA file that is not there.");
    Resource pay = staticCluster("pay", next.address());
    story.nacked(envoy.xds().push(staticCluster("app", next.address()), unreadableCa(pay)));
    answers(story, "web", next);
    story.broken(
        warning("config-rejected").saying("cluster update").withoutCsdsOnly(),
        error("config-rejected").on(CLUSTER, "pay").saying("ca.pem").withCsdsOnly(),
        warning("partly-applied").impact(CLUSTER, "app"),
        state(CLUSTER, "app", "effective"));

    story.step("Cluster app moves back. Delta xDS sends that alone, and gets an ACK.");
    envoy.xds().push(staticCluster("app", app.address())).answers();
    answers(story, "web", app);
    Expect fromCounters =
        story.bed().protocol() == Protocol.DELTA
            ? proxyField("visibility", "a later ACK may be about another resource")
            : warning("config-rejected");
    story.broken(
        fromCounters.withoutCsdsOnly(),
        error("config-rejected").on(CLUSTER, "pay").withCsdsOnly(),
        warning("partly-applied").optional(),
        state(CLUSTER, "pay", "rejected").serving(true).withCsdsOnly());

    story.heal("Cluster pay is corrected, and gets the traffic.");
    story.acked(envoy.xds().push(pay, routesTo("routes", "pay")));
    answers(story, "web", next);
    story.healed();
  }

  @Fault(
      name = "cluster-constraint",
      summary = "One cluster breaks a constraint, so nothing in the response applies")
  static void constraint(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    Backend next = story.bed().backend("next");
    opened(story, app);

    story.step("One update moves cluster app, and adds one with a negative timeout.");
    Resource moved = staticCluster("app", next.address());
    Resource pay = staticCluster("pay", next.address());
    story.nacked(envoy.xds().push(moved, pay.with("connect_timeout: -1s")));
    answers(story, "web", app);
    story.broken(
        warning("config-rejected").saying("cluster update").withoutCsdsOnly().missedByLateStart(),
        error("config-rejected").on(CLUSTER, "pay").impact(CLUSTER, "app").withCsdsOnly(),
        state(CLUSTER, "app", "rejected").serving(true).withCsdsOnly());

    story.heal("The timeout is corrected, and both are sent again.");
    story.acked(envoy.xds().push(moved, pay));
    answers(story, "web", next);
    story.healed();
  }

  @Fault(
      name = "cluster-acked-on-retry",
      summary = "Bad load balancer settings are refused, then ACKed, and never used")
  static void ackedOnRetry(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    Backend next = story.bed().backend("next");
    opened(story, app);

    story.step("The cluster moves, with a hash ring whose minimum is above its maximum.");
    Resource moved = staticCluster("app", next.address()).with("lb_policy: RING_HASH");
    story.nacked(
        envoy
            .xds()
            .push(
                moved.with("ring_hash_lb_config: {minimum_ring_size: 64, maximum_ring_size: 8}")));
    story.acked(envoy.xds().resend(CLUSTER));
    answers(story, "web", app);
    story.broken(
        error("config-rejected").on(CLUSTER, "app"),
        state(CLUSTER, "app", "rejected").serving(true),
        proxyField("sync", "acked").withCsdsOnly());

    story.heal("The ring gets its default size.");
    story.acked(envoy.xds().push(moved));
    answers(story, "web", next);
    story.healed();
  }

  @Fault(
      name = "endpoints-rejected",
      summary = "An endpoint's address is malformed, and the NACK names no cluster")
  static void malformedAddress(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    Backend next = story.bed().backend("next");
    envoy.xds().push(cluster("pay"), endpoints("pay", app.address()));
    opened(story, app);

    story.step("Cluster app is given a host name where an IP address belongs.");
    story.nacked(envoy.xds().push(endpoints("app", new Address("next.invalid", 80))));
    answers(story, "web", app);
    // The counters clear the other set only if Envoy happened to take it first.
    story.broken(
        error("config-rejected").on(ENDPOINTS, "app").saying("malformed").withCsdsOnly(),
        state(ENDPOINTS, "app", "rejected").serving(true).withCsdsOnly(),
        state(ENDPOINTS, "pay", "effective").withCsdsOnly(),
        error("config-rejected").on(ENDPOINTS, "app").withoutCsdsOnly().optional(),
        warning("config-rejected").withoutCsdsOnly().optional(),
        proxyField("sync", "nacked"));

    story.heal("It is given the address.");
    story.acked(envoy.xds().push(endpoints("app", next.address())));
    answers(story, "web", next);
    story.healed();
  }
}
