package dev.afterack.server.http;

import dev.afterack.server.json.Json;
import dev.afterack.server.metrics.Metrics;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every route, in the order in which they are tried. */
final class Routes implements Api {
  private static final Logger log = LoggerFactory.getLogger(Routes.class);
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String CONTENT_POLICY =
      "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

  static final int MAX_QUEUED = 256;

  /** A second's worth at 1,000 requests a second, so that a pause refuses none. */
  static final int MAX_QUEUED_GATES = 1024;

  private final List<String> templates = new ArrayList<>();
  private final Router router;
  private final Backend backend;
  private final Backlog workers;
  private final Backlog storeWorkers;

  private Routes(Vertx vertx, Backend backend) {
    this.router = Router.router(vertx);
    this.backend = backend;
    this.workers = new Backlog(vertx, "api", 2, MAX_QUEUED);
    this.storeWorkers = new Backlog(vertx, "history", 2, MAX_QUEUED);
  }

  static Routes create(
      Vertx vertx,
      Backend backend,
      Access access,
      GateWaits waits,
      EventsApi events,
      IdleConnections idle) {
    Routes routes = new Routes(vertx, backend);
    // No list, database or gate on a whole fleet may hold up a readiness probe.
    GatesApi gates =
        new GatesApi(
            new GateAnswers(backend.view()),
            access,
            waits,
            new Backlog(vertx, "gate", 2, MAX_QUEUED_GATES),
            new Backlog(vertx, "readiness", 1, MAX_QUEUED_GATES));

    routes.always(Routes::addHeaders);
    routes.always(access::guardDefault);
    routes.always(Methods::admit);
    routes.always(idle::serve);
    routes.on("/-/healthy", (context, path) -> routes.healthy(context));
    routes.on(
        "/-/ready", (context, path) -> routes.ready(context, access.trusts(context.request())));
    routes.on("/gates/readiness", (context, path) -> gates.answer(context, "readiness"));
    routes.on("/gates/{gate}", (context, path) -> gates.answer(context, path.get(0)));
    Dashboard dashboard = new Dashboard(routes.workers);
    routes.on("/", Pattern.compile(Dashboard.PATHS), (context, path) -> dashboard.serve(context));

    routes.always(access::requireCaller);
    routes.on("/api/v1/session", (context, path) -> access.session(context));
    routes.on(
        "/metrics",
        (context, path) -> reply(context, routes.workers, Metrics.CONTENT_TYPE, backend::metrics));
    Api.addAll(routes, backend);
    routes.on("/api/v1/events", (context, path) -> events.stream(context));
    Writes writes = new Writes(vertx, backend);
    routes.on(Methods.SILENCES, (context, path) -> writes.silences(context));
    routes.on(
        Methods.SILENCES + "/{id}", (context, path) -> writes.endSilence(context, path.get(0)));
    routes.on(Methods.RELOAD, (context, path) -> writes.reload(context));
    routes.always(Routes::refuseUnknown);
    routes.router.route().useNormalizedPath(false).failureHandler(Routes::explain);
    return routes;
  }

  Router router() {
    return router;
  }

  /** The paths, as the OpenAPI document must have them. */
  List<String> templates() {
    return templates;
  }

  @Override
  public void get(String route, Api.Answer answer) {
    api(route, workers, answer);
  }

  @Override
  public void getStored(String route, Api.Answer answer) {
    api(route, storeWorkers, answer);
  }

  private void api(String route, Backlog on, Api.Answer body) {
    on(
        "/api/v1/" + route,
        (context, path) -> {
          Query query = new Query(context.request().query());
          reply(context, on, Replies.JSON, () -> Json.compact(body.apply(query, path)) + "\n");
        });
  }

  /** A placeholder stands for one segment, except that a resource's name may hold slashes. */
  private void on(String template, BiConsumer<RoutingContext, List<String>> handler) {
    String regex =
        template.replace(".", "\\.").replace("{name}", "(.+)").replaceAll("\\{\\w+}", "([^/]+)");
    on(template, Pattern.compile(regex), handler);
  }

  /** Matches the path as it was sent. Normalising it would change ids such as {@code ..}. */
  private void on(
      String template, Pattern pattern, BiConsumer<RoutingContext, List<String>> handler) {
    templates.add(template);
    always(
        context -> {
          Matcher path = pattern.matcher(context.request().path());
          if (!path.matches()) {
            context.next();
            return;
          }
          List<String> segments = new ArrayList<>();
          for (int i = 1; i <= path.groupCount(); i++) {
            segments.add(Query.decodeSegment(path.group(i)));
          }
          handler.accept(context, segments);
        });
  }

  private void always(Handler<RoutingContext> handler) {
    router.route().useNormalizedPath(false).handler(handler);
  }

  private static void reply(
      RoutingContext context, Backlog on, String contentType, Callable<String> body) {
    on.run(() -> context.response().closed() ? "" : body.call())
        .onSuccess(text -> Replies.text(context.response(), 200, contentType, text))
        .onFailure(context::fail);
  }

  private void healthy(RoutingContext context) {
    if (backend.isStalled()) {
      throw new HttpProblem(503, "Afterack has stopped assessing proxies.");
    }
    Replies.text(context.response(), 200, TEXT, "Afterack is healthy.\n");
  }

  /** Gates work without the store, so its trouble must not take this service out of rotation. */
  private void ready(RoutingContext context, boolean trusted) {
    String history =
        !trusted || backend.storeTrouble() == null ? "" : " History is not being written.";
    Replies.text(context.response(), 200, TEXT, "Afterack is ready." + history + "\n");
  }

  private static void addHeaders(RoutingContext context) {
    context
        .response()
        .putHeader("Content-Security-Policy", CONTENT_POLICY)
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Cross-Origin-Resource-Policy", "same-origin")
        .putHeader("Referrer-Policy", "no-referrer");
    context.next();
  }

  private static void refuseUnknown(RoutingContext context) {
    throw HttpProblem.notFound(
        "Nothing is at "
            + context.request().path()
            + ". Start at /api/v1/summary; a slash in an id is written %2F.");
  }

  private static void explain(RoutingContext context) {
    HttpServerResponse response = context.response();
    if (response.closed()) {
      return;
    }
    if (context.failure() instanceof HttpProblem problem) {
      if (problem.status() == 401) {
        response.putHeader("WWW-Authenticate", "Bearer realm=\"afterack\"");
      } else if (problem.status() == 429) {
        response.putHeader("Retry-After", "1");
      }
      Replies.problem(response, problem.status(), String.valueOf(problem.getMessage()));
    } else if (context.statusCode() == 413) {
      response.putHeader("Connection", "close");
      Replies.problem(response, 413, "The body is over " + Methods.MAX_BODY_BYTES + " bytes.");
      context.request().connection().close();
    } else if (context.statusCode() >= 400 && context.statusCode() < 500) {
      Replies.problem(response, context.statusCode(), "The request is malformed.");
    } else {
      log.error("Failed to answer {}", context.request().path(), context.failure());
      Replies.problem(response, 500, "Afterack failed to answer. Its log has the cause.");
    }
  }
}
