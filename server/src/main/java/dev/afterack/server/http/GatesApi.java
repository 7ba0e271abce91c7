package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.json.Json;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** {@code /gates/...}. */
record GatesApi(FleetView view, GateWaits waits, WorkerExecutor workers) {
  /** With {@code trusted} false, the caller learns only whether the gate passes. */
  void answer(RoutingContext context, String name, boolean trusted) {
    GateRequest request = GateRequest.parse(name, new Query(context.request().query()));
    Future<GateAnswer> answer;
    if (request.gate().maxWait().isZero()) {
      answer = workers.executeBlocking(() -> request.decide(view, Instant.now(), null), false);
    } else if (trusted) {
      CompletableFuture<GateAnswer> held = waits.hold(request);
      context.addEndHandler(endedOrClosed -> held.cancel(false));
      answer = Future.fromCompletionStage(held, context.vertx().getOrCreateContext());
    } else {
      throw Access.tokenRequired();
    }
    answer
        .onSuccess(
            decided ->
                Replies.json(
                    context.response(),
                    decided.pass() || request.gate().always200() ? 200 : 503,
                    toJson(trusted ? decided : withoutDetails(decided))))
        .onFailure(
            cause -> {
              boolean clientLeft = cause instanceof CancellationException;
              if (!clientLeft) {
                context.fail(cause);
              }
            });
  }

  private static GateAnswer withoutDetails(GateAnswer answer) {
    GateStatus status = answer.pass() ? GateStatus.PASS : GateStatus.FAIL;
    return new GateAnswer(status, "Send the token for details.", 0, 0, List.of(), null, null);
  }

  private static JsonNode toJson(GateAnswer answer) {
    ObjectNode json =
        Json.object()
            .put("pass", answer.pass())
            .put("status", answer.status().word())
            .put("reason", answer.reason())
            .put("passed", answer.passed())
            .put("total", answer.total());
    json.set("failures", Json.array(answer.failures(), GatesApi::failure));
    return json.put("evidenceAt", Json.time(answer.evidenceAt()))
        .put("passesAt", Json.time(answer.passesAt()));
  }

  private static JsonNode failure(GateAnswer.Failure failure) {
    return Json.object()
        .put("proxy", failure.proxy())
        .put("status", failure.status().word())
        .put("reason", failure.reason());
  }
}
