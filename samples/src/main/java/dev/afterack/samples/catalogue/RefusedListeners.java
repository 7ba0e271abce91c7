package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Updates.opened;
import static dev.afterack.samples.catalogue.Updates.release;
import static dev.afterack.samples.catalogue.Updates.retryEagerly;
import static dev.afterack.samples.catalogue.Updates.servedBy;
import static dev.afterack.samples.catalogue.Updates.unbuildable;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resources;
import java.time.Duration;

/** Listeners that Envoy refuses or ignores. */
final class RefusedListeners {
  private RefusedListeners() {}

  @Fault(
      name = "listener-nack-forgotten",
      summary = "Two listeners are refused, and on delta xDS an unrelated ACK hides that")
  static void forgotten(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.xds().push(release(envoy, "api", "v1"));
    opened(story, app);

    story.step("An update of api and a new listener, beta, each have a duplicate filter chain.");
    story.nacked(
        envoy
            .xds()
            .push(
                unbuildable(release(envoy, "api", "v2")),
                unbuildable(release(envoy, "beta", "v2"))));
    story.proves("api stays on v1", () -> envoy.client("api").get("/"), servedBy("v1"));
    story.broken(
        error("config-rejected").on(LISTENER, "api").saying("older version still serves"),
        error("config-rejected").on(LISTENER, "beta").saying("connections to it are refused"));

    story.step("Listener web is updated. Delta xDS sends that alone, and gets an ACK.");
    envoy.xds().push(release(envoy, "web", "v2")).answers();
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.proves("beta is still not there", () -> envoy.client("beta").get("/"), Reply::failed);
    story.broken(
        error("config-rejected").on(LISTENER, "api").missedByLateStart(),
        error("config-rejected").on(LISTENER, "beta").missedByLateStart(),
        warning("partly-applied").optional(),
        state(LISTENER, "api", "rejected").serving(true),
        state(LISTENER, "beta", "rejected").serving(false));

    story.heal("Listener api is rolled back, and beta is withdrawn.");
    story.acked(envoy.xds().remove(LISTENER, "beta").push(release(envoy, "api", "v1")));
    story.proves("api serves v1, as intended", () -> envoy.client("api").get("/"), servedBy("v1"));
    story.healed();
  }

  @Fault(
      name = "listener-port-held",
      summary = "Another process holds a new listener's port, and freeing it is not enough")
  static void portHeld(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    Backend squatter = story.bed().backend("squatter");
    Client client = new Client(squatter.address());
    opened(story, app);

    story.step("A listener is added on a port that is in use. Later the port is freed.");
    story.nacked(envoy.xds().push(Resources.listener("api", squatter.address(), "routes")));
    story.proves(
        "the other process answers", () -> client.get("/"), reply -> reply.isFrom(squatter));
    squatter.stop();
    story.provesEachTime("nothing takes the port over", 5, () -> client.get("/"), Reply::failed);
    story.broken(
        error("config-rejected").on(LISTENER, "api").saying("cannot bind"),
        state(LISTENER, "api", "rejected").serving(false));

    story.heal("The same listener is sent again.");
    story.acked(envoy.xds().resend(LISTENER, "api"));
    story.proves("it serves the shop", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(
      name = "listener-constraint",
      summary = "A listener's port is out of range, so nothing in the response applies")
  static void constraint(Story story) {
    Envoy envoy = story.envoy();
    opened(story, story.serveShop());

    story.step("One update moves web to v2, and adds a listener on port 70000.");
    HttpListener api = release(envoy, "api", "v2");
    story.nacked(
        envoy
            .xds()
            .push(
                release(envoy, "web", "v2"),
                api.with("address: {socket_address: {port_value: 70000}}")));
    story.provesEachTime(
        "web is as it was", 5, () -> envoy.client("web").get("/"), servedBy("envoy"));
    story.broken(
        warning("config-rejected").saying("listener update").withoutCsdsOnly().missedByLateStart(),
        error("config-rejected")
            .on(LISTENER, "api")
            .saying("65535")
            .impact(LISTENER, "web")
            .withCsdsOnly(),
        state(LISTENER, "web", "rejected").serving(true).withCsdsOnly());

    story.heal("The port is corrected, and both are sent again.");
    story.acked(envoy.xds().push(release(envoy, "web", "v2"), api));
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.healed();
  }

  @Fault(
      name = "listener-lost-in-rollback",
      summary = "A refused response removes a listener, and the rollback sends nothing")
  static void lostInRollback(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(3));
    retryEagerly(story);
    Backend app = story.serveShop();
    envoy.xds().push(release(envoy, "api", "v1"));
    String goodVersion = envoy.xds().version(LISTENER);
    opened(story, app);

    story.step("One update removes listener api, and adds one that cannot be built.");
    story.nacked(
        envoy.xds().remove(LISTENER, "api").push(unbuildable(release(envoy, "beta", "v2"))));
    story.proves("api is gone despite the NACK", () -> envoy.client("api").get("/"), Reply::failed);
    story.broken(
        error("config-rejected").on(LISTENER, "beta"),
        warning("partly-applied").impact(LISTENER, "api").missedByLateStart());

    story.step(
        "The control plane is rolled back. Envoy reports the old version, so is sent nothing.");
    story.bed().controlPlane().stop();
    envoy.xds().remove(LISTENER, "beta").pushAs(goodVersion, release(envoy, "api", "v1"));
    story.bed().controlPlane().start();
    story.provesEachTime("api stays gone", 5, () -> envoy.client("api").get("/"), Reply::failed);
    story.broken(
        error("config-stale").on(LISTENER, "api").saying("absent").withCsdsOnly(),
        state(LISTENER, "api", "missing").withCsdsOnly(),
        error("config-rejected").on(LISTENER, "beta").withoutCsdsOnly(),
        warning("partly-applied").impact(LISTENER, "api").withoutCsdsOnly().missedByLateStart(),
        warning("control-plane-disconnected").optional());

    story.heal("The listeners are sent again.");
    story.acked(envoy.xds().resend(LISTENER));
    story.proves("api is back", () -> envoy.client("api").get("/"), servedBy("v1"));
    story.healed();
  }

  @Fault(
      name = "listener-static-namesake",
      summary = "A listener has the name of one in the bootstrap, and is ignored in silence")
  static void staticNamesake(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    envoy.bootstrap().addStatic(release(envoy, "api", "bootstrap"));
    opened(story, story.serveShop());

    story.step("The control plane sends a listener that is also named api.");
    story.acked(envoy.xds().push(release(envoy, "api", "v2")));
    story.provesEachTime(
        "the static one serves", 5, () -> envoy.client("api").get("/"), servedBy("bootstrap"));
    story.broken(
        error("config-stale").on(LISTENER, "api").saying("bootstrap").withCsdsOnly(),
        state(LISTENER, "api", "stale").withCsdsOnly(),
        proxyField("visibility", "stale contents go unnoticed").withoutCsdsOnly());

    story.heal("It gets a name and a port of its own.");
    story.acked(envoy.xds().remove(LISTENER, "api").push(release(envoy, "api-2", "v2")));
    story.proves("it serves v2", () -> envoy.client("api-2").get("/"), servedBy("v2"));
    story.healed();
  }
}
