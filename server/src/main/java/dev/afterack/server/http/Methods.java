package dev.afterack.server.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Which methods each path takes, and the reading of bodies. */
final class Methods {
  static final int MAX_BODY_BYTES = 64 * 1024;
  static final String SILENCES = "/api/v1/silences";
  static final String RELOAD = "/-/reload";

  private static final Pattern GATE = Pattern.compile("/gates/[^/]+");
  private static final Pattern SILENCE = Pattern.compile(SILENCES + "/[^/]+");
  private static final String DECLARED_TYPE = "afterack.contentType";
  private static final BodyHandler BODIES = BodyHandler.create(false).setBodyLimit(MAX_BODY_BYTES);

  private Methods() {}

  static void admit(RoutingContext context) {
    String method = context.request().method().name();
    List<String> allowed = allowedAt(context.request().path());
    if (!allowed.contains(method)) {
      String list = String.join(", ", allowed);
      context.response().putHeader("Allow", list);
      throw new HttpProblem(
          405, method + " (expected: " + list.replaceFirst(", (\\w+)$", " or $1") + ")");
    }
    if (!method.equals("POST")) {
      context.next();
      return;
    }
    // With a type, Vert.x would decode forms, and `curl -d` calls its JSON a form.
    context.put(
        DECLARED_TYPE,
        Objects.requireNonNullElse(context.request().getHeader("Content-Type"), "none"));
    context.request().headers().remove("Content-Type");
    BODIES.handle(context);
  }

  /** A page of another site cannot send this type without asking first, and is never allowed. */
  static byte[] jsonBody(RoutingContext context) {
    String type = context.get(DECLARED_TYPE, "none");
    if (!type.replaceFirst("(?s);.*", "").strip().equalsIgnoreCase(Replies.JSON)) {
      throw new HttpProblem(415, "Content-Type: " + type + " (expected: " + Replies.JSON + ")");
    }
    Buffer body = context.body().buffer();
    return body == null ? new byte[0] : body.getBytes();
  }

  /** Gates also take POST, which is all that some rollout tools can send. */
  private static List<String> allowedAt(String path) {
    if (path.equals(SILENCES) || GATE.matcher(path).matches()) {
      return List.of("GET", "HEAD", "POST");
    }
    if (SILENCE.matcher(path).matches()) {
      return List.of("DELETE");
    }
    return path.equals(RELOAD) ? List.of("POST") : List.of("GET", "HEAD");
  }
}
