package dev.afterack.samples.catalogue;

import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;

/** The opening that many stories share. */
final class Shop {
  private Shop() {}

  /** Starts the usual setup, with whatever is staged, and ends at {@link Story#healthy}. */
  static Backend open(Story story) {
    Backend app = story.serveShop();
    start(story, app);
    return app;
  }

  /** The same, for a story that has pushed its own setup. */
  static void start(Story story, Backend app) {
    story.envoy().start();
    provesItAnswers(story, app);
    story.healthy();
  }

  static void provesItAnswers(Story story, Backend app) {
    Client client = story.envoy().client("web");
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
  }

  static void provesStatus(Story story, String listener, String path, int status) {
    Client client = story.envoy().client(listener);
    story.proves(
        "listener %s answers %s with %d".formatted(listener, path, status),
        () -> client.get(path),
        reply -> reply.status() == status);
  }

  /** Gives the story's Envoy its default drain time, which outlasts the story. */
  static Envoy drainingSlowly(Story story) {
    return story.envoy().flag("--drain-time-s", "600").flag("--parent-shutdown-time-s", "900");
  }
}
