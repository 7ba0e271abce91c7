package dev.afterack.server.http;

import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import dev.afterack.server.json.GateJson;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** {@code /gates/...}. */
record GatesApi(
    GateAnswers answers, Access access, GateWaits waits, Backlog workers, Backlog probeWorkers) {
  /** A stranger learns only whether the gate passes. */
  void answer(RoutingContext context, String name) {
    boolean trusted = access.admitToGate(context.request(), name);
    GateBody body = bodyOf(context);
    Query parameters = new Query(context.request().query()).with(body.parameters());
    if (!trusted) {
      access.checkStrangers(name, parameters);
    }
    GateRequest request = GateRequest.parse(name, parameters);
    if (body.fromFlagger() && request.gate().always200()) {
      throw HttpProblem.badRequest(
          "always200: Flagger takes every 200 for a pass (expected: no such parameter)");
    }
    Instant arrivedAt = Instant.now();
    Future<GateAnswer> answer;
    if (request.gate().maxWait().isZero()) {
      GateAnswer known = answers.recall(request, arrivedAt);
      boolean isProbe = name.equals("readiness") && request.gate().proxyId() != null;
      answer =
          known != null
              ? Future.succeededFuture(known)
              : (isProbe ? probeWorkers : workers)
                  .run(() -> answers.decide(request, Instant.now(), arrivedAt));
    } else {
      CompletableFuture<GateAnswer> held =
          trusted ? waits.hold(request) : waits.holdForStranger(request);
      context.addEndHandler(endedOrClosed -> held.cancel(false));
      if (context.response().closed()) {
        held.cancel(false);
      }
      answer = Future.fromCompletionStage(held, context.vertx().getOrCreateContext());
    }
    answer
        .map(
            decided -> {
              // A token can be revoked, or a gate closed to strangers, while the request is held.
              boolean trustedNow = access.admitToGate(context.request(), name);
              if (!trustedNow) {
                access.checkStrangers(name, parameters);
              }
              return trustedNow ? request.shortened(decided) : withoutDetails(decided);
            })
        .onSuccess(
            shown -> Replies.json(context.response(), request.statusOf(shown), GateJson.of(shown)))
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

  private static GateBody bodyOf(RoutingContext context) {
    Buffer body = context.body().buffer();
    if (body != null && body.length() > 0) {
      return GateBody.parse(body.getBytes());
    }
    // A form, or the body of a GET, is not kept. To go on without it would widen the gate.
    HttpServerRequest request = context.request();
    boolean chunked = request.headers().contains("Transfer-Encoding");
    boolean declared =
        chunked
            || !Objects.requireNonNullElse(request.getHeader("Content-Length"), "0").equals("0");
    if (request.method().equals(HttpMethod.POST) ? request.bytesRead() > 0 : declared) {
      throw GateBody.refusal("a form, or not sent by POST");
    }
    return GateBody.NONE;
  }
}
