package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Tls.serveTls;
import static dev.afterack.samples.catalogue.Tls.serves;
import static dev.afterack.samples.catalogue.Tls.trusting;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.trustBundle;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resources;
import java.time.Duration;

/** What only a connection to the listener shows. */
final class Probes {
  private Probes() {}

  @Fault(
      name = "port-shared",
      summary = "A forgotten Envoy shares the port, and gives some clients another certificate")
  static void portShared(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate own = ca.issue(Tls.NAME);
    Certificate other = ca.issue(Tls.NAME);
    story.afterackFlags("--probe");
    Client client = serveTls(story, secret("shop-cert", own), own);

    story.step("Another process binds the same port. Both use SO_REUSEPORT, so neither minds.");
    Envoy stranger = story.bed().envoy("stranger");
    Story.serveShop(stranger, story.bed().backend("other"));
    stranger
        .xds()
        .push(
            Resources.listener("web", envoy.address("web"), "routes").withTls("cert"),
            secret("cert", other));
    stranger.start();
    story.proves("some clients get its certificate", () -> client.get("/"), serves(other));
    story.broken(warning("probe-mismatch").on(LISTENER, "web").saying(other.serial()));

    story.heal("The other process is stopped.");
    stranger.stop();
    story.provesEachTime("all get the right one", 10, () -> client.get("/"), serves(own));
    story.healed();
  }

  @LookAlike(
      name = "probes-turned-away",
      summary = "Listeners that want a server name, a client certificate or the PROXY protocol")
  static void turnedAway(Story story) {
    Envoy envoy = story.envoy();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate shop = ca.issue(Tls.NAME);
    String filter =
        "listener_filters: [{name: first, typed_config: {'@type': envoy.extensions.filters.listener.%s}}]";
    story.afterackFlags("--probe");
    story.grace(Duration.ofSeconds(3));
    story.serveShop();
    envoy
        .xds()
        .push(
            envoy
                .listener("mtls", "routes")
                .withTls("shop-cert")
                .withTlsContext(trusting("ca"))
                .withTlsContext("require_client_certificate: true")
                .withChain("filter_chain_match: {server_names: ['*.test']}")
                .with(filter.formatted("tls_inspector.v3.TlsInspector")),
            envoy
                .listener("proxied", "routes")
                .withTls("shop-cert")
                .with(filter.formatted("proxy_protocol.v3.ProxyProtocol")),
            secret("shop-cert", shop),
            trustBundle("ca", ca));
    Client client = envoy.start().client("mtls").tls(Tls.NAME).presenting(ca.issue("client.test"));
    story.proves("a client with a certificate is served", () -> client.get("/"), serves(shop));
    story.healthy();

    story.step("The certificate is rotated while the probes go on.");
    Certificate renewed = ca.issue(Tls.NAME);
    story.acked(envoy.xds().push(secret("shop-cert", renewed)));
    story.proves("clients get the new one", () -> client.get("/"), serves(renewed));
    story.proves(
        "probes reach the filter chain, and are turned away there",
        () ->
            envoy
                .admin()
                .get("/stats?usedonly&filter=fail_verify_no_cert|no_filter_chain_match")
                .body(),
        stats -> stats.contains("fail_verify_no_cert") && !stats.contains("no_filter_chain_match"));
    story.quiet(proxyField("visibility", "proxied"));
  }
}
