package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.afterack.server.config.Auth;
import dev.afterack.server.config.ReloadStatus;
import dev.afterack.server.history.StoreException;
import dev.afterack.server.json.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Callable;

/** The routes that change something: silences and the reload. Each needs its role. */
final class Writes {
  private final Backend backend;
  private final SilencesApi silences;
  private final Backlog worker;

  Writes(Vertx vertx, Backend backend) {
    this.backend = backend;
    this.silences = new SilencesApi(() -> backend.operations().desk());
    // A slow read of history must not keep anyone from silencing a page.
    this.worker = new Backlog(vertx, "writes", 2, Routes.MAX_QUEUED);
  }

  void silences(RoutingContext context) {
    Query query = new Query(context.request().query());
    if (!context.request().method().equals(HttpMethod.POST)) {
      answer(context, 200, () -> silences.list(query));
      return;
    }
    BrowserGuards.requireSameOrigin(context.request());
    Caller caller = Access.callerOf(context);
    caller.require(Auth.Role.SILENCE);
    byte[] body = Methods.jsonBody(context);
    answer(context, 201, () -> silences.add(query, body, caller));
  }

  void endSilence(RoutingContext context, String id) {
    Access.callerOf(context).require(Auth.Role.SILENCE);
    BrowserGuards.requireSameOrigin(context.request());
    Query query = new Query(context.request().query());
    answer(context, 200, () -> silences.end(query, id));
  }

  void reload(RoutingContext context) {
    Access.callerOf(context).require(Auth.Role.ADMIN);
    BrowserGuards.requireSameOrigin(context.request());
    new Query(context.request().query()).allow();
    Operations operations = backend.operations();
    if (!operations.reloadsOverHttp()) {
      throw new HttpProblem(
          403,
          "Reloading over HTTP is off. Send SIGHUP, or set `reload: {http: true}` in the config file.");
    }
    answer(
        context,
        200,
        () -> {
          ReloadStatus status = operations.reload();
          if (status.error() != null) {
            throw new HttpProblem(422, "The old config stays in use. " + status.error());
          }
          return json(status);
        });
  }

  static JsonNode json(ReloadStatus status) {
    return Json.object()
        .put("loadedAt", Json.time(status.loadedAt()))
        .put("error", status.error())
        .set("restartNeeded", Json.array(status.restartNeeded(), TextNode::valueOf));
  }

  private void answer(RoutingContext context, int status, Callable<JsonNode> body) {
    worker
        .run(body)
        .onSuccess(json -> Replies.json(context.response(), status, json))
        .onFailure(
            e ->
                context.fail(
                    e instanceof StoreException
                        ? new HttpProblem(503, String.valueOf(e.getMessage()))
                        : e));
  }
}
