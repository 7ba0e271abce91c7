package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import java.util.function.Predicate;

/** Listeners that are refused, dropped or left waiting. */
final class Listeners {
  private Listeners() {}

  @Fault(
      name = "partial-application",
      summary = "Envoy refuses an update, and applies half of it anyway")
  static void partialApplication(Story story) {
    Envoy envoy = story.envoy();
    story.serveShop();
    HttpListener web = envoy.listener("web", "routes");
    HttpListener api = envoy.listener("api", "routes");
    envoy.xds().push(release(web, "v1"), release(api, "v1"));
    envoy.start();
    Client toWeb = envoy.client("web");
    Client toApi = envoy.client("api");
    story.proves("listener web serves v1", () -> toWeb.get("/"), servedBy("v1"));
    story.proves("listener api serves v1", () -> toApi.get("/"), servedBy("v1"));
    story.healthy();

    story.step("One update moves both listeners to v2, with a typo in api's access log format.");
    story.nacked(envoy.xds().push(release(web, "v2"), logging(release(api, "v2"), "%DURATON%")));
    story.proves("web moved to v2 despite the NACK", () -> toWeb.get("/"), servedBy("v2"));
    story.provesEachTime("api stayed on v1", 5, () -> toApi.get("/"), servedBy("v1"));
    story.broken(
        error("config-rejected").on(LISTENER, "api").saying("DURATON"),
        warning("partly-applied").saying("web", "api").missedByLateStart(),
        state(LISTENER, "api", "rejected").serving(true),
        state(LISTENER, "web", "effective"));

    story.heal("The typo is fixed.");
    story.acked(envoy.xds().push(logging(release(api, "v2"), "%DURATION%")));
    story.proves("api serves v2 as well", () -> toApi.get("/"), servedBy("v2"));
    story.healed();
  }

  @LookAlike(
      name = "listener-draining",
      summary = "A listener is replaced, and the old one drains as it should")
  static void draining(Story story) {
    Envoy envoy =
        story.envoy().flag("--drain-time-s", "600").flag("--parent-shutdown-time-s", "900");
    Backend app = story.serveShop();
    envoy.start();
    Client client = envoy.client("web");
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healthy();

    story.step("An update replaces the whole listener.");
    HttpListener next = release(envoy.listener("web", "routes"), "v2");
    story.acked(envoy.xds().push(next.with("per_connection_buffer_limit_bytes: 65536")));
    story.proves("new connections get the new one", () -> client.get("/"), servedBy("v2"));
    story.proves(
        "the old one still drains",
        () -> envoy.admin().stat("listener_manager.total_listeners_draining"),
        draining -> draining == 1);
    story.quiet(state(LISTENER, "web", "effective"));
  }

  private static HttpListener release(HttpListener listener, String release) {
    return listener.withManager("server_name: " + release);
  }

  private static Predicate<Reply> servedBy(String release) {
    return reply -> reply.status() == 200 && reply.header("server").equals(release);
  }

  private static HttpListener logging(HttpListener listener, String format) {
    return listener.withManager(
        """
        access_log:
        - name: envoy.access_loggers.file
          typed_config:
            "@type": envoy.extensions.access_loggers.file.v3.FileAccessLog
            path: /dev/null
            log_format: {text_format_source: {inline_string: '%s'}}
        """
            .formatted(format));
  }
}
