package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Updates.answers;
import static dev.afterack.samples.catalogue.Updates.opened;
import static dev.afterack.samples.catalogue.Updates.relayed;
import static dev.afterack.samples.catalogue.Updates.release;
import static dev.afterack.samples.catalogue.Updates.retryEagerly;
import static dev.afterack.samples.catalogue.Updates.servedBy;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.endpoints;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.Reply;
import java.time.Duration;

/** Updates that never reach a proxy which looks connected. Only CSDS shows these. */
final class Staleness {
  private Staleness() {}

  @Fault(
      name = "version-reset",
      summary = "A restarted control plane reuses a version, so new endpoints are never sent")
  static void versionReset(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    retryEagerly(story);
    Backend app = story.serveShop();
    Backend next = story.bed().backend("next");
    opened(story, app);

    story.step("The control plane restarts, and gives new endpoints the version of the old ones.");
    story.bed().controlPlane().stop();
    envoy.xds().pushAs(envoy.xds().version(ENDPOINTS), endpoints("app", next.address()));
    story.bed().controlPlane().start();
    answers(story, "web", app);
    story.broken(
        error("config-stale").on(ENDPOINTS, "app").withCsdsOnly(),
        state(ENDPOINTS, "app", "stale").serving(true).withCsdsOnly(),
        proxyField("sync", "acked"),
        warning("control-plane-disconnected").optional());

    story.heal("They are sent after all, under that same version.");
    story.acked(envoy.xds().resend(ENDPOINTS));
    answers(story, "web", next);
    story.healed();
  }

  @Fault(
      name = "stream-frozen",
      summary = "The connection to the control plane freezes, and Envoy does not notice")
  static void frozen(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    Relay relay = relayed(story, "{}");
    Backend app = story.serveShop();
    opened(story, app);

    story.step("The network stops passing bytes. Then the listener is updated.");
    relay.freeze();
    envoy.xds().push(release(envoy, "web", "v2"));
    story.provesEachTime(
        "web is as it was", 5, () -> envoy.client("web").get("/"), servedBy("envoy"));
    story.broken(
        error("config-stale").on(LISTENER, "web").saying("server_name").withCsdsOnly(),
        warning("control-plane-disconnected").optional(),
        proxyField("sync", "pending").withCsdsOnly(),
        proxyField("visibility", "stale contents go unnoticed").withoutCsdsOnly());

    story.heal("The connection is reset.");
    relay.reset();
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.healed();
  }

  @Fault(
      name = "proxy-left-behind",
      summary = "A listener is replaced on one proxy, and the other is sent nothing")
  static void leftBehind(Story story) {
    Envoy behind = story.envoy();
    Envoy current = story.anotherEnvoy();
    story.grace(Duration.ofSeconds(3));
    Backend app = story.serveShop();
    Story.serveShop(current, app);
    current.start();
    opened(story, app);

    story.step("Listener api is to replace listener web, and the push skips one proxy.");
    behind.xds().withhold(LISTENER);
    for (Envoy envoy : story.envoys()) {
      envoy.xds().remove(LISTENER, "web").push(release(envoy, "api", "v2"));
    }
    story.proves("one proxy has api", () -> current.client("api").get("/"), servedBy("v2"));
    story.proves("the other has not", () -> behind.client("api").get("/"), Reply::failed);
    answers(story, "web", app);
    story.broken(
        error("config-stale").on(LISTENER, "api").saying("absent").withCsdsOnly(),
        error("config-stale").on(LISTENER, "web").saying("no longer intended").withCsdsOnly(),
        state(LISTENER, "web", "stale").serving(true).withCsdsOnly(),
        state(LISTENER, "api", "effective").at(current));

    story.heal("It is sent the update.");
    story.acked(behind.xds().release(LISTENER));
    answers(story, "api", app);
    story.healed();
  }
}
